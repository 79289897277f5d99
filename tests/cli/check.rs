//! `testgame check`, and the starter bots.

use serde_json::Value;

use crate::common::{Scene, assert_has};

fn findings(scene: &Scene, line: &str, code: i32) -> Vec<Value> {
    let ran = scene.run(&format!("check {line} --json"));
    ran.ended_with(code, &[]);
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["entrants"].as_array().unwrap().clone()
}

#[test]
fn a_sound_bot_is_tried_in_every_kind_of_play() {
    let scene = Scene::new();
    scene.rogue("player", &[]);
    let shown = scene.run("check player").succeeded();
    assert_has(
        &shown,
        &[
            "player: ok",
            "of 768 MiB",
            "of 30s",
            "against SimplePlayer",
            "black",
            "white",
            "untimed",
        ],
    );
    assert_has(&shown, &["its own forced pass", "the opponent's pass", "Nothing is broken."]);
}

#[test]
fn a_fault_that_shows_only_in_some_games_is_found() {
    let scene = Scene::new();
    let teams = [
        ("a", "untimed=say -1 -1", "in an untimed game"),
        ("b", "pass=abort", "SIGABRT"),
        ("c", "start=hold 200", "Make its tables smaller"),
        ("d", "1=sh echo stuck >&2; sleep 600", "made no move in any game"),
    ];
    teams
        .iter()
        .for_each(|(team, order, _)| scene.rogue(&format!("class/{team}/player"), &[order]));
    scene.write("class/e/README", "");
    let found = findings(&scene, "class --memory 100M --clock 1s", 1);
    for (found, saying) in
        found.iter().zip(teams.map(|(.., saying)| saying).into_iter().chain(["no Makefile"]))
    {
        assert_eq!(found["ok"], false);
        assert_has(&found["problems"].to_string(), &[saying]);
    }
    assert_eq!(found.len(), 5);
    assert_eq!(found[3]["evidence"], "stuck");
}

#[test]
fn running_out_of_the_short_clock_is_only_a_warning() {
    let scene = Scene::new();
    scene.rogue("slow", &["each=sleep 200"]);
    let found = &findings(&scene, "slow --clock 1s", 0)[0];
    assert_has(
        &found["warnings"].to_string(),
        &["ran out of a 1s clock", "untimed game was cut short"],
    );
}

#[test]
fn a_stuck_bot_is_told_from_a_slow_one() {
    let scene = Scene::new();
    scene.rogue("stuck/player", &["3=sleep 600000"]);
    scene.rogue("slow/player", &["each=sleep 200"]);
    scene.rogue("sound/player", &[]);
    scene.write(
        "roster.csv",
        "name,path,SID\nstuck,stuck,1\nslow,slow,2\nsound,sound,3\nabsent,,4\n",
    );
    let found = findings(&scene, "roster.csv --clock 1s", 1);
    let statuses: Vec<_> = found.iter().map(|found| &found["status"]).collect();
    assert_eq!(statuses, ["broken", "unproven", "ok", "broken"]);
    assert_has(&found[0]["problems"].to_string(), &["stopped answering after 2 moves"]);
    assert_eq!(found[1]["games_against_simple"], 0);
    assert_eq!(found[2]["program"], "./player");

    scene.write("roster.csv", "name,path,SID\nsound,sound,3\n");
    let csv = scene.run("check roster.csv --format csv").succeeded();
    assert_has(&csv, &["name,status,program,", ",SID\r\nsound,ok,./player,", ",3\r\n"]);
}

#[test]
#[ignore = "needs make"]
fn the_minimax_test_is_run_where_the_makefile_has_it() {
    let scene = Scene::new();
    for (team, says) in [("right", "Correct move: (1, 1)"), ("wrong", "Wrong move: got (6, 3)")] {
        scene.rogue(&format!("class/{team}/player"), &[]);
        scene.script(&format!("class/{team}/source.txt"), &format!("echo '{says}'"));
        scene.write(
            &format!("class/{team}/Makefile"),
            "all:\ntestminimax:\n\tcp source.txt testminimax\n",
        );
    }
    let found = findings(&scene, "class", 0);
    assert_eq!([&found[0]["minimax_test"], &found[1]["minimax_test"]], [true, false]);
    assert_has(&found[1]["warnings"].to_string(), &["Wrong move: got (6, 3)", "two moves ahead"]);
}

#[test]
#[ignore = "needs make, a C++ compiler and Python"]
fn the_starter_bots_are_sound_and_accept_openings() {
    let scene = Scene::new();
    scene.run("starter cpp class/cpp").succeeded();
    scene.run("starter python class/python").succeeded();
    for found in findings(&scene, "class", 0) {
        assert_eq!(found["minimax_test"], false);
        assert_eq!(found["warnings"].as_array().unwrap().len(), 1, "{found}");
    }
    scene.write("openings.txt", "f5\nf5 d6\nd3 c3 b3 b2 f5 a3 a1 c1\nd3 c3 b3 b2 f5 a3 a1 c1 e3\n");
    scene.run("tournament class --openings openings.txt --out r").succeeded();
    assert_eq!(
        scene.games("r").iter().filter(|game| game["result"]["kind"] == "finished").count(),
        8
    );
}
