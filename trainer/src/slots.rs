//! Finds the slots, or stored weights, that an example uses, and the learning rate of each.

use bots::othello::board::Board;
use bots::othello::eval::patterns::PLACEMENTS;
use bots::othello::eval::weights::slots;
use bots::othello::eval::{COUNTS, Node};
use bots::othello::simd::{Cpu, tuned};

use crate::self_play::Example;

/// Features that are more frequent than this get a lower learning rate.
const RARE: f32 = 0.0003;

pub fn slot_count() -> usize {
    *slots().last().expect("there are features") as usize + 1
}

#[inline(always)]
pub fn active_slots(cpu: impl Cpu, board: Board) -> [usize; PLACEMENTS + COUNTS] {
    let (node, slots) = (Node::new(board), slots());
    let mut active = [0; PLACEMENTS + COUNTS];
    node.patterns.for_each(|placement, feature| active[placement] = slots[feature] as usize);
    for (slot, feature) in active[PLACEMENTS..].iter_mut().zip(node.counts(cpu)) {
        *slot = slots[feature] as usize;
    }
    active
}

/// The factor on each slot's learning rate, from how often a sample of the examples uses it.
pub fn rate_scales(cpu: impl Cpu, examples: &[Example]) -> Vec<f32> {
    let sample = &examples[examples.len().saturating_sub(1_000_000)..];
    let mut uses = vec![0_u32; slot_count()];
    tuned!(cpu, {
        for example in sample {
            for slot in active_slots(cpu, example.board) {
                uses[slot] += 1;
            }
        }
    });
    let rare_uses = RARE * sample.len() as f32;
    uses.iter().map(|&uses| 1.0 / (1.0 + uses as f32 / rare_uses).sqrt()).collect()
}
