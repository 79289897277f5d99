//! The built-in players. They see only the rules of a game.
//!
//! Each game's players are a folder with a [`Builtins`] list, which `games/registry.rs` names.

mod alpha_beta;
mod bot;
mod builtins;
mod clock;
pub mod course;
pub mod gomoku;
mod lines;
mod mcts;
pub mod network;
pub mod nim;
mod options;
pub mod othello;
mod simple;

pub use bot::{Bot, Random, seed_from_environment};
pub use builtins::{AnyBuiltins, Builtins};
