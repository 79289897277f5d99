//! Scores a position by the network, by the sum of the learnt weights, or by a simple rule.

use std::sync::LazyLock;

use super::features::{FEATURES, Node, STAGES, WINDOW, stage};
use super::network::NeuralNetwork;
use super::packing::unpack;
use super::score::{DISC, HIGHEST_ESTIMATE, Learnt};
use super::squares;
use super::weights::{self, Weights};
use crate::othello::board::Board;
use crate::othello::simd::{Cpu, in_huge_pages};

static TRAINED: LazyLock<Evaluation> = LazyLock::new(|| {
    Evaluation::new(&Weights::from_bytes(&unpack(include_bytes!("../../../data/weights.bin"))))
});

static NETWORK: LazyLock<NeuralNetwork> = LazyLock::new(|| {
    NeuralNetwork::from_bytes(&unpack(include_bytes!("../../../data/network.bin")))
});

/// The evaluation functions. Only the first two are strong; the others are for teaching.
#[derive(Clone, Copy)]
pub enum Evaluator {
    Network(&'static NeuralNetwork),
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

    pub fn network() -> Evaluator {
        Evaluator::Network(&NETWORK)
    }

    #[inline(always)]
    pub fn score(self, cpu: impl Cpu, node: &Node) -> i32 {
        match self {
            Evaluator::Network(network) => {
                capped_by_disc_count(node.board, network.score(cpu, node))
            }
            Evaluator::Patterns(evaluation) => {
                capped_by_disc_count(node.board, evaluation.score(cpu, node))
            }
            Evaluator::Squares => squares::lead(node.board) * DISC / 8,
            Evaluator::Discs => node.board.lead() * DISC,
        }
    }
}

/// Limits the estimate for a side with very few discs. The patterns favour having few discs, which
/// leaves the opponent few moves, and self-play seldom shows the risk of losing the last one to a
/// greedy opponent. Close games never reach the cap.
#[inline(always)]
fn capped_by_disc_count(board: Board, estimate: i32) -> i32 {
    let cap = |discs: u64| (discs.count_ones() as i32 - 1) * 4 * DISC;
    if board.mover == 0 {
        -64 * DISC
    } else {
        estimate.min(cap(board.mover)).max(-cap(board.opponent))
    }
}

/// The pattern weights, laid out for speed: a table for each stage, one after another.
pub struct Evaluation(Vec<i16>);

impl Evaluation {
    pub fn trained() -> &'static Evaluation {
        &TRAINED
    }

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
}

impl Learnt for Evaluation {
    #[inline(always)]
    fn score(&self, cpu: impl Cpu, node: &Node) -> i32 {
        let table = &self.0[stage(node.board) * FEATURES..][..WINDOW];
        let mut sum = 0;
        node.patterns.for_each(|_, feature| sum += i32::from(table[feature]));
        for feature in node.counts(cpu) {
            sum += i32::from(table[feature]);
        }
        sum.clamp(-HIGHEST_ESTIMATE, HIGHEST_ESTIMATE)
    }
}
