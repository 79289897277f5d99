//! The scale of scores, and what a learnt evaluation promises.

use super::features::Node;
use crate::othello::simd::Cpu;

/// A score of one disc. Scores are finer than discs so that close moves can be told apart.
pub const DISC: i32 = 64;

/// Estimates stay below 64 discs, so that a proven wipe-out always scores higher.
pub(super) const HIGHEST_ESTIMATE: i32 = 63 * DISC;

/// An evaluation that is learnt by self-play.
pub trait Learnt: Sync {
    /// The expected final margin of the side to move, in [`DISC`]s.
    fn score(&self, cpu: impl Cpu, node: &Node) -> i32;
}
