//! Custom games: a course's own games, whose rules are a separate program.
//!
//! The rules may be in any language, so testgame talks to them in lines of JSON, as described in
//! `docs/rules-protocol.md`. They never talk to a bot themselves: the referee carries each message,
//! so that clocks and verdicts work as in a compiled game. Start with `game.rs`. Then `position.rs`
//! is the side that faces the rules, and `transport.rs` the side that faces a bot.

mod bots_table;
mod builtins;
mod control;
mod drawing;
pub mod each_move;
mod environment;
mod game;
mod in_process;
mod java_entry;
mod layout;
mod manifest;
pub mod openspiel;
mod position;
mod protocol;
pub mod python_entry;
mod rules_process;
mod runtime;
mod socket;
mod text_board;
mod transport;
pub mod trial;
mod values;

pub use game::CustomGame;
pub use rules_process::{DATA_MODULE, PYTHON_MODULE};
pub use runtime::Runtime;
