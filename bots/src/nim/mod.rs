//! The rules and the players of Expanding Nim. Start with `rules.rs`. The game is small enough to
//! solve, so SearchPlayer is `solver.rs` and not the shared alpha-beta search.

pub mod rules;
mod solver;

use self::rules::Nim;
pub use self::solver::search_player;
use crate::{Bot, Random, mcts};

/// MctsPlayer, which thinks by the clock unless it is given a number of `playouts`.
pub fn mcts_player(playouts: Option<u32>, random: Random) -> Box<dyn Bot<Nim>> {
    mcts::player(playouts, random)
}
