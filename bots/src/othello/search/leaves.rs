//! Counts the leaves of the game tree ("perft"), which checks and times move generation.

use crate::othello::board::{Board, squares};
use crate::othello::simd::{Cpu, on_best_cpu, tuned};

/// A pass is a move, and a finished game is a leaf.
pub fn count(board: Board, depth: u32) -> u64 {
    if depth == 0 { 1 } else { on_best_cpu!(|cpu| count_with(cpu, board, depth)) }
}

fn count_with(cpu: impl Cpu, board: Board, depth: u32) -> u64 {
    tuned!(cpu, {
        // The last moves need only be counted. With none, the pass or the ending is the one leaf.
        let last_moves = |moves: u64| u64::from(moves.count_ones().max(1));
        let moves = cpu.moves(board);
        if depth == 1 {
            return last_moves(moves);
        }
        if moves == 0 {
            let over = cpu.moves(board.passed()) == 0;
            return if over { 1 } else { count_with(cpu, board.passed(), depth - 1) };
        }
        let mut leaves = 0;
        for square in squares(moves) {
            let next = cpu.played(board, square);
            leaves += match depth {
                2 => last_moves(cpu.moves(next)),
                _ => count_with(cpu, next, depth - 1),
            };
        }
        leaves
    })
}
