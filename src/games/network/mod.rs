//! Network, as in Berkeley CS 61B. The rules and the built-in players are in `bots::network`.
//!
//! Students write a Java class, and `java/` makes it speak the line protocol, so this game needs no
//! protocol of its own.

mod draw;

use anyhow::Result;
use bots::network::rules::Network;

use super::builtins::{self, Builtins, line_protocol};
use super::lines::Lines;
use super::{GameDefinition, Info, JavaAdapter, settings};
use crate::model::{Limits, Millis, Protocol, Rules};
use crate::referee::player::Player;
use crate::support::Refusal;

const USUAL_MAX_PLIES: u16 = 200;

pub const BUILTINS: Builtins<Network> = line_protocol::builtins(&[
    ("SimplePlayer", builtins::simple),
    ("MctsPlayer", |options, random| Ok(bots::network::mcts_player(options.playouts()?, random))),
    ("SearchPlayer", |options, random| Ok(bots::network::search_player(options.depth()?, random))),
]);

impl GameDefinition for Network {
    fn info() -> Info {
        Info {
            name: "network".into(),
            seats: ["white", "black"].map(String::from),
            // The handout says 5 s, which bots use in full. The course's referee allows 5.5 s.
            limits: Limits { move_limit: Some(Millis(5500)), ..Limits::DEFAULT },
            rules: ["max_plies"].map(String::from).into(),
            protocols: &["lines"],
            forfeit_margin: 0,
            most_turns: USUAL_MAX_PLIES as u64 / 2,
            hand_in: Default::default(),
            java: Some(JavaAdapter {
                class: "NetworkAdapter",
                source: include_str!("java/NetworkAdapter.java"),
                entry: "MachinePlayer".into(),
                has_packages: true,
                handed_out: &[],
                jars: Vec::new(),
                stand_ins: vec![
                    JavaAdapter::base(),
                    ("Move.java".into(), include_str!("java/player/Move.java").into()),
                    ("Player.java".into(), include_str!("java/player/Player.java").into()),
                ],
            }),
            self_test: None,
        }
    }

    fn start(rules: &Rules) -> Result<Network> {
        let max_plies = settings::number(rules, "max_plies", 1..=10_000)?;
        Ok(Network::new(max_plies.unwrap_or(USUAL_MAX_PLIES)))
    }

    fn player(protocol: &Protocol, rules: &Rules) -> Result<Box<dyn Player<Network>>, Refusal> {
        settings::refuse_options_but(&[], protocol).map(|()| Lines::player(rules))
    }
}
