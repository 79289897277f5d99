//! Reads and writes the results folder, whose format `docs/results.md` describes.
//!
//! Each process appends to a journal of its own, so many machines can play in one folder without a
//! lock. Everything else about results is derived from the journals. Start with `ledger.rs`, which
//! reads them all as one. `journal.rs` writes them, and `folder.rs` has the other files.

mod folder;
mod forfeit;
mod index;
mod journal;
mod ledger;
pub mod live;
mod lookup;
pub mod migrate;
mod summary;
mod tail;

pub use folder::{Folder, Lock};
pub use journal::{
    Decision, Entry, HandMark, Journal, MarkSubject, Ruling, StoredGame, Withdrawal, stamp_after,
};
pub use ledger::Ledger;
pub use summary::Summary;
