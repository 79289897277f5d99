#!/usr/bin/env bash
# Usage: make.sh EXECUTABLE
#
# Lists what a script can rely on in release 0.1.0, by asking its executable.
# No line may ever go, so never make the lists again with a later release. It needs jq and curl.
set -euo pipefail
export LC_ALL=C

executable=$(realpath "${1:?give the executable of release 0.1.0}")
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap '[[ -z ${server-} ]] || kill "$server"; rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$here"/../format-1/{course,folders}/* .
export TESTGAME=$executable

testgame() {
  "$TESTGAME" "$@"
}

# A command line for each subcommand, argument, flag and possible value in a command's help.
command_lines() {
  local help inner
  help=$(COLUMNS=1000 testgame "$@" -h)
  awk -v command="$*" '
    function say(words) { sub(/^ /, "", words); print words }
    function listed(label, into) {
      if (!match($0, "\\[" label ": [^]]*")) return split("", into)
      return split(substr($0, RSTART + length(label) + 3, RLENGTH - length(label) - 3), into, ", ")
    }
    function sample(kind) { return kind in samples ? samples[kind] : "1" }
    BEGIN {
      pairs = "TIME 30s SIZE 768M WHEN 2026-03-09 ADDRESS 127.0.0.1:8080 I/N 0/4 ELO0,ELO1 0,50 " \
        "KEY=VALUE stones=9 NAME=POINTS ant=5 NAME ant TEXT words GAME nim BUILTIN SimplePlayer " \
        "DIR r FOLDER r FILE file PATH file MS 60000 BLACK ant WHITE bee ENTRANT ant SEAT Black " \
        "DEPTH 8"
      for (n = split(pairs, word, " "); n > 0; n -= 2) samples[word[n - 1]] = word[n]
      if (command != "") say(command)
    }
    /^  [<[][A-Z_]+[]>]/ {
      kind = $1; gsub(/[^A-Z_]/, "", kind)
      if (!listed("possible values", values)) values[1] = sample(kind)
      for (n = 1; n in values; n++) say(command arguments " " values[n])
      arguments = arguments " " values[1]
      if ($1 ~ /\.\.\.$/) say(command arguments " " values[1])
    }
    /^  (-[A-Za-z], |    )--/ {
      usage = $0; sub(/^ +/, "", usage); sub(/  .*/, "", usage)
      names = usage; sub(/(\[=| <|\.\.\.).*/, "", names)
      if (listed("alias", aliases)) names = names ", " aliases[1]
      kind = match(usage, /<.*>/) ? substr(usage, RSTART + 1, RLENGTH - 2) : ""
      if (!listed("possible values", values) && kind != "") values[1] = sample(kind)
      optional = usage ~ /\[=/
      for (f = 1; f <= split(names, flags, ", "); f++) {
        if (kind == "" || optional) say(command " " flags[f])
        for (n = 1; n in values; n++) say(command " " flags[f] (optional ? "=" : " ") values[n])
      }
    }' <<<"$help"
  sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' <<<"$help" | while read -r inner; do
    [[ $inner == help ]] || command_lines "$@" "$inner"
  done
}

{
  echo "# Each is understood, with --help after it."
  command_lines
  # The help leaves this alias out.
  testgame starter c++ --help >/dev/null && echo "starter c++"
} >"$here/commands.txt"

{
  echo "# The exit code of each command."
  while read -r line; do
    code=0
    (eval "$line") </dev/null >/dev/null 2>&1 || code=$?
    echo "$code $line"
  done <<'END'
testgame SimplePlayer BetterPlayer 60000
testgame play teams/hasty SimplePlayer
testgame play ConstantTimePlayer MctsPlayer:playouts=5
testgame play SearchPlayer:depth=1 SimplePlayer
testgame play SimplePlayer SimplePlayer --game gomoku
testgame play SimplePlayer SimplePlayer --game network
testgame play SimplePlayer SimplePlayer --game nim --rule stones=9
testgame play SimplePlayer
testgame play SimplePlayer NoSuchPlayer
testgame check teams/beta
testgame check teams/hasty
testgame check teams/unbuilt --json
testgame tournament teams/hasty teams/unbuilt --out forfeits
testgame tournament --out round-robin
testgame tournament --out round-robin --seed 2
testgame tournament SimplePlayer BetterPlayer
testgame work swiss-1-half --shard 0/2
testgame standings sprt-half
testgame standings missing
testgame show round-robin --team ant
testgame show round-robin no-such-game
testgame export round-robin --format ggf
testgame export round-robin --format transcript
testgame export round-robin --format html
testgame grade class-half
testgame grade swiss-1
testgame rule class 9c8bdecea4af --draw --reason why
testgame rule class 9c8bdecea4af --draw
testgame withdraw openings SimplePlayer --reason why
testgame withdraw openings nobody --reason why
testgame bundle rerun --out handback
testgame bundle rerun --out class
echo f5f5 | testgame analyze -
testgame init
testgame starter python
testgame help play
testgame
END
} >"$here/exit-codes.txt"

# The lists below start from fresh folders, as their tests do.
rm -rf ./*
cp -r "$here"/../format-1/{course,folders}/* .

{
  echo "# The fields that each command prints, as paths for jq, with their types unless always null."
  while read -r line; do
    printf '\n$ %s\n' "$line"
    (eval "$line" || true) </dev/null 2>/dev/null | jq -rs '
      [.[] | paths as $path | {type: getpath($path) | type, path: [
        $path | to_entries[]
        | if (.value | type) == "number" or ($path[0] == "crosstable" and (.key == 1 or .key == 2))
          then "[]" else ".\(.value)" end
      ] | add}]
      | group_by(.path)[] | [.[0].path] + (map(.type) - ["null"] | unique) | join(" ")'
  done <<'END'
testgame play BetterPlayer SimplePlayer --opening f5 --clock 1m --move-limit 1m --json; testgame play teams/hasty SimplePlayer --json
testgame export class; testgame export rulings; testgame export swiss-1
for r in class four-groups gauntlet-1 rulings sprt swiss-withdrawn; do testgame standings $r --format json; done
testgame tournament SimplePlayer BetterPlayer --out new >&2; cat new/standings.json
testgame check teams/beta teams/hasty teams/unbuilt --json
testgame grade class --format json
echo f5d6c3 | testgame analyze - --player SearchPlayer:depth=2 --json
echo f5d6c3 | testgame analyze - --player SearchPlayer:depth=2 --review --json
echo f5d6c3 | testgame analyze - --leaves 2 --json
for s in groups swiss gauntlet; do testgame tournament roster.csv SimplePlayer fixed/player --schedule $s --plan-only --out $s >&2; cat $s/tournament.json; done
END
} >"$here/json.txt"

{
  echo "# The columns that each command's CSV starts with."
  while read -r line; do
    printf '\n$ %s\n' "$line"
    eval "$line" 2>/dev/null | sed -n '1{s/\r$//;s/,/\n/g;p}'
  done <<'END'
testgame standings round-robin --format csv
testgame standings class --format csv
testgame grade rerun --ta alpha --format csv
testgame grade class --format csv
END
} >"$here/csv.txt"

"$TESTGAME" serve class --listen 127.0.0.1:0 2>said &
server=$!
until site=$(grep -o 'http://[0-9.:]*' said); do
  kill -0 "$server"
  sleep 0.1
done
game=hasty-alpha-9c8bdecea4af
{
  echo "# What \`serve class\` answers: the status and the media type."
  while read -r method path; do
    # The events never end.
    answer=$(curl -s --noproxy '*' -m 3 -X "$method" -o /dev/null -w '%{http_code} %{content_type}' "$site$path" || true)
    echo "$method $path ${answer%;*}"
  done <<END
GET /
GET /app.css
GET /app.js
GET /icon.svg
GET /api/standings
GET /api/games/$game
GET /api/games/no-such-game
GET /api/events
GET /api/about
GET /api/overview
GET /api/crosstable
GET /api/teams/0
GET /api/replays/$game
GET /api/graphs/$game
POST /api/move
END
} >"$here/routes.txt"
