//! The exact solver for positions too small to be worth evaluating.
//!
//! As in [`last_squares`](super::last_squares), margins are whole discs, and the only question is
//! whether the margin is above `alpha`.

use super::last_squares::{LastSquares, NO_MOVE, odd_quadrants};
use super::ordering::{Candidates, freedom};
use super::table::hash;
use super::{Searcher, stability};
use crate::bots::othello::eval::DISC;
use crate::games::othello::board::{Board, Square, squares};
use crate::games::othello::simd::{Cpu, tuned};

/// This solver takes over with so many empty squares.
pub const SOLVER_EMPTIES: u32 = 11;

/// With this few, ordering the moves costs more than it saves.
const UNORDERED_EMPTIES: u32 = 5;

/// With fewer than this, so does remembering the result.
const REMEMBERED_EMPTIES: u32 = 7;

/// A move's promise falls by this for each reply that it leaves, and rises by that for parity.
const PER_REPLY: i32 = 16;
const FOR_PARITY: i32 = 6;

/// Breaks ties between moves: corners first, and the squares beside them last.
#[rustfmt::skip]
static SQUARE_PROMISE: [i8; 64] = [
    9, 2, 7, 6, 6, 7, 2, 9,
    2, 0, 3, 4, 4, 3, 0, 2,
    7, 3, 6, 5, 5, 6, 3, 7,
    6, 4, 5, 5, 5, 5, 4, 6,
    6, 4, 5, 5, 5, 5, 4, 6,
    7, 3, 6, 5, 5, 6, 3, 7,
    2, 0, 3, 4, 4, 3, 0, 2,
    9, 2, 7, 6, 6, 7, 2, 9,
];

/// The latest results. These positions are solved sooner than the big table would answer, so each
/// thread has this small one, which stays in the processor's cache.
pub struct Memos(Box<[Memo; MEMOS]>);

const MEMOS: usize = 1 << 13;

#[derive(Clone, Copy)]
struct Memo {
    board: Board,
    bound: i8,
    is_lower_bound: bool,
    best: Square,
}

impl Memos {
    pub fn new() -> Memos {
        let board = Board { mover: 0, waiter: 0 };
        let blank = Memo { board, bound: 0, is_lower_bound: false, best: Square::from_index(0) };
        Memos(Box::new([blank; MEMOS]))
    }
}

impl<C: Cpu> Searcher<'_, C> {
    /// Answers for any window, in [`DISC`]s, by halving it with yes-or-no questions.
    #[inline(always)]
    pub(super) fn solve_between(&mut self, board: Board, alpha: i32, beta: i32) -> i32 {
        let (mut lower, mut upper) = (-64, 64);
        while lower < upper && lower * DISC < beta && upper * DISC > alpha {
            let low = lower.max(alpha.div_euclid(DISC));
            let high = upper.min((beta + DISC - 1).div_euclid(DISC));
            let asked = (low + high).div_euclid(2);
            match self.solve(board, asked) {
                bound if bound > asked => lower = bound,
                bound => upper = bound,
            }
        }
        DISC * if lower * DISC >= beta { lower } else { upper }
    }

    #[inline(always)]
    fn solve(&mut self, board: Board, alpha: i32) -> i32 {
        if let Some(ceiling) = stability::ceiling(board, alpha) {
            self.nodes += 1;
            return ceiling;
        }
        if board.empties() > UNORDERED_EMPTIES {
            return self.solve_in_order(board, alpha);
        }
        let mut last_squares = LastSquares { cpu: self.cpu, nodes: 0 };
        let margin = last_squares.solve(board, alpha);
        self.nodes += last_squares.nodes;
        margin
    }

    fn solve_in_order(&mut self, board: Board, alpha: i32) -> i32 {
        tuned!(self.cpu, {
            self.nodes += 1;
            let slot =
                (board.empties() >= REMEMBERED_EMPTIES).then(|| hash(board, 0) as usize % MEMOS);
            let moves = self.cpu.moves(board);
            if moves == 0 {
                return match self.cpu.moves(board.passed()) {
                    0 => board.final_margin(),
                    _ => -self.solve(board.passed(), -alpha - 1),
                };
            }
            let memo = slot.map(|slot| self.memos.0[slot]).filter(|memo| memo.board == board);
            if let Some(memo) = memo
                && (i32::from(memo.bound) > alpha) == memo.is_lower_bound
            {
                return i32::from(memo.bound);
            }

            let mut candidates = Candidates::new();
            self.rate_by_replies(
                board,
                moves,
                memo.map_or(0, |memo| memo.best.bit()),
                &mut candidates,
            );
            let (mut bound, mut best) = (NO_MOVE, Square::first_of(moves));
            while bound <= alpha
                && let Some(next) = candidates.take_best()
            {
                let margin = -self.solve(board.with_flips(next.square, next.flips), -alpha - 1);
                if margin > bound {
                    (bound, best) = (margin, next.square);
                }
            }
            if let Some(slot) = slot {
                let is_lower_bound = bound > alpha;
                self.memos.0[slot] = Memo { board, bound: bound as i8, is_lower_bound, best };
            }
            bound
        })
    }

    /// Moves that leave few replies have small trees, and are often good too.
    #[inline(always)]
    fn rate_by_replies(&self, board: Board, moves: u64, hint: u64, candidates: &mut Candidates) {
        let odd = odd_quadrants(board.empty());
        for square in squares(moves) {
            let flips = self.cpu.flips(board, square);
            let promise = i32::from(SQUARE_PROMISE[square.index()])
                + FOR_PARITY * i32::from(odd & square.bit() != 0)
                + 64 * PER_REPLY * i32::from(hint == square.bit())
                - PER_REPLY * freedom(self.cpu, board.with_flips(square, flips));
            candidates.add(square, flips, promise);
        }
    }
}
