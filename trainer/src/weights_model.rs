//! Fits the weights to examples by stochastic gradient descent on the squared error.
//!
//! Only exactly rounded arithmetic is used, in a fixed order, so every machine gets the same bits.

use std::array;

use bots::Random;
use bots::othello::eval::weights::{KNOTS, Weights, locate};
use bots::othello::eval::{DISC, STAGES, stage};
use bots::othello::simd::{Cpu, in_huge_pages, prefetch, tuned};
use rand::RngExt;

use crate::self_play::Example;
use crate::slots::{active_slots, rate_scales, slot_count};

/// The learning rate of a rare feature at the start of a pass. It falls to zero by the end.
const RATE: f32 = 0.015;

/// An example also updates the other knots, scaled by this for each knot of distance.
const KNOT_DECAY: f32 = 0.88;

/// Examples are drawn this many at a time, so that their memory fetches overlap.
const BATCH: usize = 256;

/// One slot's weight at every knot, in discs.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct KnotWeights([f32; KNOTS]);

pub struct WeightsModel(Vec<KnotWeights>);

impl WeightsModel {
    pub fn blank() -> WeightsModel {
        let count = slot_count();
        let mut weights = in_huge_pages(count);
        weights.resize(count, KnotWeights::default());
        WeightsModel(weights)
    }

    pub fn weights(&self) -> Weights {
        let rounded = |slot: &KnotWeights, knot: usize| (slot.0[knot] * DISC as f32).round() as i16;
        let at_knot = |knot| self.0.iter().map(move |slot| rounded(slot, knot));
        Weights((0..KNOTS).flat_map(at_knot).collect())
    }

    /// One pass: draws as many examples as there are, with replacement, and takes a step for each.
    pub fn fit(&mut self, cpu: impl Cpu, examples: &[Example], random: &mut Random) {
        let blends: [Blend; STAGES] = array::from_fn(Blend::at);
        let rate_scales = rate_scales(cpu, examples);
        let batches = examples.len().div_ceil(BATCH);
        for batch in 0..batches {
            let rate = RATE * (1.0 - batch as f32 / batches as f32);
            let drawn: [&Example; BATCH] = array::from_fn(|_| {
                let example = &examples[random.random_range(0..examples.len())];
                prefetch(example);
                example
            });
            tuned!(cpu, {
                for example in drawn {
                    let active = active_slots(cpu, example.board);
                    let blend = &blends[stage(example.board)];
                    let error = example.label - self.predict(&active, blend);
                    self.update(&active, &rate_scales, blend.pull.map(|pull| pull * rate * error));
                }
            });
        }
    }

    #[inline(always)]
    fn predict(&self, active: &[usize], blend: &Blend) -> f32 {
        let mut sums = [0.0; KNOTS];
        for &slot in active {
            for (sum, weight) in sums.iter_mut().zip(self.0[slot].0) {
                *sum += weight;
            }
        }
        sums.iter().zip(blend.shares).map(|(sum, share)| sum * share).sum()
    }

    #[inline(always)]
    fn update(&mut self, active: &[usize], rate_scales: &[f32], steps: [f32; KNOTS]) {
        for &slot in active {
            let scale = rate_scales[slot];
            for (weight, step) in self.0[slot].0.iter_mut().zip(steps) {
                *weight += step * scale;
            }
        }
    }
}

/// How one stage relates to the knots.
struct Blend {
    /// Each knot's share of a prediction.
    shares: [f32; KNOTS],
    /// How far an example moves each knot.
    pull: [f32; KNOTS],
}

impl Blend {
    fn at(stage: usize) -> Blend {
        let (knot, next_share) = locate(stage);
        let mut shares = [0.0; KNOTS];
        shares[knot] = 1.0 - next_share;
        shares[knot + 1] = next_share;
        let reach =
            |from: usize, to: usize| (0..from.abs_diff(to)).fold(1.0, |x, _| x * KNOT_DECAY);
        let pull = array::from_fn(|to| (0..KNOTS).map(|from| shares[from] * reach(from, to)).sum());
        Blend { shares, pull }
    }
}
