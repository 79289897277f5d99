#!/usr/bin/env bash
# Usage: make.sh EXECUTABLE
#
# Has release 0.1.0 write folders/ from course/, and expected/ with what it reads in them.
# They stand for folders that users have, so never make them again with a later release.
# NAME-half is unfinished, and NAME is what the release made of it by going on.
# It needs jq, and unshare to keep this host's name and paths out of the results.
set -euo pipefail
export LC_ALL=C

if [[ ${1-} != --inside ]]; then
  executable=$(realpath "${1:?give the executable of release 0.1.0}")
  exec unshare --user --map-root-user --mount --uts "$0" --inside "$executable"
fi
here=$(realpath "$(dirname "$0")")
hostname classroom
mount -t tmpfs tmpfs /srv
export TESTGAME=/srv/bin/testgame
install -D "$2" "$TESTGAME"
cp -r "$here/course" /srv/course
cd /srv/course
mkdir folders expected

# Shows the output only of a command that fails.
quietly() {
  "$TESTGAME" "$@" >/srv/said 2>&1 || { cat /srv/said >&2 && false; }
}

# Begins the tournament in folders/NAME, or goes on with it.
play() {
  quietly tournament --out "folders/$1" --jobs 1 "${@:2}"
}

# Leaves a folder as a kill after so many games of its last run does; by default, half of them.
# A journal is only appended to, so its first lines are all that it held at that moment.
# --plan-only then has the release write the standings of that moment.
stop() {
  local journals=("folders/$1"/journal/*.jsonl)
  local last=${journals[-1]}
  head -n "${2:-$(($(wc -l <"$last") / 2))}" "$last" >/srv/kept
  cp /srv/kept "$last"
  play "$1" --plan-only
}

# Plays every other game, for bots whose logs and files a shortened journal would leave behind.
play_a_share() {
  play "$@" --plan-only
  quietly work "folders/$1" --shard 0/2 --jobs 1
}

finish() {
  cp -a "folders/$1" "folders/$1-half"
  play "$1"
}

games() {
  "$TESTGAME" export "folders/$1" "${@:2}" | jq -c '
    {id, players: [.players[] | {name, seat}], moves: [.moves[] | {move}], result}
    + if .ruling then {ruling} else {} end'
}

# Both twins of a tournament without disputes. The stop must make no difference to its games.
twins() {
  play "$@"
  games "$1" >/srv/unbroken
  stop "$1" "${stop_after-}"
  finish "$1"
  games "$1" | cmp - /srv/unbroken
}

# The id of a folder's Nth game, from 0.
game() {
  games "$1" | jq -rs ".[$2].id"
}

# Sets `nim` to so many seeded players of a short game. Their seeding is not their names' order.
field() {
  local names=(owl bee yak ant hen fox cat ram eel pig doe jay gnu koi ibis)
  names=("${names[@]:0:$1}")
  nim=(--game nim --rule stones=12 --rule resets=1 "${names[@]/%/=SimplePlayer}")
}

# Only players that copy the course's, or move at random, so a stronger engine changes nothing.
othello=(SimplePlayer ConstantTimePlayer BetterPlayer)

twins round-robin "${othello[@]}" ant=SimplePlayer
stop_after=4 twins sprt BetterPlayer SimplePlayer --sprt=0,200
twins openings "${othello[@]}" --openings openings.txt
twins gomoku --game gomoku bee=SimplePlayer ant=SimplePlayer
twins network --game network bee=SimplePlayer ant=SimplePlayer

# A number at the end of a name is the games that a pair plays.
for each in 1 3; do
  field 5
  twins "round-robin-$each" "${nim[@]}" --games-per-pair "$each"
done
for each in 1 2 3; do
  field 5
  twins "gauntlet-$each" "${nim[@]}" --games-per-pair "$each" --schedule gauntlet --challengers 2
  twins "swiss-$each" "${nim[@]}" --games-per-pair "$each" --schedule swiss --rounds 3
  field 6
  twins "knockout-$each" "${nim[@]}" --games-per-pair "$each" --schedule knockout
done

# Two stop before the bracket is drawn, and one in it.
field 12
twins four-groups "${nim[@]}" --schedule groups --groups 4
field 15
twins five-groups-1 "${nim[@]}" --schedule groups --groups 5 --games-per-pair 1
field 9
stop_after=10 twins three-groups-1 "${nim[@]}" --schedule groups --groups 3 --games-per-pair 1

# Submissions: two that play, one that crashes and one that cannot be built.
play_a_share class roster.csv ConstantTimePlayer BetterPlayer
finish class

# Here beta's copy has changed since it was built, and rightly so.
play_a_share keep-files teams/beta ConstantTimePlayer --keep-files --games-per-pair 4
finish keep-files

play rerun teams/hasty teams/alpha SimplePlayer
quietly rule folders/rerun "$(game rerun 0)" --draw --reason "left behind by the rerun"
play_a_share rerun --rerun hasty=fixed
finish rerun

play rulings "${othello[@]}"
stop rulings
quietly rule folders/rulings "$(game rulings 0)" --winner white --reason "the first thought"
quietly rule folders/rulings "$(game rulings 0)" --draw --reason "the second thought"
quietly rule folders/rulings "$(game rulings 1)" --both-lose --reason "both were late"
quietly rule folders/rulings "$(game rulings 2)" --winner black --reason "a file was missing"
finish rulings

# A ruling after the final sends the loser of the first tie through.
field 4
play knockout-ruling "${nim[@]}" --schedule knockout --games-per-pair 1
loser=$(games knockout-ruling | jq -rs '.[0] | .result.winner as $won | .players[] | select(.seat != $won).name')
quietly rule folders/knockout-ruling "$(game knockout-ruling 0)" --winner "$loser" --reason "an appeal"
finish knockout-ruling

# Stops after so many games, and withdraws owl.
withdraw_after() {
  play "$2" "${nim[@]}" "${@:3}"
  stop "$2" "$1"
  quietly withdraw "folders/$2" owl --reason "dropped the course"
}

withdraw_after 4 withdrawn
finish withdrawn

withdraw_after 4 withdrawal-undone
play withdrawal-undone
quietly withdraw folders/withdrawal-undone owl --undo
finish withdrawal-undone

# In these the release stores a forfeit for each game of the withdrawn team.
withdraw_after 1 knockout-withdrawn --schedule knockout
play knockout-withdrawn
stop knockout-withdrawn
finish knockout-withdrawn

field 6
withdraw_after 6 swiss-withdrawn --schedule swiss --rounds 3
play swiss-withdrawn
stop swiss-withdrawn
finish swiss-withdrawn

withdraw_after 6 swiss-withdrawal-undone --schedule swiss --rounds 3
play swiss-withdrawal-undone
stop swiss-withdrawal-undone
quietly withdraw folders/swiss-withdrawal-undone owl --undo
finish swiss-withdrawal-undone

# The standings to expect are each folder's own standings.json.
for folder in folders/*; do
  name=${folder#folders/}
  "$TESTGAME" standings "$folder" --format json | cmp - "$folder/standings.json"
  games "$name" >"expected/$name.games.jsonl"
  games "$name" --replaced >/srv/replaced
  [[ ! -s /srv/replaced ]] || cp /srv/replaced "expected/$name.replaced.jsonl"
done
for name in {class,rerun}{,-half}; do
  "$TESTGAME" grade "folders/$name" --format json --ta alpha 2>/dev/null >"expected/$name.grades.json"
done

# Git keeps no empty folder, so none may count towards a built copy's SHA-256.
if find folders/*/entrants -type d -empty | grep .; then exit 1; fi
find folders -type d -empty -delete
rm -rf "$here/folders" "$here/expected"
cp -r folders expected "$here"
