//! `testgame analyze` on positions, games and files that it cannot read.

mod common;

use common::{Scene, assert_has};
use serde_json::{Value, json};

const START: &str = "---------------------------OX------XO--------------------------- X";

/// The course's minimax test.
const DIAGRAM: &str = "  a b c d e f g h
1 . . . . . . . .
2 . . . . . . . .
3 . b . . . . . .
4 b w b b b b . .
5 . . . . . . . .
6 . . . . . . . .
7 . . . . . . . .
8 . . . . . . . .
";

/// The shortest game: White's last move lets Black take every disc.
const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

fn analyze(text: impl AsRef<[u8]>, options: &str) -> Vec<Value> {
    let scene = Scene::new();
    scene.write("in.txt", text);
    let rows = scene.run(&format!("analyze in.txt --json {options}")).succeeded();
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

fn recorded(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn two_plies_on_discs_pass_the_minimax_test() {
    let rows =
        analyze(format!("{DIAGRAM}White to move"), "--player SearchPlayer:depth=2,eval=discs");
    assert_eq!([&rows[0]["move"], &rows[0]["score"]], [&json!("b2"), &json!(-5)]);
}

#[test]
fn better_player_answers_as_the_original_did() {
    let records = recorded(include_str!("data/othello/positions.jsonl"));
    let line = |record: &Value| format!("{} {}\n", record["board"], record["to_move"]);
    let rows = analyze(records.iter().map(line).collect::<String>(), "--player betterplayer");
    assert_eq!(rows.len(), records.len());
    for (row, record) in rows.iter().zip(&records).filter(|(row, _)| !row["move"].is_null()) {
        assert_eq!(row["move"], record["better"], "{record}");
    }
}

#[test]
fn the_solver_passes_when_it_must_and_gives_empty_squares_to_the_winner() {
    let board = format!("-O{}-", "X".repeat(61));
    let over = format!("{}{}", "X".repeat(10), "-".repeat(54));
    let rows = analyze(format!("{board} X\n{board} O\n{over} O\n"), "--solve --threads 2");
    let answers = rows.iter().map(|row| json!([row["move"], row["score"], row["exact"]]));
    let expected = json!([["a1", 64, true], ["pass", -64, true], [null, -64, true]]);
    assert_eq!(answers.collect::<Value>(), expected);
}

#[test]
fn the_game_tree_has_the_published_numbers_of_leaves() {
    for (depth, leaves) in [(0, 1), (1, 4), (2, 12), (6, 8200), (9, 3005288), (10, 24571284)] {
        assert_eq!(analyze(START, &format!("--leaves {depth}"))[0]["leaves"], leaves);
    }
}

#[test]
fn a_review_finds_the_move_that_lost_the_game() {
    let rows = analyze(WIPE_OUT, "--player SearchPlayer:depth=4");
    let turns: Vec<_> = rows.iter().filter(|row| row["turning_point"] == true).collect();
    assert_eq!((rows.len(), turns.len()), (9, 1));
    assert_eq!([&turns[0]["played"], &turns[0]["side"]], ["f5", "white"]);
    assert!(turns[0]["loss"].as_f64().unwrap() > 40.0);

    let ran = Scene::new().run_with_input("analyze - --player SearchPlayer:depth=4", WIPE_OUT);
    assert_has(&ran.succeeded(), &["Black 13, White 0", "turned at move 8: White played f5"]);
}

#[test]
fn exact_losses_account_for_every_change_in_the_score() {
    let game = &recorded(include_str!("data/othello/games.jsonl"))[0];
    let rows = analyze(game["moves"].as_str().unwrap(), "");
    let exact: Vec<_> = rows.iter().filter(|row| row["exact"] == true).collect();
    let after = |row: &Value| row["score"].as_i64().unwrap() - row["loss"].as_i64().unwrap();
    assert_eq!(exact.len(), 18);
    for pair in exact.windows(2) {
        assert_eq!(pair[1]["score"], -after(pair[0]));
    }
    assert_eq!(after(exact[17]), game["white"].as_i64().unwrap() - game["black"].as_i64().unwrap());
}

#[test]
fn an_exported_game_is_reviewed_under_its_players_names() {
    let scene = Scene::new();
    scene.run("tournament ant=SimplePlayer bee=BetterPlayer --out out").succeeded();
    scene.write("games.ggf", scene.run("export out --format ggf").succeeded());
    let review = scene.run("analyze games.ggf --player SearchPlayer:depth=2").succeeded();
    assert_has(&review, &["ant (Black)", "bee (Black)", "Game on line 2"]);
}

#[test]
fn an_unfinished_game_stands_for_its_position_however_it_is_saved() {
    let asked = |text: &[u8]| {
        let row = &analyze(text, "--player SearchPlayer:depth=3")[0];
        json!([row["move"], row["score"]])
    };
    let utf16 = "\u{feff}f5d6c3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for text in
        [b"# mine\r\n\r\n1. F5 D6 2. C3\r\n", &b"(;GM[Othello]B[f5]\nW[d6]B[c3];)"[..], &utf16]
    {
        assert_eq!(asked(text), asked(b"f5d6c3"));
    }
}

#[test]
fn a_diagram_without_a_side_says_which_was_taken() {
    let ran = Scene::new().run_with_input("analyze - --player BetterPlayer", DIAGRAM);
    ran.ended_with(0, &["line 2", "taking White to move"]);
}

#[test]
fn an_unreadable_file_gets_its_line_and_the_cause_before_any_search() {
    for (text, line, cause) in [
        (START[1..].to_owned(), 3, "63 squares"),
        (START[..64].to_owned(), 3, "side to move is missing"),
        (START.replacen('O', "Q", 1), 3, "square 28 is \"Q\""),
        (DIAGRAM.replace("3 . b", "3 b"), 6, "not a row of 8 squares"),
        (DIAGRAM.replace("8 . . . . . . . .\n", ""), 4, "has 7 rows"),
        ("f5d6a1".into(), 3, "move 3, a1, is not legal; Black can play c3"),
        ("(;GM[Othello]\nB[f5]\nB[d6];)".into(), 5, "out of turn"),
        ("(;GM[Othello]B[f5]".into(), 3, "cut short"),
        ("(;GM[Go];)".into(), 3, "only Othello"),
        ("hello".into(), 3, "not a position line"),
    ] {
        let scene = Scene::new();
        scene.write("in.txt", format!("f5\n\n{text}"));
        let ran = scene.run("analyze in.txt");
        ran.refused(&[&format!("in.txt, line {line}: "), cause]);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn a_request_that_cannot_be_met_gets_the_way_out() {
    let scene = Scene::new();
    scene.write("start.txt", START);
    scene.write("empty.txt", "# nothing\n");
    scene.run("analyze missing.txt").refused(&["missing.txt", "check the path"]);
    scene.run("analyze empty.txt").refused(&["holds no position"]);
    scene.run("analyze start.txt --solve").refused(&["60 empty squares", "leave out --solve"]);
    scene.run("analyze start.txt --player BetterPlayer --threads 2").refused(&["--threads"]);
}
