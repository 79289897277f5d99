#!/bin/sh
echo "player.cpp:3: error: expected ';'" >&2
exit 1
