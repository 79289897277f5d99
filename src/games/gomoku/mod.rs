//! Gomoku, as in WPI CS4341. The rules and the built-in players are in `bots::gomoku`.
//!
//! The course's bots play through files (`files.rs`), and programs written for Gomocup through
//! pipes (`gomocup.rs`).

mod draw;
mod files;
mod folder;
mod gomocup;

use std::time::Duration;

use anyhow::Result;
use bots::gomoku::rules::{Gomoku, LARGEST_SIZE};

use self::files::FileProtocol;
use self::gomocup::Gomocup;
use super::builtins::{self, Builtins, line_protocol};
use super::lines::Lines;
use super::{GameDefinition, Info, settings};
use crate::model::{Limits, Millis, Protocol, Rules};
use crate::referee::player::Player;
use crate::support::Refusal;

const GOMOCUP: &str = "gomocup";
const LINES: &str = "lines";

pub const BUILTINS: Builtins<Gomoku> = line_protocol::builtins(&[
    ("SimplePlayer", builtins::simple),
    ("MctsPlayer", |options, random| Ok(bots::gomoku::mcts_player(options.playouts()?, random))),
    ("SearchPlayer", |options, random| Ok(bots::gomoku::search_player(options.depth()?, random))),
]);

impl GameDefinition for Gomoku {
    fn info() -> Info {
        Info {
            name: "gomoku".into(),
            seats: ["white", "black"].map(String::from),
            limits: Limits { move_limit: Some(Millis::seconds(10)), ..Limits::DEFAULT },
            rules: ["size", "takeover", "pause"].map(String::from).into(),
            protocols: &["files", GOMOCUP, LINES],
            forfeit_margin: 0,
            most_turns: 113,
            hand_in: Default::default(),
            java: None,
            self_test: None,
        }
    }

    fn start(rules: &Rules) -> Result<Gomoku> {
        pause(rules)?;
        let size = settings::number(rules, "size", 5..=LARGEST_SIZE as u16)?;
        let switch = [("on", true), ("off", false), ("true", true), ("false", false)];
        let takeover = settings::choice(rules, "takeover", &switch)?;
        Ok(Gomoku::new(size.unwrap_or(15).into(), takeover.unwrap_or(true)))
    }

    fn player(protocol: &Protocol, rules: &Rules) -> Result<Box<dyn Player<Gomoku>>, Refusal> {
        let player = match protocol.name.as_str() {
            GOMOCUP => Box::new(Gomocup::default()),
            LINES | Protocol::BUILTIN => Lines::player(rules),
            _ => return Ok(Box::new(FileProtocol::new(protocol, pause(rules)?)?)),
        };
        settings::refuse_options_but(&[], protocol).map(|()| player)
    }

    fn protocol_by_name(file: &str) -> Option<&'static str> {
        file.starts_with("pbrain-").then_some(GOMOCUP)
    }
}

/// The pause at the start and after each move. The default is that of the course's referee.
fn pause(rules: &Rules) -> Result<Duration, Refusal> {
    let read =
        |value: &str| Millis::of_bot_limit(value).ok().filter(|&time| time <= Millis::seconds(60));
    let pause = settings::get(rules, "pause", "a time from 1ms to 1m", read)?;
    Ok(pause.unwrap_or(Millis::seconds(1)).duration())
}
