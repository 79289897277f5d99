//! `testgame compare`, with bots that never choose at random and accept no openings.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{Scene, assert_has, wait_until};

/// Makes a folder whose bot is a built-in, without the word by which that accepts openings.
fn bot(scene: &Scene, folder: &str, builtin: &str) {
    let body = format!("echo ready; testgame bot {builtin} $1 | {{ read -r _; exec cat; }}");
    scene.script(&format!("{folder}/player"), &body);
}

#[test]
fn the_better_of_two_deterministic_bots_is_named_in_either_order_and_with_any_jobs() {
    let scene = Scene::new();
    bot(&scene, "deep", "SearchPlayer:depth=3,eval=squares");
    bot(&scene, "shallow", "SearchPlayer:depth=1,eval=discs");
    scene.run("tournament deep shallow --openings balanced --out r").refused(&["testgame compare"]);
    let said = scene.run("compare deep shallow --pace none -j 1").succeeded();
    assert_eq!(said.lines().last(), Some("deep is better than shallow."));
    let found = scene.json("compare shallow deep --pace none -j 2 --json");
    assert_eq!([&found["better"], &found["answer"]], ["deep", "better"]);
    assert_has(&said, &[&format!("In {} games each", found["games"])]);
}

#[test]
fn a_copy_is_found_to_make_the_same_moves_even_under_the_same_name() {
    let scene = Scene::new();
    bot(&scene, "new/othello", "SearchPlayer:depth=1,eval=discs");
    bot(&scene, "old/othello", "SearchPlayer:depth=1,eval=discs");
    // This bot watches its clock, so on a short one a busy machine could change a move.
    let found = scene.json("compare new/othello old/othello --clock 10m --json");
    assert_eq!(
        [&found["better"], &found["answer"]],
        [&Value::Null, &json!("same_moves")],
        "{found:#}"
    );
    assert_ne!(found["bots"][0]["name"], found["bots"][1]["name"]);
}

#[test]
fn a_bot_that_forfeits_is_worse_than_one_that_only_loses_and_is_told_why() {
    let scene = Scene::new();
    scene.rogue("new/player", &["2=abort"]);
    scene.rogue("old/player", &[]);
    assert_has(
        &scene.run("compare new old").succeeded(),
        &["new forfeited ", "SIGABRT", "\nold is better than new, which forfeited "],
    );
}

#[test]
fn a_slow_bot_does_not_forfeit_and_a_lack_of_time_gives_no_answer() {
    let scene = Scene::new();
    scene.script("slow/player", "echo ready; sleep 600");
    let found = scene.json("compare slow SimplePlayer --pace 10ms --time-budget 1s --json");
    assert_eq!([&found["better"], &found["answer"]], [&Value::Null, &json!("unfinished")]);
    assert_eq!([&found["games"], &found["bots"][0]["forfeits"]], [0, 0]);

    let running = scene.start("compare slow SimplePlayer --pace 10ms");
    wait_until("the games began", || running.stderr().contains("Playing slow and"));
    running.signal(Signal::INT);
    let ran = running.wait();
    assert_eq!(ran.code, Some(130));
    assert_has(&ran.stdout, &["cannot tell"]);
}

#[test]
fn a_short_pace_hurries_only_the_two_bots_and_not_their_opponents() {
    let scene = Scene::new();
    scene.rogue("first", &[]);
    let [hurried, calm] = ["1ms", "none"]
        .map(|pace| scene.json(&format!("compare ./first BetterPlayer --pace {pace} --json")));
    assert_eq!(hurried, calm);
}

#[test]
fn other_games_can_be_compared_too() {
    let found = Scene::new().json("compare SimplePlayer SearchPlayer --game nim --json");
    assert_eq!(found["better"], "SearchPlayer");
}

#[test]
fn what_cannot_play_is_refused_and_not_called_worse() {
    let scene = Scene::new();
    scene.write("empty/README", "");
    scene.run("compare empty SimplePlayer").refused(&["\"empty\" cannot play"]);
    scene.run("compare Human SimplePlayer").refused(&["give a bot"]);
    scene.run("compare missing/ SimplePlayer").refused(&["missing"]);
}
