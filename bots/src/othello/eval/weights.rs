//! The learnt weights as they are stored: mirror images share a slot, and a slot has values at
//! only a few stages, the knots. Stages in between blend the two knots around them.

use std::sync::LazyLock;

use super::features::FEATURES;
use super::patterns::{FILLINGS, mirror_images};

pub const KNOTS: usize = 8;

/// The stage of each knot. They are closest late in the game, where values change fastest.
const KNOT_STAGES: [usize; KNOTS] = [1, 3, 5, 7, 9, 11, 14, 18];

/// The stored weights: all the slots of the first knot, then those of the second, and so on.
pub struct Weights(pub Vec<i16>);

impl Weights {
    pub fn from_bytes(bytes: &[u8]) -> Weights {
        Weights(bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Every slot's weight at one stage.
    pub(crate) fn at_stage(&self, stage: usize) -> Vec<i16> {
        let (knot, next_share) = locate(stage);
        let slot_count = self.0.len() / KNOTS;
        let (these, next) = self.0[knot * slot_count..].split_at(slot_count);
        let share = (next_share * 256.0) as i32;
        let blend = |(&this, &next): (&i16, &i16)| {
            ((i32::from(this) * (256 - share) + i32::from(next) * share + 128) >> 8) as i16
        };
        these.iter().zip(next).map(blend).collect()
    }
}

/// The knot before a stage, and the share of the knot after it.
pub fn locate(stage: usize) -> (usize, f32) {
    let stage = stage.clamp(KNOT_STAGES[0], KNOT_STAGES[KNOTS - 1]);
    let knot = KNOT_STAGES[1..].partition_point(|&next| next < stage);
    let (from, to) = (KNOT_STAGES[knot], KNOT_STAGES[knot + 1]);
    (knot, (stage - from) as f32 / (to - from) as f32)
}

/// The slot of every feature's weight.
pub fn slots() -> &'static [u32] {
    static SLOTS: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let images = mirror_images().into_iter().chain(FILLINGS..FEATURES);
        let mut slots = Vec::with_capacity(FEATURES);
        let mut used = 0;
        for (feature, image) in images.enumerate() {
            slots.push(if image < feature { slots[image] } else { used });
            used += u32::from(image >= feature);
        }
        slots
    });
    &SLOTS
}
