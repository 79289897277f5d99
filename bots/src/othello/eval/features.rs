//! The features of a position: its patterns, mobility and parity, and the stage of the game.

use super::patterns::{FILLINGS, Patterns};
use crate::othello::board::{Board, Square};
use crate::othello::simd::Cpu;

pub const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// The number of features that are counts: each side's moves, and the odd quadrants. Each has a
/// block of weights.
pub const COUNTS: usize = 3;
const COUNT_BLOCK: usize = 64;

/// The number of weights in one stage's table: one for each value of each feature.
pub const FEATURES: usize = FILLINGS + COUNTS * COUNT_BLOCK;

/// A table is read through a slice this long. Any 16-bit pattern index fits it, so the compiler
/// drops the bounds checks.
pub const WINDOW: usize = FEATURES + (1 << 16);

/// What a feature is worth changes as the board fills, so each stage has its own table.
pub const EMPTIES_PER_STAGE: u32 = 3;
pub const STAGES: usize = 60 / EMPTIES_PER_STAGE as usize + 1;

/// A board with its patterns, which are cheaper to update than to read afresh.
#[derive(Clone, Copy)]
pub struct Node {
    pub board: Board,
    pub patterns: Patterns,
}

impl Node {
    #[inline(always)]
    pub fn new(board: Board) -> Node {
        Node { board, patterns: Patterns::of(board) }
    }

    #[inline(always)]
    pub fn with_flips(&self, square: Square, flips: u64) -> Node {
        let board = self.board.with_flips(square, flips);
        Node { board, patterns: self.patterns.played(square, flips) }
    }

    #[inline(always)]
    pub fn played(&self, cpu: impl Cpu, square: Square) -> Node {
        self.with_flips(square, cpu.flips(self.board, square))
    }

    #[inline(always)]
    pub fn passed(&self) -> Node {
        Node { board: self.board.passed(), patterns: self.patterns.passed() }
    }

    /// The indices of the counted features' weights in a stage's table.
    #[inline(always)]
    pub fn counts(&self, cpu: impl Cpu) -> [usize; COUNTS] {
        let empty = self.board.empty();
        let moves_last = empty.count_ones() % 2;
        let own_moves = cpu.moves(self.board).count_ones().min(31);
        let other_moves = cpu.moves(self.board.passed()).count_ones().min(31);
        let mut odd_quadrants = 0;
        for quadrant in QUADRANTS {
            odd_quadrants += (empty & quadrant).count_ones() % 2;
        }
        [
            FILLINGS + (2 * own_moves + moves_last) as usize,
            FILLINGS + COUNT_BLOCK + (2 * other_moves + moves_last) as usize,
            FILLINGS + 2 * COUNT_BLOCK + odd_quadrants as usize,
        ]
    }
}

#[inline(always)]
pub fn stage(board: Board) -> usize {
    (board.empties().min(60) / EMPTIES_PER_STAGE) as usize
}
