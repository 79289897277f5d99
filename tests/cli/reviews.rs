//! The few moves that cost a game: `play --review`, and `analyze` of a results folder.

use serde_json::Value;

use crate::common::{Scene, assert_has, moves};

/// Plays these replies as White, whatever it is told.
const WALKS_INTO_A_WIPE_OUT: &str =
    "echo ready; for move in '5 3' '5 5' '3 5' '5 4'; do read -r _; echo $move; done";
const WIPES_OUT: &str =
    "echo ready; for move in '4 5' '4 2' '6 4' '4 6' '2 4'; do read -r _; echo $move; done";

fn shortest_game() -> Scene {
    let scene = Scene::new();
    scene.script("ant", WIPES_OUT);
    scene.script("bee", WALKS_INTO_A_WIPE_OUT);
    scene
}

#[test]
fn a_review_shows_the_losing_move_with_a_board_that_can_be_analysed_again() {
    let scene = shortest_game();
    let said = scene.run("ant bee --review -q").succeeded();
    assert_has(
        &said,
        &["cost bee (white) most", "Move 8: bee played f5 (5, 4).", "discs better", "[?]", "[!]"],
    );
    assert!(!said.contains(": ant played"), "{said}");

    let review = &scene.json("ant bee --review --json")["review"];
    let last = review["mistakes"].as_array().unwrap().last().unwrap();
    assert_eq!([&last["played"], &last["side"], &last["name"]], ["f5", "white", "bee"]);
    assert!(last["loss"].as_f64().unwrap() > 40.0, "{last}");
    let board = &said[said.rfind("   a  b").unwrap()..];
    let again = scene.run_with_input("analyze - --json --player SearchPlayer:depth=12", board);
    assert_eq!(serde_json::from_str::<Value>(&again.succeeded()).unwrap()["move"], last["better"]);
}

#[test]
fn a_students_bot_is_reviewed_even_when_it_beats_a_built_in() {
    let scene = Scene::new();
    scene.script("mine", "exec testgame bot BetterPlayer $1");
    let game = scene.json("easy=SimplePlayer mine --seed 1 --review --json");
    let mistakes = game["review"]["mistakes"].as_array().unwrap();
    assert_has(game["review"]["summary"].as_str().unwrap(), &["mine (white) won on the board."]);
    assert_eq!(mistakes.len(), 3);
    for mistake in mistakes {
        let number = mistake["number"].as_u64().unwrap() as usize;
        assert_eq!((number % 2, &mistake["played"]), (0, &moves(&game)[number - 1].into()));
        assert!(mistake["loss"].as_f64().unwrap() >= 2.0 && mistake["better"] != mistake["played"]);
    }
}

#[test]
fn a_forced_opening_is_nobodys_mistake() {
    let opening = "--opening e6f4e3f6g5d6e7f5";
    let game =
        Scene::new().json(&format!("SearchPlayer:depth=2 SimplePlayer {opening} --review --json"));
    assert_eq!((moves(&game).len(), &game["review"]["mistakes"]), (9, &serde_json::json!([])));
}

#[test]
fn a_teams_losses_are_all_accounted_for() {
    let scene = shortest_game();
    // With the colours swapped, each script soon plays an illegal move.
    scene.run("tournament ant bee --games-per-pair 4 --out r").succeeded();
    let lost_by = |team: &str| scene.run(&format!("analyze r --team {team}")).succeeded();
    let (said, alone) = (lost_by("bee"), scene.run("ant bee --review -q").succeeded());
    assert_has(&said, &["bee lost 4 of 4 games.", "2 were forfeits", "1 game repeated", "illegal"]);
    assert_has(&said, &[&alone[alone.find("The ").unwrap()..], "This game ended in a forfeit"]);
    assert_eq!(lost_by("ant").trim(), "ant lost 0 of 4 games.");

    let lines = scene.run("analyze r --team bee --json").succeeded();
    let last: Value = serde_json::from_str(lines.lines().nth(1).unwrap()).unwrap();
    assert_eq!(scene.json(&format!("analyze r {} --json", last["game"])), last);
}

#[test]
fn a_ruling_does_not_turn_the_winners_moves_into_the_cause_of_a_loss() {
    let scene = shortest_game();
    scene.run("tournament ant bee --games-per-pair 1 --out r").succeeded();
    scene.run("rule r ant-bee --winner bee --reason late").succeeded();
    let review = scene.json("analyze r ant-bee --json");
    assert_has(review["summary"].as_str().unwrap(), &["cost bee (white) most"]);
}

#[test]
fn many_losses_are_cut_to_the_closest_and_the_way_to_the_rest_is_given() {
    let scene = Scene::new();
    scene.rogue("mine", &[]);
    scene
        .run("tournament mine SearchPlayer:depth=2,random=2 --games-per-pair 4 --out r")
        .succeeded();
    let said = scene.run("analyze r --games 1").succeeded();
    assert_has(&said, &["mine lost 4 of 4", "--team mine --games 4"]);
    let discs = |game: &Value, seat: usize| game["players"][seat]["score"].as_i64().unwrap();
    let closest =
        scene.games("r").into_iter().min_by_key(|game| (discs(game, 0) - discs(game, 1)).abs());
    let shown: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("Game ")).collect();
    assert_eq!(shown, [closest.unwrap()["id"].as_str().unwrap()]);
}

#[test]
fn a_review_that_cannot_be_given_is_refused_with_the_way_out() {
    let scene = shortest_game();
    scene.run("tournament ant bee --out r").succeeded();
    scene.run("analyze r").refused(&["--team NAME", "\"ant\"", "\"bee\""]);
    scene.run("analyze r --team wasp").refused(&["wasp"]);
    scene.run("analyze r --team bee --solve").refused(&["takes only --team"]);
    scene.run("analyze ant --team bee").refused(&["for a results folder"]);
    scene.run("SimplePlayer SimplePlayer --game nim --review").refused(&["only Othello"]);
    scene.run("tournament SimplePlayer SearchPlayer --game nim --out nim").succeeded();
    scene.run("analyze nim --team SimplePlayer").refused(&["only Othello"]);
}
