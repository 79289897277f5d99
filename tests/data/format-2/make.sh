#!/usr/bin/env bash
# Usage: make.sh EXECUTABLE
#
# Has the release at commit c92b158 write folders/ from course/, and expected/ with what it reads in
# them. They stand for folders that users have, so never make them again with a later release.
# NAME-half is unfinished, and NAME is what the release made of it by going on.
# It needs jq, and unshare to keep this host's name and paths out of the results.
set -euo pipefail
export LC_ALL=C

if [[ ${1-} != --inside ]]; then
  executable=$(realpath "${1:?give the executable of the release at commit c92b158}")
  exec unshare --user --map-root-user --mount --uts "$0" --inside "$executable"
fi
here=$(realpath "$(dirname "$0")")
hostname classroom
mount -t tmpfs tmpfs /srv
testgame=/srv/bin/testgame
install -D "$2" "$testgame"
cp -R "$here/course" /srv/course
cd /srv/course
mkdir folders expected

# Shows the output only of a command that fails.
quietly() {
  "$testgame" "$@" >/srv/said 2>&1 || { cat /srv/said >&2 && false; }
}

# Usage: run COMMAND NAME ARGUMENT... Begins folders/NAME, or goes on with it.
run() {
  quietly "$1" --out "folders/$2" --jobs 1 "${@:3}"
}

# An id and a seed do not tell a game from its rerun, but the time at which it finished does.
games() {
  "$testgame" export "folders/$1" "${@:2}" | jq -c '
    {id, seed, players: [.players[] | {name, seat, score}], moves: [.moves[] | {move}], result,
      limits: .limits | {increment_ms}, finished_at_ms}
    + if .ruling then {ruling} else {} end'
}

# The id of a folder's Nth game, from 0.
game() {
  games "$1" | jq -rs ".[$2].id"
}

# Leaves a folder as a kill after half the games of its last run does.
# A journal is only appended to, so its first lines are all that it held at that moment.
# --plan-only then has the release write the standings of that moment.
stop() {
  local journals=("folders/$1"/journal/*.jsonl) log
  local last=${journals[-1]}
  head -n $(($(wc -l <"$last") / 2)) "$last" >/srv/kept
  if [[ -s /srv/kept ]]; then cp /srv/kept "$last"; else rm "$last"; fi
  for log in "folders/$1"/logs/*; do
    grep -qrF "logs/${log##*/}" "folders/$1/journal" || rm -f "$log"
  done
  run tournament "$1" --plan-only
}

# Usage: finish COMMAND NAME ARGUMENT... Keeps the unfinished twin, and goes on.
finish() {
  cp -a "folders/$2" "folders/$2-half"
  run "$@"
}

# Both twins, of which the unfinished one stops in this run. That must not change the games.
twins() {
  run "$@"
  games "$2" | jq -c 'del(.finished_at_ms)' >/srv/unbroken
  stop "$2"
  finish "$@"
  games "$2" | jq -c 'del(.finished_at_ms)' | cmp - /srv/unbroken
}

# The only built-in player here moves at random, so a stronger engine changes nothing.
# The overlay holds the board that the teams play with.
pair=(teams/alpha teams/beta --overlay overlay)

# course/pushed holds each team's last version. Only hasty's alias is drawn.
mv pushed /srv/pushed
cp -R teams pushed
push() {
  rm -r "pushed/$1"
  cp -R "/srv/pushed/$1" pushed
}
run ladder ladder ladder.csv --overlay overlay --aliases
quietly rule folders/ladder "$(game ladder 0)" --draw --reason "in the first round"
# In round 2 alpha has a new version, and beta's does not build. In round 3 hasty no longer crashes.
push alpha
push beta
run ladder ladder
push hasty
twins ladder ladder

twins autograde autograder roster.csv --rubric rubric.toml

# The seeds of a game with chance follow one rule in a tournament, another in an autograder's
# folder, and a third once a ladder's team has a new version.
dice=(dice/teams --game dice/game)
twins tournament dice-tournament "${dice[@]}" SimplePlayer --games-per-pair 4 --seed 31
twins autograde dice-autograder "${dice[@]}" --rubric dice/rubric.toml
sed -i 's/-gt 80/-gt 99/' dice/teams/bold/player
run ladder dice-ladder "${dice[@]}" SimplePlayer
cp "$here/course/dice/teams/bold/player" dice/teams/bold
twins ladder dice-ladder

twins tournament increment "${pair[@]}" --clock 60s --increment 2s

# One rerun is played, and leaves a ruling behind. The other is waiting in the unfinished twin.
run tournament game-rerun "${pair[@]}"
quietly rule folders/game-rerun "$(game game-rerun 0)" --draw --reason "left behind by the rerun"
run tournament game-rerun --rerun-game "$(game game-rerun 0)" --reason "the power failed"
run tournament game-rerun --rerun-game "$(game game-rerun 1)" --reason "the disk was full" --plan-only
finish tournament game-rerun

# The first play counts again, with its ruling. A late entrant's games are left to play.
run tournament game-rerun-undone "${pair[@]}"
disputed=$(game game-rerun-undone 0)
quietly rule folders/game-rerun-undone "$disputed" --draw --reason "counts again"
run tournament game-rerun-undone --rerun-game "$disputed" --reason "the wrong game"
run tournament game-rerun-undone --undo-rerun "$disputed"
twins tournament game-rerun-undone SimplePlayer

# The mended hasty has played all its games, but the one that crashes has to finish its own.
run tournament team-rerun-undone roster.csv --overlay overlay
stop team-rerun-undone
run tournament team-rerun-undone --rerun hasty=pushed/hasty
run tournament team-rerun-undone --undo-rerun hasty --plan-only
finish tournament team-rerun-undone

# These share out first moves, or keep group mates apart. Their seeding is not their names' order.
nim=(--game nim --rule stones=12 --rule resets=1 --games-per-pair 1)
nim+=({owl,bee,yak,ant}"=SimplePlayer")
twins tournament round-robin-1 "${nim[@]}"
nim+=({hen,fox}"=SimplePlayer")
twins tournament swiss-1 "${nim[@]}" --schedule swiss --rounds 3
twins tournament groups-1 "${nim[@]}" {cat,ram,eel}=SimplePlayer --schedule groups --groups 3

# Each file of a folder's bundle, with the text of a grade or a build's log, or the ids of games.
bundle() {
  local file
  rm -rf /srv/bundle
  quietly bundle "folders/$1" --out /srv/bundle
  find /srv/bundle -mindepth 2 -type f -printf '%P\n' | sort | while read -r file; do
    case $file in
    */games.jsonl) jq -cs --arg file "$file" '{$file, games: map({id, seed})}' "/srv/bundle/$file" ;;
    */grade.txt | *.log) jq -cRs --arg file "$file" '{$file, text: .}' "/srv/bundle/$file" ;;
    *) jq -cn --arg file "$file" '{$file}' ;;
    esac
  done
}

# The standings to expect are each folder's own standings.json.
for folder in folders/*; do
  name=${folder#folders/}
  jq -e '.format == 2' "$folder/tournament.json" >/dev/null
  "$testgame" standings "$folder" --format json | cmp - "$folder/standings.json"
  games "$name" >"expected/$name.games.jsonl"
  games "$name" --replaced >/srv/replaced
  [[ ! -s /srv/replaced ]] || cp /srv/replaced "expected/$name.replaced.jsonl"
done
for name in {ladder,autograder,dice-autograder,game-rerun,team-rerun-undone}{,-half}; do
  ta=()
  [[ $name == *autograder* ]] || ta=(--ta alpha)
  "$testgame" grade "folders/$name" --format json "${ta[@]}" 2>/dev/null >"expected/$name.grades.json"
done
for name in ladder autograder autograder-half dice-autograder team-rerun-undone; do
  bundle "$name" >"expected/$name.bundle.jsonl"
done
for name in {ladder,dice-ladder}{,-half}; do
  "$testgame" standings "folders/$name" --history --format json >"expected/$name.history.json"
  for ((round = 1; round < $(jq '.rounds | length' "expected/$name.history.json"); round++)); do
    # Going on with the last round changes no earlier one, so the twins share these.
    earlier=expected/${name%-half}.round-$round
    "$testgame" standings "folders/$name" --round "$round" --format json >/srv/standings.json
    games "$name" --round "$round" >/srv/games.jsonl
    for file in standings.json games.jsonl; do
      [[ $name == *-half ]] || cp "/srv/$file" "$earlier.$file"
      cmp "/srv/$file" "$earlier.$file"
    done
  done
done

# Git keeps no empty folder, so none may count towards a built copy's SHA-256.
if find folders/*/entrants -mindepth 1 -type d -empty | grep .; then exit 1; fi
find folders -type d -empty -delete
rm -rf "$here/folders" "$here/expected"
cp -R folders expected "$here"
