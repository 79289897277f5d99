//! The rules and the players of Gomoku. Start with `rules.rs`. SearchPlayer is the shared
//! alpha-beta search with the evaluation in `heuristic.rs`.

mod heuristic;
pub mod rules;
mod shapes;

use self::rules::Gomoku;
use crate::{Bot, Random, alpha_beta, mcts};

/// MctsPlayer, which thinks by the clock unless it is given a number of `playouts`.
pub fn mcts_player(playouts: Option<u32>, random: Random) -> Box<dyn Bot<Gomoku>> {
    mcts::player(playouts, random)
}

/// SearchPlayer, which searches as deep as time allows unless it is given a `depth`.
pub fn search_player(depth: Option<u32>, random: Random) -> Box<dyn Bot<Gomoku>> {
    alpha_beta::player::<heuristic::Threats>(depth, random)
}
