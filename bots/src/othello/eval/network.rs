//! A small neural network over the same features. It is slower than their sum, but more accurate.
//!
//! Each feature has a row of weights in place of one. The rows of a position are added up, and a
//! head for its stage turns the sums into a score. The head is not linear, so what one pattern is
//! worth can depend on the others.

use std::hint::black_box;

use super::features::{Node, STAGES, WINDOW, stage};
use super::score::{DISC, HIGHEST_ESTIMATE, Learnt};
use super::weights::slots;
use crate::othello::simd::{Cpu, in_huge_pages};

/// The number of weights in a row.
pub const WIDTH: usize = 32;

/// The network uses fixed-point numbers, so every processor gets the same score. These constants
/// stand for 1.0 in a row or a bias, in a head's plain weight, and in its weight for a squared sum.
pub const STEPS: i16 = 96;
pub const PLAIN_STEPS: i16 = 8 * STEPS;
pub const SQUARED_STEPS: i16 = 8192;

/// A sum is clipped to the range from zero to this before it is squared.
pub const CEILING: i16 = 4;

/// A row of weights, which fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([i16; WIDTH]);

impl Lanes {
    #[inline(always)]
    fn plus(mut self, other: &Lanes) -> Lanes {
        for at in 0..WIDTH {
            self.0[at] += other.0[at];
        }
        self
    }
}

/// The output layer of one stage. Each sum has a bias, a plain weight, and a weight for its square.
struct Head {
    bias: Lanes,
    plain: Lanes,
    squared: Lanes,
}

impl Head {
    #[inline(always)]
    fn score(&self, sums: &Lanes) -> i32 {
        let mut total = 0;
        for at in 0..WIDTH {
            let clipped = sums.0[at].clamp(0, CEILING * STEPS);
            // The top half of a product is one instruction. It comes out in `PLAIN_STEPS`.
            let slope = ((i32::from(clipped << 6) * i32::from(self.squared.0[at])) >> 16) as i16;
            total += i32::from(sums.0[at]) * i32::from(self.plain.0[at])
                + i32::from(clipped) * i32::from(slope);
        }
        total / (i32::from(STEPS) * i32::from(PLAIN_STEPS) / DISC)
    }
}

pub struct NeuralNetwork {
    heads: [Head; STAGES],
    /// One row for each feature.
    rows: Vec<Lanes>,
}

impl NeuralNetwork {
    /// `bytes` hold each head's rows at two bytes a number, and then each slot's row at one byte.
    pub fn from_bytes(bytes: &[u8]) -> NeuralNetwork {
        let (of_heads, of_slots) = bytes.split_at(size_of::<[Head; STAGES]>());
        let mut numbers = of_heads.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        let mut row = || Lanes([(); WIDTH].map(|()| numbers.next().expect("the heads are whole")));
        let heads = [(); STAGES].map(|()| Head { bias: row(), plain: row(), squared: row() });

        let of_slots = of_slots.as_chunks::<WIDTH>().0;
        let widened =
            |&slot: &u32| Lanes(of_slots[slot as usize].map(|byte| byte.cast_signed().into()));
        let mut rows = in_huge_pages(WINDOW);
        rows.extend(slots().iter().map(widened));
        rows.resize(WINDOW, Lanes([0; WIDTH]));
        NeuralNetwork { heads, rows }
    }
}

impl Learnt for NeuralNetwork {
    #[inline(always)]
    fn score(&self, cpu: impl Cpu, node: &Node) -> i32 {
        let (rows, head) = (&self.rows[..WINDOW], &self.heads[stage(node.board)]);
        let mut sums = head.bias;
        node.patterns.for_each(
            #[inline(always)]
            |_, feature| sums = sums.plus(&rows[feature]),
        );
        for feature in node.counts(cpu) {
            sums = sums.plus(&rows[feature]);
        }
        // Unless the sums pass through memory, the compiler adds them in half-width registers.
        head.score(black_box(&{ sums })).clamp(-HIGHEST_ESTIMATE, HIGHEST_ESTIMATE)
    }
}
