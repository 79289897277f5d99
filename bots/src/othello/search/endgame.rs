//! The exact solver for positions too small to be worth evaluating.
//!
//! As in [`last_squares`](super::last_squares), margins are whole discs, and the only question is
//! whether the margin is above `alpha`.

use arrayvec::ArrayVec;

use super::last_squares::{LastSquares, NO_MOVE, odd_quadrants};
use super::ordering::weighted_mobility;
use super::searcher::Searcher;
use super::solver_cache::CacheKey;
use super::stability;
use crate::othello::board::{Board, squares};
use crate::othello::eval::DISC;
use crate::othello::simd::{Cpu, tuned};

/// This solver takes over at this many empty squares.
pub const SOLVER_EMPTIES: u32 = 11;

/// With this many empty squares or fewer, ordering the moves costs more than it saves.
const UNORDERED_EMPTIES: u32 = 5;

/// With fewer empty squares than this, caching the result costs more than it saves.
const CACHED_EMPTIES: u32 = 7;

/// A move's priority falls by `PER_REPLY` for each reply that it leaves, and rises by `FOR_PARITY`
/// in a quadrant with an odd number of empty squares.
const PER_REPLY: i32 = 16;
const FOR_PARITY: i32 = 6;

/// Breaks ties between moves: corners first, and the squares beside them last.
#[rustfmt::skip]
static SQUARE_PRIORITY: [i8; 64] = [
    9, 2, 7, 6, 6, 7, 2, 9,
    2, 0, 3, 4, 4, 3, 0, 2,
    7, 3, 6, 5, 5, 6, 3, 7,
    6, 4, 5, 5, 5, 5, 4, 6,
    6, 4, 5, 5, 5, 5, 4, 6,
    7, 3, 6, 5, 5, 6, 3, 7,
    2, 0, 3, 4, 4, 3, 0, 2,
    9, 2, 7, 6, 6, 7, 2, 9,
];

/// Room for a position's moves, in a whole vector register.
const PLACES: usize = 16;

impl<C: Cpu> Searcher<'_, C> {
    /// Solves for any window, in [`DISC`]s, by bisecting it with null-window searches.
    #[inline(always)]
    pub(super) fn solve_between(&mut self, board: Board, alpha: i32, beta: i32) -> i32 {
        let (mut lower, mut upper) = (-64, 64);
        while lower < upper && lower * DISC < beta && upper * DISC > alpha {
            let low = lower.max(alpha.div_euclid(DISC));
            let high = upper.min((beta + DISC - 1).div_euclid(DISC));
            let asked = (low + high).div_euclid(2);
            match self.solve(board, self.cpu.moves(board), asked) {
                bound if bound > asked => lower = bound,
                bound => upper = bound,
            }
        }
        DISC * if lower * DISC >= beta { lower } else { upper }
    }

    /// `moves` are the board's legal moves, which the caller has usually found already.
    #[inline(always)]
    fn solve(&mut self, board: Board, moves: u64, alpha: i32) -> i32 {
        if let Some(ceiling) = stability::ceiling(board, alpha) {
            self.nodes += 1;
            return ceiling;
        }
        if board.empties() > UNORDERED_EMPTIES {
            return self.solve_in_order(board, moves, alpha);
        }
        let mut last_squares = LastSquares { cpu: self.cpu, nodes: 0 };
        let margin = last_squares.solve_with(board, moves, alpha);
        self.nodes += last_squares.nodes;
        margin
    }

    fn solve_in_order(&mut self, board: Board, moves: u64, alpha: i32) -> i32 {
        tuned!(self.cpu, {
            self.nodes += 1;
            if moves == 0 {
                return match self.cpu.moves(board.passed()) {
                    0 => board.final_margin(),
                    replies => -self.solve(board.passed(), replies, -alpha - 1),
                };
            }
            if board.empties() < CACHED_EMPTIES {
                return self.try_in_order(board, moves, alpha);
            }
            let key = CacheKey::of(board);
            if let Some(bound) = self.cache.answer(key, alpha) {
                return bound;
            }
            let bound = self.try_in_order(board, moves, alpha);
            self.cache.remember(key, alpha, bound);
            bound
        })
    }

    /// Moves that leave few replies have small trees, and are often good too.
    #[inline(always)]
    fn try_in_order(&mut self, board: Board, moves: u64, alpha: i32) -> i32 {
        let odd = odd_quadrants(board.empty());
        let mut children = ArrayVec::<(Board, u64), PLACES>::new();
        // A rank packs a move's priority above its index. It is 0 once the move has been tried.
        let mut ranks = [0; PLACES];
        let mut highest = 0;
        for square in squares(moves) {
            let child = self.cpu.played(board, square);
            if board.empties() > CACHED_EMPTIES {
                self.cache.prefetch(CacheKey::of(child));
            }
            let replies = self.cpu.moves(child);
            let priority = i32::from(SQUARE_PRIORITY[square.index()])
                + FOR_PARITY * i32::from(odd & square.bit() != 0)
                + PER_REPLY * (64 - weighted_mobility(replies));
            let rank = (priority as usize * PLACES + children.len()) as u16;
            ranks[children.len()] = rank;
            highest = highest.max(rank);
            children.push((child, replies));
        }
        let mut bound = NO_MOVE;
        loop {
            let place = usize::from(highest) % PLACES;
            ranks[place] = 0;
            let (child, replies) = children[place];
            bound = bound.max(-self.solve(child, replies, -alpha - 1));
            if bound > alpha {
                return bound;
            }
            highest = ranks.into_iter().fold(0, u16::max);
            if highest == 0 {
                return bound;
            }
        }
    }
}
