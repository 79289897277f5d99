//! The games and illegal moves that were recorded from the courses' own referees.

use serde_json::Value;

use crate::common::Scene;
use crate::{assert_finished, assert_forfeit};

/// The notation of a recorded move or list of moves. Nim records a pair of a take and a reset.
fn written(moves: &Value) -> String {
    match moves {
        Value::Array(pair) if pair.first().is_some_and(Value::is_number) => {
            format!("{}{}", pair[0], if pair[1] == 1 { "r" } else { "" })
        }
        Value::Array(pairs) => pairs.iter().map(written).collect::<Vec<_>>().join(" "),
        text => text.as_str().unwrap().into(),
    }
}

fn replay(game: &str, file: &str, expected_lines: usize) {
    let scene = Scene::new();
    scene.script("says", "echo ready; echo \"$1\"; cat >/dev/null");
    assert_eq!(file.lines().count(), expected_lines);
    for line in file.lines() {
        let record: Value = serde_json::from_str(line).unwrap();
        let rule = |key| Some(format!(" --rule {key}={}", record.get(key)?));
        let rules: String = ["stones", "resets", "init_max"].into_iter().filter_map(rule).collect();
        let moves = written(&record["moves"]);
        let play = |bot: &str, opening: &str| {
            scene.run(&format!(
                "play -q --json --game {game}{rules} '{bot}' '{bot}' --opening '{opening}'"
            ))
        };
        let result =
            |bot: &str| -> Value { serde_json::from_str(&play(bot, &moves).succeeded()).unwrap() };
        let mover = moves.split_whitespace().count() % 2;
        if record["type"] == "illegal" {
            let tried = written(&record["move"]);
            play("SimplePlayer", &format!("{moves} {tried}")).refused(&["not legal"]);
            // No board reaches these, so they are no moves at all.
            let reason = if ["z1", "h0"].contains(&&*tried) { "bad_reply" } else { "illegal_move" };
            assert_forfeit(&result(&format!("lines:./says {tried}")), mover, reason, &[&tried]);
            continue;
        }
        let played = result("lines:./says resign");
        let winner = match (record["result"].as_str(), record["winner"].as_u64()) {
            (Some("unfinished"), _) if record["name"] == "no_legal_move" => Some(1 - mover),
            (Some("unfinished"), _) => {
                assert_forfeit(&played, mover, "resigned", &[]);
                continue;
            }
            (Some("draw"), _) => None,
            (Some("first" | "white"), _) | (_, Some(0)) => Some(0),
            _ => Some(1),
        };
        assert_finished(&played);
        let seat = winner.map_or(&Value::Null, |winner| &played["players"][winner]["seat"]);
        assert_eq!(&played["result"]["winner"], seat, "{line}");
    }
}

#[test]
fn gomoku_gives_the_recorded_results() {
    replay("gomoku", include_str!("../data/gomoku/games.jsonl"), 145);
}

#[test]
fn network_gives_the_recorded_results() {
    replay("network", include_str!("../data/network/games.jsonl"), 192);
}

#[test]
fn nim_gives_the_recorded_results() {
    replay("nim", include_str!("../data/nim/games.jsonl"), 142);
}
