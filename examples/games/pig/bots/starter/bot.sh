#!/bin/sh
# The arguments are its score, the opponent's, and the points at stake.
if [ "$3" -ge 10 ]; then echo hold; else echo roll; fi
