//! The messages of the course's protocol: JSON objects, with no separator between them.

use std::time::Duration;

use bots::game::{Game, Seat};
use bots::nim::rules::{Move, Nim};
use serde_json::Value;

use crate::model::Reason;
use crate::referee::fault::Fault;
use crate::support::quote;

pub const LONGEST_MESSAGE: usize = 4096;
/// The longest name, in bytes of JSON. A state has up to four names, and clients read 1024 bytes.
const LONGEST_NAME: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edition {
    Of2018,
    Of2025,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Greeting {
    pub name: String,
    pub seat: Seat,
}

/// Takes the first message out of `inbox`, if it has all arrived.
pub fn take_message(inbox: &mut Vec<u8>) -> Result<Option<Value>, Fault> {
    inbox.drain(..inbox.len() - inbox.trim_ascii_start().len());
    let start = &inbox[..inbox.len().min(LONGEST_MESSAGE)];
    let mut values = serde_json::Deserializer::from_slice(start).into_iter::<Value>();
    match values.next() {
        None => Ok(None),
        Some(Ok(message)) if message.is_object() => {
            let length = values.byte_offset();
            inbox.drain(..length);
            Ok(Some(message))
        }
        Some(Err(cause)) if cause.is_eof() && start.len() < LONGEST_MESSAGE => Ok(None),
        Some(_) => {
            let expected = format!("a JSON object of at most {LONGEST_MESSAGE} bytes");
            Err(Fault::BadReply { sent: quote(start), expected })
        }
    }
}

fn bad_reply(message: &Value, expected: &str) -> Fault {
    Fault::BadReply { sent: quote(message.to_string()), expected: expected.into() }
}

pub fn read_greeting(message: &Value) -> Result<Greeting, Fault> {
    let (Some(name), Some(order)) = (message["name"].as_str(), message.get("order")) else {
        return Err(bad_reply(message, r#"a greeting such as {"name": "A", "order": 0}"#));
    };
    if truncated(name) != name {
        return Err(bad_reply(message, &format!("a name of at most {LONGEST_NAME} bytes")));
    }
    let seat =
        if order.as_f64() == Some(0.0) || order == false { Seat::First } else { Seat::Second };
    Ok(Greeting { name: name.into(), seat })
}

pub fn read_move(message: &Value) -> Result<Move, Fault> {
    let take = message["num_stones"].as_f64().filter(|take| take.fract() == 0.0);
    let (Some(take), Some(reset)) = (take, message.get("reset")) else {
        return Err(bad_reply(message, r#"a move such as {"num_stones": 3, "reset": false}"#));
    };
    // Python's truthiness, as in the course's server.
    let reset = match reset {
        Value::Null => false,
        Value::Bool(truth) => *truth,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
    };
    Ok(Move { take: take as i32, reset })
}

/// As much of a name as a message has room for.
fn truncated(name: &str) -> String {
    let mut name: String = name.chars().take(LONGEST_NAME).collect();
    while text(&name).len() > LONGEST_NAME + r#""""#.len() {
        name.pop();
    }
    name
}

fn text(text: &str) -> String {
    Value::from(text).to_string()
}

/// A JSON object, spaced as the course's server does it, since some clients search for `"key": `.
fn object(fields: &[(&str, String)]) -> String {
    let fields: Vec<_> = fields.iter().map(|(key, value)| format!(r#""{key}": {value}"#)).collect();
    format!("{{{}}}", fields.join(", "))
}

/// The first message of a game. `init_resets` is taken from the second seat, which has not moved.
pub fn initial_message(edition: Edition, position: &Nim, clock: Duration) -> String {
    let fields = [
        ("init_stones", position.stones_at_start.to_string()),
        ("init_resets", position.resets[Seat::Second].to_string()),
        ("game_time", clock.as_secs().max(1).to_string()),
        ("init_max", position.init_max.to_string()),
    ];
    object(&fields[..if edition == Edition::Of2018 { 2 } else { 4 }])
}

/// What both clients are told after a move, legal or not.
pub struct StateMessage {
    position: Nim,
    requested: Move,
    /// The winner, the player whom the reason names, and the rest of that reason.
    ending: Option<(Seat, Seat, &'static str)>,
}

impl StateMessage {
    /// `position` is the one after the move.
    pub fn after(requested: Move, position: Nim) -> StateMessage {
        let winner = position.outcome().and_then(|outcome| outcome.winner());
        let ending = winner.map(|winner| (winner, winner, "won the game! Congrats!"));
        StateMessage { position, requested, ending }
    }

    pub fn forfeit(loser: Seat, fault: &Fault, mut position: Nim) -> StateMessage {
        let requested = match fault {
            Fault::IllegalMove { played, .. } => Nim::parse_move(played),
            _ => None,
        };
        let reason = match (requested, fault.reason()) {
            // The course's server notices a missing reset only after it has taken the stones.
            (Some(tried), _) if position.try_play(Move { reset: false, ..tried }) => {
                "used too many resets"
            }
            (_, Reason::IllegalMove | Reason::BadReply) => "made an illegal move",
            (_, Reason::Timeout | Reason::InitTimeout) => "exceeded time limit",
            _ => "forfeited the game",
        };
        let requested = requested.unwrap_or(Move { take: 0, reset: false });
        StateMessage { position, requested, ending: Some((loser.other(), loser, reason)) }
    }

    pub fn message(&self, edition: Edition, names: &[String; 2], used: [Duration; 2]) -> String {
        let (position, names) = (&self.position, names.each_ref().map(|name| truncated(name)));
        let current_max = match edition {
            Edition::Of2018 if position.is_reset => position.init_max - 1,
            Edition::Of2018 => position.largest_take,
            Edition::Of2025 => position.cap(),
        };
        let mut fields = vec![("finished", self.ending.is_some().to_string())];
        if let Some((winner, named, reason)) = self.ending {
            fields.push(("winner", text(&names[winner])));
            fields.push(("reason", text(&format!("Player {} {reason}", names[named]))));
        }
        fields.extend([
            ("current_max", current_max.to_string()),
            ("stones_left", position.pile.to_string()),
            ("stones_removed", self.requested.take.to_string()),
            ("reset_used", self.requested.reset.to_string()),
        ]);
        if edition == Edition::Of2018 {
            fields.push(("init_max", position.init_max.to_string()));
        }
        for (key, seat) in [("player_0", Seat::First), ("player_1", Seat::Second)] {
            let seconds = used[seat].as_secs_f64();
            let player = [
                ("resets_left", position.resets[seat].to_string()),
                ("time_taken", if seconds == 0.0 { "0".into() } else { format!("{seconds:.6}") }),
                ("name", text(&names[seat])),
            ];
            fields.push((key, object(&player)));
        }
        object(&fields)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::referee::player::illegal;

    fn told(state: &StateMessage, edition: Edition) -> Value {
        let message = state.message(edition, &["0".into(), "1".into()], Default::default());
        serde_json::from_str(&message).unwrap()
    }

    #[test]
    fn every_recorded_state_is_told_as_the_course_s_servers_told_it() {
        let pair =
            |pair: &Value| Move { take: pair[0].as_i64().unwrap() as i32, reset: pair[1] == 1 };
        for line in include_str!("../../../tests/data/nim/games.jsonl").lines() {
            let game: Value = serde_json::from_str(line).unwrap();
            let setting = |key: &str| game[key].as_u64().unwrap() as u16;
            let mut position = Nim::new(setting("stones"), setting("resets"), setting("init_max"));
            for (ply, played) in game["moves"].as_array().unwrap().iter().map(pair).enumerate() {
                position.play(played);
                let state = StateMessage::after(played, position);
                if game["type"] == "game" {
                    let [old, new] =
                        [Edition::Of2018, Edition::Of2025].map(|year| told(&state, year));
                    assert_eq!(old["current_max"], game["cm2018"][ply], "{line}");
                    assert_eq!(new["current_max"], game["cm2025"][ply], "{line}");
                    assert_eq!(new["stones_left"], game["left"][ply], "{line}");
                }
            }
            if game["type"] == "illegal" {
                let fault = illegal(&position, pair(&game["move"]).to_string());
                let last = told(
                    &StateMessage::forfeit(position.to_move, &fault, position),
                    Edition::Of2018,
                );
                let got = [&last["reason"], &last["stones_left"], &last["current_max"]];
                assert_eq!(got, [&game["reason"], &game["left"], &game["cm2018"]], "{line}");
                assert_eq!(last["winner"], game["winner"].to_string(), "{line}");
            }
        }
    }

    #[test]
    fn odd_moves_get_the_right_reading() {
        let read = |take, reset| read_move(&json!({"num_stones": take, "reset": reset})).ok();
        assert_eq!(read(json!(3.0), json!("")), Some(Move { take: 3, reset: false }));
        assert_eq!(read(json!(1e30), json!("no")), Some(Move { take: i32::MAX, reset: true }));
        assert_eq!(read(json!(1.5), json!(0)).or(read(json!("3"), json!(0))), None);
        assert!(read_move(&json!({"num_stones": 1})).is_err());
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn messages_survive_being_cut_and_joined_anywhere(
            name in "\\PC{0,20}", take in -9..999, reset: bool, gap in "[ \r\n]{0,2}", piece in 1..90usize,
        ) {
            let sent = [json!({"name": name, "order": 1}), json!({"num_stones": take, "reset": reset})];
            let (mut inbox, mut taken) = (Vec::new(), Vec::new());
            for piece in format!("{gap}{}{gap}{}", sent[0], sent[1]).as_bytes().chunks(piece) {
                inbox.extend(piece);
                taken.extend(std::iter::from_fn(|| take_message(&mut inbox).unwrap()));
            }
            prop_assert_eq!(&taken, &sent);
            prop_assert_eq!(read_greeting(&taken[0]), Ok(Greeting { name, seat: Seat::Second }));
            prop_assert_eq!(read_move(&taken[1]), Ok(Move { take, reset }));
        }

        #[test]
        fn no_bytes_make_the_inbox_grow_without_end(start in "[{\\[\":a1, ]{0,8}", filler: u8) {
            let mut inbox = [start.as_bytes(), &[filler; LONGEST_MESSAGE]].concat();
            let is_waiting = take_message(&mut inbox) == Ok(None);
            prop_assert!(!is_waiting || inbox.len() < LONGEST_MESSAGE);
        }

        #[test]
        fn a_state_fits_one_read(names in prop::array::uniform2(".{0,300}"), take: i32) {
            let position = Nim::new(10_000, 10, 1000);
            let fault = illegal(&position, take.to_string());
            let state = StateMessage::forfeit(Seat::First, &fault, position);
            let message = state.message(Edition::Of2018, &names, [Duration::from_secs(1 << 21); 2]);
            prop_assert!(message.len() <= 1024 && serde_json::from_str::<Value>(&message).is_ok());
        }
    }
}
