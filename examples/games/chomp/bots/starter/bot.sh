#!/bin/sh
# Eats the last square of the lowest row.
awk '$1 > 0 { move = NR - 1 "," $1 - 1 } END { print move }' input.txt >output.txt
