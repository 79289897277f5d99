//! The evaluation: an estimate of the final margin. It is either a sum of one learnt weight for
//! each feature, or a small [network] over the same features.
//!
//! The features are 46 [patterns], each side's number of moves, and parity. Start with
//! `evaluator.rs`. The trainer fits the same features, which is why so much here is public.

mod evaluator;
mod features;
pub mod network;
pub mod packing;
pub mod patterns;
mod score;
pub(crate) mod squares;
pub mod weights;

pub use evaluator::{Evaluation, Evaluator};
pub use features::{COUNTS, Node, QUADRANTS, STAGES, stage};
pub use score::{DISC, Learnt};
