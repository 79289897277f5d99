//! One game, as a student sees it.

use serde_json::json;

use crate::common::{Background, Scene, assert_has, moves, wait_until};

const SHORTEST_GAME: &str = "e6 f4 e3 f6 g5 d6 e7 f5 c5";

#[test]
fn a_program_that_has_not_been_built_is_pointed_to_make() {
    let scene = Scene::new();
    scene.run("starter cpp .").succeeded();
    scene.run("player SimplePlayer").refused(&["run `make`"]);
}

#[test]
fn the_java_command_line_shows_boards_clocks_and_stderr_and_then_the_result() {
    let scene = Scene::new();
    scene.rogue("player", &["2=sh printf 'thinking \\033[2J hard\\n' >&2"]);
    let ran = scene.run("player betterplayer 60000");
    ran.ended_with(
        0,
        &[
            "1. player plays d3",
            "Black has ",
            " left; White has ",
            r"player | thinking \u{1b}[2J hard",
        ],
    );
    assert_has(&ran.stdout, &["BetterPlayer (white) beats player (black) "]);
    assert!(!format!("{}{}", ran.stdout, ran.stderr).contains('\x1b'));
}

#[test]
fn a_whole_game_as_the_opening_gives_its_result_without_starting_a_bot() {
    let scene = Scene::new();
    scene.rogue("dead", &["start=abort"]);
    let game = scene.json(&format!("play dead dead --opening '{SHORTEST_GAME}' --json"));
    assert_eq!(
        game["result"],
        json!({"kind": "finished", "winner": "black", "reason": null, "detail": null})
    );
    assert_eq!([&game["players"][0]["score"], &game["players"][1]["score"]], [13, 0]);
    assert_eq!([&game["players"][0]["name"], &game["players"][1]["name"]], ["dead", "dead-2"]);
}

#[test]
fn every_recorded_game_of_the_java_framework_gets_the_same_result() {
    let scene = Scene::new();
    let recorded: Vec<serde_json::Value> = include_str!("../data/othello/games.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let line = |game: &serde_json::Value| game["moves"].as_str().unwrap().to_owned();
    scene.write("whole.txt", recorded.iter().map(line).collect::<Vec<_>>().join("\n"));
    scene.run("tournament SimplePlayer BetterPlayer --openings whole.txt --out r").succeeded();
    let games = scene.games("r");
    assert_eq!(games.len(), 2 * recorded.len());
    for (game, recorded) in games.iter().step_by(2).zip(&recorded) {
        assert_eq!(moves(game).join(" "), line(recorded));
        assert_eq!(
            [&game["players"][0]["score"], &game["players"][1]["score"]],
            [&recorded["black"], &recorded["white"]]
        );
    }
}

#[test]
fn a_seed_repeats_a_game_and_another_changes_it() {
    let scene = Scene::new();
    let game = |seed| {
        moves(&scene.json(&format!("SimplePlayer SimplePlayer --seed {seed} --json"))).join(" ")
    };
    assert_eq!(game(7), game(7));
    assert_ne!(game(7), game(8));
}

#[test]
fn a_bot_is_told_its_colour_the_last_move_and_its_clock() {
    let scene = Scene::new();
    scene.script("echo", "echo; read x y ms; echo \"$1 got $x $y $ms\" >&2; exit 3");
    scene.run("echo BetterPlayer").ended_with(0, &["Black got -1 -1 -1"]);
    scene.rogue("first", &[]);
    scene.run("first echo 5000").ended_with(0, &["White got 3 2 5000"]);
}

#[test]
fn a_human_is_asked_again_after_a_typo_and_passes_without_being_asked() {
    let scene = Scene::new();
    // After these moves Black has to pass.
    let ran = scene.run_with_input(
        "Human Human --opening 'd3 c3 b3 b2 f5 a3' --json",
        "zz\nA 1\nc1\ne3\nresign\n",
    );
    ran.ended_with(0, &["\"zz\" is not a legal move", " * "]);
    let game = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(moves(&game)[6..], ["a1", "c1", "pass", "e3"]);
    assert_eq!([&game["result"]["reason"], &game["result"]["winner"]], ["resigned", "white"]);
}

#[test]
fn a_silent_first_move_brings_a_hint() {
    let scene = Scene::new();
    scene.rogue("silent", &["1=sleep 600000"]);
    let game = scene.start("silent SimplePlayer");
    wait_until("the hint", || game.stderr().contains("Still waiting for move 1"));
}

#[test]
fn the_verdict_names_the_broken_rule_or_the_line_that_was_taken_for_ready() {
    let scene = Scene::new();
    scene.rogue("wrong", &["1=say 0 0"]);
    scene.script("early", "echo loading; echo ready; cat");
    assert_has(&scene.run("wrong SimplePlayer -q").succeeded(), &["not legal (it flips nothing)"]);
    assert_has(&scene.run("early SimplePlayer -q").succeeded(), &["first line, \"loading\""]);
}

#[test]
fn only_the_time_from_request_to_reply_is_charged() {
    let scene = Scene::new();
    scene.rogue("slow", &["start=sleep 1500", "3=sleep 1200"]);
    scene.rogue("quick", &[]);
    let game = scene.json("slow quick --json");
    let ms = |seat: usize, key| game["players"][seat][key].as_f64().unwrap();
    assert!(ms(0, "init_ms") > 1000.0 && (800.0..2400.0).contains(&ms(0, "time_ms")), "{game}");
    assert!(ms(1, "time_ms") < 800.0, "{game}");
}

#[test]
fn an_opening_is_refused_for_a_bot_that_has_not_opted_in() {
    let scene = Scene::new();
    scene.rogue("plain", &[]);
    scene
        .run("plain SimplePlayer --opening f5")
        .refused(&["\"plain\" cannot start from an opening", "+openings"]);
    scene
        .run("tournament plain SimplePlayer --openings balanced --out r")
        .refused(&["\"plain\"", "+openings"]);
    assert!(!scene.path("r").exists());
}

#[test]
fn tracing_goes_down_to_every_line() {
    let scene = Scene::new();
    let lines = ["sent \"-1 -1 -1\"", "got \"ready +openings\""];
    scene.run("-vv SimplePlayer SimplePlayer -q").ended_with(0, &lines);
    Background::start(
        scene.command("SimplePlayer SimplePlayer -q").env("RUST_LOG", "testgame=trace"),
    )
    .wait()
    .ended_with(0, &lines);
    assert_eq!(scene.run("SimplePlayer SimplePlayer -q").stderr, "");
}
