//! Tests that every registered game meets the assumptions of the rest of the program.

use std::collections::HashSet;

use proptest::prelude::*;
use serde_json::Value;

use super::picture::{Frame, Gesture};
use super::{AnyGame, all, find};
use crate::model::{GameSoFar, MoveRecord, Rules};

macro_rules! so_far {
    ($rules:expr, $moves:expr) => {
        GameSoFar::new($rules, &MoveRecord::forced($moves))
    };
}

fn last_frame(game: &dyn AnyGame, moves: &[String]) -> Frame {
    game.frames(so_far!(&Rules::new(), moves), moves.len()).unwrap().remove(0)
}

fn assert_can_be_shown(frame: &Frame, cells: usize) {
    let picture = &frame.picture;
    let taken: HashSet<_> = picture.pieces.iter().map(|(cell, _)| *cell).collect();
    assert_eq!(taken.len(), picture.pieces.len());
    assert!(taken.iter().chain(&picture.last).all(|&cell| cell < cells));
    assert!(picture.line.iter().all(|cell| taken.contains(cell)));
    let spelt = |(_, gesture): &(_, Gesture)| match gesture {
        Gesture::Clicks(clicks) => clicks.iter().map(|cell| format!("{cell} ")).collect(),
        Gesture::Button(words) => format!("[{words}]"),
    };
    let mut gestures: Vec<String> = frame.legal.iter().map(spelt).collect();
    gestures.sort();
    assert!(gestures.windows(2).all(|pair| !pair[1].starts_with(&pair[0])), "{gestures:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::seeded_cases() })]

    #[test]
    fn a_random_game_ends_and_can_be_written_read_and_shown(picks in prop::collection::vec(any::<usize>(), 300)) {
        for game in all() {
            let (rules, mut moves) = (Rules::new(), Vec::new());
            let cells = game.scenery(&rules).unwrap().side.pow(2);
            for pick in &picks {
                let frame = last_frame(&*game, &moves);
                assert_can_be_shown(&frame, cells);
                prop_assert_eq!(frame.legal.is_empty(), frame.to_move.is_none());
                let Some((chosen, _)) = frame.legal.get(pick % frame.legal.len().max(1)) else { break };
                moves.push(chosen.clone());
            }
            prop_assert!(moves.len() as u64 <= 2 * game.info().most_turns + 10);
            prop_assert_eq!(game.movers(so_far!(&rules, &moves)).unwrap().len(), moves.len());
            prop_assert_eq!(&game.read_moves(&rules, &moves.join(" ").to_uppercase()).unwrap(), &moves);
            let one_more = format!("{} {}", moves.join(" "), moves[0]);
            prop_assert!(game.read_moves(&rules, &one_more).is_err());
            prop_assert_ne!(game.draw(so_far!(&rules, &moves), true).unwrap(), game.draw(so_far!(&rules, &[]), true).unwrap());
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn any_text_is_read_as_moves_or_refused(text in "[a-z0-9 +é-]{0,12}") {
        for game in all() {
            match game.read_moves(&Rules::new(), &text) {
                Ok(moves) => prop_assert!(game.movers(so_far!(&Rules::new(), &moves)).is_ok()),
                Err(cause) => prop_assert!(cause.is::<crate::support::Refusal>()),
            }
        }
    }
}

#[test]
fn every_recorded_position_has_the_recorded_number_of_moves() {
    let recorded = [
        ("gomoku", include_str!("../../tests/data/gomoku/games.jsonl")),
        ("network", include_str!("../../tests/data/network/games.jsonl")),
        ("nim", include_str!("../../tests/data/nim/games.jsonl")),
    ];
    for (name, line) in
        recorded.iter().flat_map(|(name, file)| file.lines().map(move |line| (name, line)))
    {
        let record: Value = serde_json::from_str(line).unwrap();
        let Some(counts) = record["legal"].as_array() else { continue };
        let game = find(name).unwrap();
        let keys = game.info().rules.iter();
        let rules =
            keys.filter_map(|key| Some((key.into(), record.get(key)?.to_string()))).collect();
        let take = |pair: &Value| format!("{}{}", pair[0], if pair[1] == 1 { "r" } else { "" });
        let moves: Vec<String> = match &record["moves"] {
            Value::Array(pairs) => pairs.iter().map(take).collect(),
            text => text.as_str().unwrap().split(' ').map(String::from).collect(),
        };
        let frames = game.frames(so_far!(&rules, &moves), 0).unwrap();
        let found: Vec<Value> = frames.iter().map(|frame| frame.legal.len().into()).collect();
        assert_eq!(&found[..moves.len()], counts, "{line}");
    }
}
