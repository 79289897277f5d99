# shellcheck shell=sh
# In each turn a seat is shown a die, and scores either that or another throw. The higher sum wins.
# The die has 100 sides, so that the scores show whether the rules were given the same seed.

# Sets `value` to a field of the request.
field() {
  value=${request#*\""$1"\":}
  value=${value#\"}
  value=${value%%[\",\}]*}
}

throw() {
  state=$(((state * 1103515245 + 12345) % 2147483648))
  die=$((state / 65536 % 100 + 1))
}

step() {
  throw
  next="\"ask\":[{\"seat\":$seat,\"text\":\"$die\"}]"
  if [ "$turns" = 0 ]; then
    winner=$((second > first))
    [ "$first" != "$second" ] || winner=null
    next="\"end\":{\"winner\":$winner}"
  fi
  echo "{$1\"caption\":\"$first to $second\",\"scores\":[$first,$second],$next}"
}

while read -r request; do
  field request
  case $value in
  hello) echo '{"protocol":1,"legal":true}' ;;
  legal) echo '{"moves":["keep","throw"]}' ;;
  new)
    field seed
    state=$((value % 2147483648))
    field turns
    turns=$value seat=0 first=0 second=0
    step ""
    ;;
  replies)
    case $request in
    *'"keep'*) move=keep ;;
    *'"throw'*) move=throw && throw ;;
    *) echo "{\"illegal\":[{\"seat\":$seat,\"expected\":\"keep or throw\"}]}" && continue ;;
    esac
    if [ "$seat" = 0 ]; then first=$((first + die)); else second=$((second + die)); fi
    turns=$((turns - 1)) seat=$((1 - seat))
    step "\"moves\":[{\"move\":\"$move\"}],"
    ;;
  esac
done
