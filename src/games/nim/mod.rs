//! Expanding Nim, as in NYU's Heuristic Problem Solving. The rules are in `bots::nim`.
//!
//! The course's bots are TCP clients that send JSON objects with no line ends, so this game reads
//! its own sockets. Start with `client.rs`.

mod client;
mod connection;
mod draw;
mod lobby;
mod messages;

use std::net::SocketAddr;

use anyhow::Result;
use bots::nim::rules::Nim;

use self::client::Client;
use self::lobby::Lobby;
use self::messages::Edition;
use super::builtins::{self, Builtins, line_protocol};
use super::lines::Lines;
use super::{GameDefinition, Info, settings};
use crate::model::{Limits, Millis, Protocol, Rules};
use crate::referee::player::Player;
use crate::support::Refusal;

const LINES: &str = "lines";

pub const BUILTINS: Builtins<Nim> = line_protocol::builtins(&[
    ("SimplePlayer", builtins::simple),
    ("MctsPlayer", |options, random| Ok(bots::nim::mcts_player(options.playouts()?, random))),
    ("SearchPlayer", |options, random| {
        // Solving is quicker than a search to any depth. The option is still taken, so that one
        // player's name works in every game.
        options.depth()?;
        Ok(bots::nim::search_player(random))
    }),
]);

impl GameDefinition for Nim {
    fn info() -> Info {
        Info {
            name: "nim".into(),
            seats: ["first", "second"].map(String::from),
            limits: Limits { clock: Some(Millis::seconds(120)), ..Limits::DEFAULT },
            rules: ["stones", "resets", "init_max", "edition", "port"].map(String::from).into(),
            protocols: &["tcp", LINES],
            forfeit_margin: 0,
            most_turns: 500,
            hand_in: Default::default(),
            java: None,
            self_test: None,
        }
    }

    fn start(rules: &Rules) -> Result<Nim> {
        edition(rules)?;
        port(rules)?;
        Ok(Nim::new(
            settings::number(rules, "stones", 1..=10_000)?.unwrap_or(100),
            settings::number(rules, "resets", 0..=10)?.unwrap_or(4),
            settings::number(rules, "init_max", 1..=1000)?.unwrap_or(3),
        ))
    }

    fn player(protocol: &Protocol, rules: &Rules) -> Result<Box<dyn Player<Nim>>, Refusal> {
        if let LINES | Protocol::BUILTIN = protocol.name.as_str() {
            return settings::refuse_options_but(&[], protocol).map(|()| Lines::player(rules));
        }
        settings::refuse_options_but(&["edition", "port"], protocol)?;
        let mut own = rules.clone();
        own.extend(protocol.options.clone());
        Ok(Box::new(Client::new(edition(&own)?, Some(port(&own)?), None)))
    }

    fn guests(
        addresses: [Option<SocketAddr>; 2],
        rules: &Rules,
    ) -> Result<[Option<Box<dyn Player<Nim>>>; 2]> {
        let edition = edition(rules)?;
        let lobbies = match addresses {
            [Some(address), other] if other == Some(address) => {
                let shared = Lobby::new(Some(address), None, 2);
                [Some(shared.clone()), Some(shared)]
            }
            _ => addresses.map(|address| Some(Lobby::new(Some(address?), None, 1))),
        };
        Ok(lobbies.map(|lobby| Some(Box::new(Client::new(edition, None, Some(lobby?))) as _)))
    }
}

fn edition(rules: &Rules) -> Result<Edition, Refusal> {
    let editions = [("2018", Edition::Of2018), ("2025", Edition::Of2025)];
    Ok(settings::choice(rules, "edition", &editions)?.unwrap_or(Edition::Of2025))
}

fn port(rules: &Rules) -> Result<u16, Refusal> {
    Ok(settings::number(rules, "port", 1024..=u16::MAX)?.unwrap_or(9000))
}
