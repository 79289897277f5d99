//! Network, as in Berkeley CS 61B. The rules and the built-in players are in `bots::network`.
//!
//! Start with `definition.rs`. Students write a Java class, and `java/` makes it speak the line
//! protocol, so this game needs no protocol of its own.

mod definition;
mod draw;

use bots::network::rules::Network;

use super::builtins::{self, Builtins, line_protocol};

pub const BUILTINS: Builtins<Network> = Builtins {
    players: &[
        ("SimplePlayer", builtins::simple),
        ("MctsPlayer", |options, random| {
            Ok(bots::network::mcts_player(options.playouts()?, random))
        }),
        ("SearchPlayer", |options, random| {
            Ok(bots::network::search_player(options.depth()?, random))
        }),
    ],
    protocol: line_protocol::serve,
    balanced_openings: None,
    lead_estimator: None,
    lookalikes: None,
};
