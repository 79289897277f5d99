//! SearchPlayer: alpha-beta to a fixed depth.

use std::time::Duration;

use anyhow::Result;

use super::course;
use crate::bots::options::Options;
use crate::bots::{Bot, Random};
use crate::game::Game;
use crate::games::othello::board::{Board, squares};
use crate::games::othello::rules::{Move, Othello};

struct SearchPlayer {
    depth: u32,
    evaluate: fn(Board) -> i32,
}

pub fn build(options: &mut Options, _: Random) -> Result<Box<dyn Bot<Othello>>> {
    let evaluations: [(_, fn(Board) -> i32); 2] = [("squares", course::lead), ("discs", discs)];
    Ok(Box::new(SearchPlayer {
        depth: options.number("depth", 1..=60)?.unwrap_or(5),
        evaluate: options.choice("eval", &evaluations)?.unwrap_or(course::lead),
    }))
}

fn discs(board: Board) -> i32 {
    board.mover.count_ones() as i32 - board.waiter.count_ones() as i32
}

impl SearchPlayer {
    fn search(&self, board: Board, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        if depth == 0 {
            return (self.evaluate)(board);
        }
        if board.moves() == 0 {
            return -self.search(board.passed(), depth - 1, -beta, -alpha);
        }
        for square in squares(board.moves()) {
            alpha = alpha.max(-self.search(board.played(square), depth - 1, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
}

impl Bot<Othello> for SearchPlayer {
    fn choose(&mut self, position: &Othello, _: Option<Duration>) -> Move {
        let best = position.legal_moves().into_iter().min_by_key(|&candidate| {
            let mut next = *position;
            next.play(candidate);
            self.search(next.board, self.depth - 1, -i32::MAX, i32::MAX)
        });
        best.expect("the game is not over")
    }
}
