//! Expanding Nim, as in NYU's Heuristic Problem Solving. The rules are in `bots::nim`.
//!
//! The course's bots are TCP clients that send JSON objects with no line ends, so this game reads
//! its own sockets. Start with `definition.rs`, and then `client.rs`.

mod client;
mod connection;
mod definition;
mod draw;
mod lobby;
mod messages;

use bots::nim::rules::Nim;

use super::builtins::{self, Builtins, line_protocol};

pub const BUILTINS: Builtins<Nim> = Builtins {
    players: &[
        ("SimplePlayer", builtins::simple),
        ("MctsPlayer", |options, random| Ok(bots::nim::mcts_player(options.playouts()?, random))),
        ("SearchPlayer", |options, random| {
            // Solving is quicker than a search to any depth. The option is still taken, so that one
            // player's name works in every game.
            options.depth()?;
            Ok(bots::nim::search_player(random))
        }),
    ],
    protocol: line_protocol::serve,
    balanced_openings: None,
    lead_estimator: None,
    lookalikes: None,
};
