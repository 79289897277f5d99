//! The evaluation: a guess at the final margin, as the sum of one learnt weight for each feature.
//!
//! The features are 46 [patterns](patterns), each side's number of moves, and parity.

pub mod patterns;
pub mod squares;
pub mod weights;

use std::sync::LazyLock;

use self::patterns::{FILLINGS, Patterns};
use self::weights::Weights;
use crate::games::othello::board::{Board, Square};
use crate::games::othello::simd::{Cpu, in_huge_pages};

/// A score of one disc. Scores are finer than discs so that close moves can be told apart.
pub const DISC: i32 = 64;

/// No guess is as good as a certain wipe-out.
const HIGHEST_GUESS: i32 = 63 * DISC;

pub const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// Features that are counted rather than read off squares. Each has a block of weights.
pub const COUNTS: usize = 3;
const COUNT_BLOCK: usize = 64;

/// All the values of all the features.
pub const FEATURES: usize = FILLINGS + COUNTS * COUNT_BLOCK;

/// What a feature is worth changes as the board fills, so each stage has its own table.
pub const EMPTIES_PER_STAGE: u32 = 3;
pub const STAGES: usize = 60 / EMPTIES_PER_STAGE as usize + 1;

/// A table is read through a window that any 16-bit number fits, to spare the bounds checks.
const WINDOW: usize = FEATURES + (1 << 16);

static TRAINED: LazyLock<Evaluation> =
    LazyLock::new(|| Evaluation::new(&Weights::from_bytes(include_bytes!("../data/weights.bin"))));

/// The ways to judge a position. Only the first is strong; the others are for heuristic.
#[derive(Clone, Copy)]
pub enum Evaluator {
    Patterns(&'static Evaluation),
    /// The course's table of squares.
    Squares,
    /// The difference in discs.
    Discs,
}

impl Evaluator {
    pub fn trained() -> Evaluator {
        Evaluator::Patterns(&TRAINED)
    }

    #[inline(always)]
    pub fn score(self, cpu: impl Cpu, node: &Node) -> i32 {
        match self {
            Evaluator::Patterns(evaluation) => {
                wary_of_wipe_outs(node.board, evaluation.score(cpu, node))
            }
            Evaluator::Squares => squares::lead(node.board) * DISC / 8,
            Evaluator::Discs => node.board.lead() * DISC,
        }
    }
}

/// Few discs usually mean few moves for the opponent, so the patterns like them, and self-play
/// seldom shows the catch: a greedy opponent may take the last one. Each spare disc therefore
/// allows only so much optimism. Close games never reach the cap.
#[inline(always)]
fn wary_of_wipe_outs(board: Board, guess: i32) -> i32 {
    let cap = |discs: u64| (discs.count_ones() as i32 - 1) * 4 * DISC;
    if board.mover == 0 { -64 * DISC } else { guess.min(cap(board.mover)).max(-cap(board.waiter)) }
}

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

    /// The places in a table of the counted features' weights.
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

/// The weights laid out for speed: a table for each stage, one after another.
pub struct Evaluation(Vec<i16>);

impl Evaluation {
    pub fn new(weights: &Weights) -> Evaluation {
        let slots = weights::slots();
        let length = (STAGES - 1) * FEATURES + WINDOW;
        let mut tables = in_huge_pages(length);
        for stage in 0..STAGES {
            let blended = weights.at_stage(stage);
            tables.extend(slots.iter().map(|&slot| blended[slot as usize]));
        }
        tables.resize(length, 0);
        Evaluation(tables)
    }

    /// The expected final margin of the side to move, in [`DISC`]s.
    #[inline(always)]
    pub fn score(&self, cpu: impl Cpu, node: &Node) -> i32 {
        let table = &self.0[stage(node.board) * FEATURES..][..WINDOW];
        let mut sum = 0;
        node.patterns.for_each(|_, feature| sum += i32::from(table[feature]));
        for feature in node.counts(cpu) {
            sum += i32::from(table[feature]);
        }
        sum.clamp(-HIGHEST_GUESS, HIGHEST_GUESS)
    }
}

#[inline(always)]
pub fn stage(board: Board) -> usize {
    (board.empties().min(60) / EMPTIES_PER_STAGE) as usize
}
