//! The rules and the players of Network. Start with `rules.rs`. SearchPlayer is the shared
//! alpha-beta search with the evaluation in `heuristic.rs`.

pub mod board;
mod heuristic;
pub mod rules;

use self::rules::Network;
use crate::{Bot, Random, alpha_beta, mcts};

/// MctsPlayer, which thinks by the clock unless it is given a number of `playouts`.
pub fn mcts_player(playouts: Option<u32>, random: Random) -> Box<dyn Bot<Network>> {
    mcts::player(playouts, random)
}

/// SearchPlayer, which searches as deep as time allows unless it is given a `depth`.
pub fn search_player(depth: Option<u32>, random: Random) -> Box<dyn Bot<Network>> {
    alpha_beta::player::<heuristic::Paths>(depth, random)
}
