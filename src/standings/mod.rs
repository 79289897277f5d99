//! Works out points, ranks and ratings from a results folder's games.
//!
//! The standings are a pure function of the ledger, so they never need updating after a ruling or a
//! rerun. Start with `document.rs` for what they hold, and `table.rs` for how they are worked out.

mod crosstable;
mod document;
mod estimates;
pub mod history;
mod ratings;
mod table;

pub use document::{
    BracketTie, FailedStep, GameRerunNote, RejectedNote, RoundNote, Row, Standings,
};
pub use ratings::Rating;
pub use table::rate;
#[cfg(test)]
pub use {
    estimates::estimate_ranks,
    ratings::{Encounter, fit},
};
