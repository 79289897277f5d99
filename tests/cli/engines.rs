//! Outside engines, over GTP and NBoard.

use crate::common::{Scene, assert_has, moves};

#[test]
#[ignore = "needs GRhino"]
fn grhino_plays_whole_games_from_openings_over_gtp() {
    let scene = Scene::new();
    let grhino = "'gtp:/usr/games/gtp-rhino -b 0 -m 2 -e 1 -w 1'";
    scene.run(&format!("tournament {grhino} SimplePlayer SearchPlayer:depth=4 --openings balanced --games-per-pair 6 --clock 1m --out r")).succeeded();
    let games = scene.games("r --team gtp-rhino");
    assert_eq!(games.iter().filter(|game| game["result"]["kind"] == "finished").count(), 12);
    assert!(games.iter().any(|game| moves(game).contains(&"pass")));
}

#[test]
fn a_gtp_engine_is_told_the_clock_and_may_resign() {
    let scene = Scene::new();
    scene.script("engine", "echo banner; while read line; do echo $line >&2; case $line in genmove*) echo '= resign';; *) echo =;; esac; echo; done");
    let ran = scene.run("SimplePlayer gtp:./engine 60000 --opening f5");
    ran.ended_with(
        0,
        &["boardsize 8", "time_settings 60 0 0", "play b f5", "time_left w 60 0", "genmove w"],
    );
    assert_has(&ran.stdout, &["engine resigned at move 2"]);
}

#[test]
fn an_nboard_engine_gets_its_depth_and_is_held_to_the_clock() {
    let scene = Scene::new();
    let answers = "'ping 1') echo pong 1;; go) [ $done ] || printf 'status thinking\\n=== F5/-1.50/0.0\\n'; done=1;;";
    scene.script(
        "engine",
        &format!("while read line; do echo \"$line\" >&2; case $line in {answers} esac; done"),
    );
    let ran = scene.run("nboard:depth=3:./engine BetterPlayer 1500");
    ran.ended_with(0, &["set depth 3", "set game (;GM[Othello]", "1. engine plays f5", "move F5"]);
    assert_has(&ran.stdout, &["engine ran out of time at move 3"]);
    scene.run("nboard:dept=3:./engine BetterPlayer").refused(&["did you mean \"depth\"?"]);
}
