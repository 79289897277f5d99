//! What a student starts from: the starter bots, and the launcher for the course's skeleton.

use serde_json::{Value, json};

use crate::common::{Scene, assert_has};
use crate::manual::in_project;

const PYTHON_MINIMAX: &str = "    def lead(board, depth):
        if depth == 0 or not board.legal_moves():
            return board.count(board.mover) - board.count(OTHER[board.mover])
        return max(-lead(board.after(move), depth - 1) for move in board.legal_moves())

    return max(board.legal_moves(), key=lambda move: -lead(board.after(move), depth - 1))
";

fn totals(scene: &Scene, rubric: &str) -> Value {
    let grades = scene.json(&format!("autograde class --rubric {rubric} --format json"));
    grades["grades"].as_array().unwrap().iter().map(|team| team["grade"].clone()).collect()
}

#[test]
#[ignore = "needs make, a C++ compiler and Python"]
fn an_untouched_starter_earns_only_the_points_for_legal_play_until_its_minimax_is_written() {
    let scene = Scene::new();
    scene.run("starter cpp class/cpp").succeeded();
    scene.run("starter python class/python").succeeded();
    assert_eq!(totals(&scene, "cs2-week1"), json!([5.0, 5.0]));
    scene.run("tournament BetterPlayer OogeePlayer class --out r").succeeded();
    let week_2 = scene.json("grade r --format json");
    assert_eq!([&week_2["grades"][0]["grade"], &week_2["grades"][1]["grade"]], [0.0, 0.0]);

    std::fs::copy(in_project("tests/manual/minimax.hpp"), scene.path("class/cpp/minimax.hpp"))
        .unwrap();
    let bot = scene.read("class/python/bot.py").replace("    return PASS\n", PYTHON_MINIMAX);
    scene.write("class/python/bot.py", bot);
    assert_eq!(totals(&scene, "cs2-week1"), json!([11.0, 11.0]));
}

#[test]
#[ignore = "needs make and a C++ compiler"]
fn a_program_that_is_older_than_its_source_plays_with_a_warning() {
    let scene = Scene::new();
    scene.shell("testgame starter cpp .; make; touch -t 203701010000 testminimax.cpp");
    assert_eq!(scene.run("player SimplePlayer -q").stderr, "");
    scene.shell("touch -t 203701010000 board.hpp");
    scene.run("player SimplePlayer -q").ended_with(0, &["older than \"board.hpp\"; run make"]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_launcher_runs_the_installed_testgame_and_never_itself() {
    let scene = Scene::new();
    scene.write("testgame.cpp", scene.run("init --launcher").succeeded());
    scene.shell("g++ -ansi -Wall -pedantic -Werror -o testgame testgame.cpp");
    scene.rogue("my player", &[]);
    let played = scene.shell("PATH=.::$PWD:$PATH ./testgame 'my player' SimplePlayer 300000");
    assert_has(&played, &["my player (black)", "of 5m"]);
    assert_eq!(scene.shell("./testgame nobody SimplePlayer || echo $?"), "2\n");
    scene.shell("mkdir bin; cp testgame bin");
    let lacking = scene.shell("PATH=.:$PWD/bin ./testgame player SimplePlayer 2>&1 || echo $?");
    assert_has(&lacking, &["testgame is not installed", "127"]);
}
