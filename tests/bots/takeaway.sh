#!/bin/sh
# Rules that speak the protocol themselves: take 1 to 3 of the stones, and the last one wins.
# A file `quirk` beside it holds a command that is run before the third reply is judged.
field() { printf '%s' "$request" | sed -n "s/.*\"$1\":\"\{0,1\}\([^\",}]*\).*/\1/p"; }
step() {
  if [ "$stones" = 0 ]; then
    next="\"end\":{\"winner\":$((1 - seat))},\"scores\":[$seat,$((1 - seat))]"
  else
    next="\"ask\":[{\"seat\":$seat,\"text\":\"$stones\"}]"
  fi
  echo "{$1\"caption\":\"$stones stones\",$next}"
}
while read -r request; do
  case $(field request) in
  hello)
    [ -z "${STARTS:-}" ] || echo started >>"$STARTS"
    echo '{"protocol":1,"legal":true}'
    ;;
  new)
    stones=$(field stones) seat=0 replies=0
    step
    ;;
  legal) echo "{\"moves\":[$(seq -s, -f '"%g"' "$((stones < 3 ? stones : 3))")]}" ;;
  replies)
    replies=$((replies + 1))
    [ "$replies" != 3 ] || [ ! -e quirk ] || eval "$(cat quirk)"
    taken=$(field text)$(field move)$(field excused | sed s/true/1/)
    case $taken in
    [123]) [ "$taken" -le "$stones" ] || taken= ;;
    *) taken= ;;
    esac
    if [ -z "$taken" ]; then
      echo "{\"illegal\":[{\"seat\":$seat,\"why\":\"take 1 to 3\"}]}"
    else
      stones=$((stones - taken)) seat=$((1 - seat))
      step "\"moves\":[{\"move\":\"$taken\"}],"
    fi
    ;;
  esac
done
