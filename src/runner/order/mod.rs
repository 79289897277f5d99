//! Decides the order in which missing games are played. No order changes which games there are.
//!
//! Start at `arrange.rs`, which chooses between the order of `by_rating.rs`, for a round robin that
//! may be stopped at any time, and that of `priority.rs`, which keeps the slots busy to the end.

mod arrange;
mod by_rating;
mod priority;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

pub use arrange::{Arranged, BACKLOG, Outlook, arrange, by_rating};
pub use priority::Priorities;
