# shellcheck shell=sh
# Othello for every team, in a shell's built-in commands alone.

# Sets `disc` to what is on a square: b, w or nothing.
look() {
  disc=
  case $1$2 in [0-7][0-7]) eval "disc=\${square$1$2-}" ;; esac
}

# Usage: flank COLOUR X Y [play]. Fails if the move is illegal.
flank() {
  look "$2" "$3"
  [ -z "$disc" ] || return 1
  flanked=0
  for dx in -1 0 1; do
    for dy in -1 0 1; do
      x=$2 y=$3 line=
      while x=$((x + dx)) y=$((y + dy)) && look $x $y && [ "${disc:-$1}" != "$1" ]; do
        line="$line $x$y"
      done
      [ "$disc" = "$1" ] || continue
      for square in $line; do
        flanked=1
        [ $# = 3 ] || eval "square$square=$1 square$2$3=$1"
      done
    done
  done
  [ $flanked = 1 ]
}

# Usage: play SEAT ORDER. Takes the first legal square, with rows and columns tried in that order.
play() {
  for start in 33=w 44=w 43=b 34=b; do eval "square$start"; done
  if [ "$1" = Black ]; then own=b other=w; else own=w other=b; fi
  echo ready
  while read -r column row _; do
    [ "$column" = -1 ] || flank $other "$column" "$row" play
    reply="-1 -1"
    for row in $2; do
      for column in $2; do
        if flank $own "$column" "$row" play; then reply="$column $row" && break 2; fi
      done
    done
    echo "$reply"
  done
}
