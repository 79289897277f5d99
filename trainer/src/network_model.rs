//! Fits the network to examples by gradient descent on the squared error.
//!
//! Only exactly rounded arithmetic is used, in a fixed order, so every machine gets the same bits.

use std::array;

use bots::Random;
use bots::othello::eval::network::{CEILING, PLAIN_STEPS, SQUARED_STEPS, STEPS, WIDTH};
use bots::othello::eval::{STAGES, stage};
use bots::othello::simd::{Cpu, in_huge_pages, prefetch, tuned};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::self_play::Example;
use crate::slots::{active_slots, rate_scales};

/// The learning rates of a rare feature's row and of the heads. Both fall to zero by the end.
const ROW_RATE: f32 = 0.001;
const HEAD_RATE: f32 = 0.002;

/// How strongly a row is pulled toward zero whenever it is used.
const DECAY: f32 = 0.1;

/// An error counts as no more than this many discs, since a few labels are far out.
const LARGEST_ERROR: f32 = 12.0;

/// The heads take one step for this many examples.
const BATCH: usize = 1024;

const LARGEST_WEIGHT: f32 = i8::MAX as f32 / STEPS as f32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct FloatRow([f32; WIDTH]);

/// A head of the network before it is rounded to whole numbers.
#[derive(Clone, Copy, Default)]
struct FloatHead {
    bias: [f32; WIDTH],
    plain: [f32; WIDTH],
    squared: [f32; WIDTH],
}

impl FloatHead {
    #[inline(always)]
    fn clipped(&self, sums: &[f32; WIDTH], at: usize) -> f32 {
        (sums[at] + self.bias[at]).clamp(0.0, CEILING.into())
    }

    /// In discs. Eight running totals let the compiler use vectors.
    #[inline(always)]
    fn score(&self, sums: &[f32; WIDTH]) -> f32 {
        let mut terms = [0.0; 8];
        for start in (0..WIDTH).step_by(8) {
            for (lane, term) in terms.iter_mut().enumerate() {
                let (at, clipped) = (start + lane, self.clipped(sums, start + lane));
                *term += (sums[at] + self.bias[at]) * self.plain[at]
                    + clipped * clipped * self.squared[at];
            }
        }
        let [a, b, c, d, e, f, g, h] = terms;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        self.bias.iter_mut().chain(&mut self.plain).chain(&mut self.squared)
    }
}

struct NetworkModel {
    /// A row for each slot. `rate_scales` has the factor on each row's learning rate.
    rows: Vec<FloatRow>,
    rate_scales: Vec<f32>,
    heads: [FloatHead; STAGES],
    /// For each number of the heads: its gradient in this batch, and a running mean of the square.
    gradients: [FloatHead; STAGES],
    mean_squares: [FloatHead; STAGES],
}

/// A network's bytes, after this many passes over the examples.
pub fn fit(cpu: impl Cpu, examples: &mut [Example], passes: usize, random: &mut Random) -> Vec<u8> {
    examples.shuffle(random);
    let mut model = NetworkModel::new(rate_scales(cpu, examples), random);
    let batches = passes * examples.len().div_ceil(BATCH);
    for (done, batch) in examples.chunks(BATCH).cycle().take(batches).enumerate() {
        let pace = 1.0 - done as f32 / batches as f32;
        tuned!(cpu, {
            let mut next = active_slots(cpu, batch[0].board);
            for (at, example) in batch.iter().enumerate() {
                let active = next;
                next = active_slots(cpu, batch[(at + 1) % batch.len()].board);
                for &slot in &next {
                    prefetch(&model.rows[slot].0[0]);
                    prefetch(&model.rows[slot].0[WIDTH - 1]);
                }
                model.learn(example, &active, ROW_RATE * pace);
            }
            model.step_heads(HEAD_RATE * pace);
        });
    }
    model.into_bytes()
}

impl NetworkModel {
    /// Frequent features start at random, so that the sums can come to mean different things.
    fn new(rate_scales: Vec<f32>, random: &mut Random) -> NetworkModel {
        let mut rows = in_huge_pages(rate_scales.len());
        rows.extend(rate_scales.iter().map(|&scale| {
            FloatRow(array::from_fn(
                |_| if scale < 0.5 { random.random_range(-0.1..0.1) } else { 0.0 },
            ))
        }));
        let mut head = FloatHead::default();
        head.numbers().for_each(|number| *number = random.random_range(-0.8..0.8));
        let (gradients, mean_squares) = Default::default();
        NetworkModel { rows, rate_scales, heads: [head; STAGES], gradients, mean_squares }
    }

    /// Moves the example's rows at once, and adds to its head's gradient.
    #[inline(always)]
    fn learn(&mut self, example: &Example, active: &[usize], rate: f32) {
        let mut sums = [0.0; WIDTH];
        for &slot in active {
            sums.iter_mut().zip(&self.rows[slot].0).for_each(|(sum, weight)| *sum += weight);
        }
        let stage = stage(example.board);
        let (head, gradient) = (&self.heads[stage], &mut self.gradients[stage]);
        let error = (example.label - head.score(&sums)).clamp(-LARGEST_ERROR, LARGEST_ERROR);
        let mut by_sum = [0.0; WIDTH];
        for at in 0..WIDTH {
            let clipped = head.clipped(&sums, at);
            let slope = if clipped < CEILING.into() { 2.0 * clipped } else { 0.0 };
            by_sum[at] = error * (head.plain[at] + slope * head.squared[at]);
            gradient.bias[at] += by_sum[at];
            gradient.plain[at] += error * (sums[at] + head.bias[at]);
            gradient.squared[at] += error * clipped * clipped;
        }
        for &slot in active {
            let rate = rate * self.rate_scales[slot];
            for (weight, pull) in self.rows[slot].0.iter_mut().zip(by_sum) {
                *weight += rate * (pull - DECAY * *weight);
                *weight = weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            }
        }
    }

    /// RMSProp: each number's step is scaled by the usual size of its gradient.
    #[inline(always)]
    fn step_heads(&mut self, rate: f32) {
        let [heads, gradients, mean_squares] =
            [&mut self.heads, &mut self.gradients, &mut self.mean_squares]
                .map(|heads| heads.iter_mut().flat_map(FloatHead::numbers));
        for ((number, gradient), mean_square) in heads.zip(gradients).zip(mean_squares) {
            let gradient = std::mem::take(gradient);
            *mean_square = 0.99 * *mean_square + 0.01 * gradient * gradient + 1e-6;
            *number += rate * gradient / mean_square.sqrt();
        }
    }

    fn into_bytes(self) -> Vec<u8> {
        let rounded = |row: [f32; WIDTH], steps: i16| {
            row.map(|number| (number * f32::from(steps)).round() as i16)
        };
        let heads = self.heads.iter().flat_map(|head| {
            [
                rounded(head.bias, STEPS),
                rounded(head.plain, PLAIN_STEPS),
                rounded(head.squared, SQUARED_STEPS),
            ]
        });
        let rows = self.rows.iter().flat_map(|row| rounded(row.0, STEPS));
        heads.flatten().flat_map(i16::to_le_bytes).chain(rows.map(|weight| weight as u8)).collect()
    }
}
