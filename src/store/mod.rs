//! The results folder. `docs/results.md` describes its format.

mod folder;
mod forfeit;
mod journal;
mod ledger;
pub mod live;
mod lookup;
mod summary;
mod tail;

pub use folder::{Folder, Lock};
pub use journal::{Decision, Entry, Journal, Ruling, StoredGame, Withdrawal, stamp_after};
pub use ledger::Ledger;
pub use summary::Summary;
