//! The results folder. `docs/results.md` describes its format.

mod folder;
mod forfeit;
mod index;
mod journal;
mod ledger;
mod line;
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
