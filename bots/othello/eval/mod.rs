//! The evaluation: an estimate of the final margin, as a sum of one learnt weight for each feature.
//!
//! The features are 46 [patterns](patterns), each side's number of moves, and parity.

mod evaluator;
mod features;
pub mod patterns;
pub mod squares;
pub mod weights;

pub use evaluator::{DISC, Evaluation, Evaluator};
pub use features::{COUNTS, Node, QUADRANTS, STAGES, stage};
