//! SearchPlayer's engine. Read it from the root to the leaves:
//!
//! - [`engine`] starts a [`searcher`] on each thread, within the [`limits`].
//! - [`deepening`] searches deeper and deeper, until time runs out or the game is solved.
//! - [`pvs`] is the alpha-beta search itself, which [`ordering`], [`probcut`] and [`score_cache`]
//!   make fast.
//! - [`endgame`] and [`last_squares`] take over near the end, helped by [`stability`] and
//!   [`solver_cache`].
//! - [`table`] stores results, and with [`coordinator`] lets threads share the work.
//! - [`task`] and [`prediction`] hold the types and the measurements that the rest use.

mod coordinator;
mod deepening;
mod endgame;
mod engine;
pub mod last_squares;
pub mod leaves;
mod limits;
mod ordering;
pub mod prediction;
mod probcut;
mod pvs;
mod score_cache;
mod searcher;
mod solver_cache;
mod stability;
mod table;
mod task;
#[cfg(test)]
mod tests;

pub use deepening::SearchResult;
pub use engine::Engine;
pub use limits::{Deadlines, SearchLimits};
