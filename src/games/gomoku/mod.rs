//! Gomoku, as in WPI CS4341. The rules and the built-in players are in `bots::gomoku`.
//!
//! Start with `definition.rs`. The course's bots play through files (`files.rs`), and programs
//! written for Gomocup through pipes (`gomocup.rs`).

mod definition;
mod draw;
mod files;
mod folder;
mod gomocup;
mod picture;

use bots::gomoku::rules::Gomoku;

use super::builtins::{self, Builtins, line_protocol};

pub const BUILTINS: Builtins<Gomoku> = Builtins {
    players: &[
        ("SimplePlayer", builtins::simple),
        ("MctsPlayer", |options, random| {
            Ok(bots::gomoku::mcts_player(options.playouts()?, random))
        }),
        ("SearchPlayer", |options, random| {
            Ok(bots::gomoku::search_player(options.depth()?, random))
        }),
    ],
    protocol: line_protocol::serve,
    balanced_openings: None,
    lead_estimator: None,
    lookalikes: None,
};
