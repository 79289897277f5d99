//! The rules and the players of Othello.
//!
//! Start with `rules.rs`, and then `search_player.rs`, which leads into `search/` and `eval/`.
//! Othello has its own engine, since the shared alpha-beta search cannot use bitboards or threads.

pub mod benchmarks;
pub mod board;
mod book;
pub mod eval;
mod pace;
pub mod rules;
pub mod search;
pub mod search_player;
pub mod simd;

use self::eval::{DISC, Evaluator};
use self::rules::Othello;
use self::search::{Engine, SearchLimits};
use crate::game::Game;
use crate::{Bot, Random, mcts};

/// MctsPlayer, which thinks by the clock unless it is given a number of `playouts`.
pub fn mcts_player(playouts: Option<u32>, random: Random) -> Box<dyn Bot<Othello>> {
    mcts::player(playouts, random)
}

/// Distinct eight-move openings that leave the game even, one transcript a line.
pub const fn balanced_openings() -> &'static str {
    include_str!("../../data/openings.txt")
}

/// Black's expected lead in discs after these moves.
pub fn evaluate_line(moves: &[String]) -> Option<f32> {
    let mut position = Othello::START;
    for notation in moves {
        Othello::parse_move(notation).filter(|&read| position.try_play(read))?;
    }
    Some(evaluate(&position) * [1.0, -1.0][position.to_move])
}

/// A quick estimate of the final margin for the side to move, in discs. Exact near the end.
fn evaluate(position: &Othello) -> f32 {
    let empties = position.board.empties();
    let limits = SearchLimits::to_depth(if empties <= 12 { empties } else { 4 });
    let result = Engine::new(Evaluator::trained(), 64 << 10, 1).search(position.board, limits);
    result.score as f32 / DISC as f32
}
