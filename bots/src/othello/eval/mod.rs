//! The evaluation: an estimate of the final margin, as a sum of one learnt weight for each feature,
//! or by a small [network](network) over the same features.
//!
//! The features are 46 [patterns](patterns), each side's number of moves, and parity.

mod evaluator;
mod features;
pub mod network;
pub mod packing;
pub mod patterns;
mod score;
pub mod squares;
pub mod weights;

pub use evaluator::{Evaluation, Evaluator};
pub use features::{COUNTS, Node, QUADRANTS, STAGES, stage};
pub use score::{DISC, Learnt};
