//! The results folder. `docs/results.md` describes its format.

mod folder;
mod journal;
mod ledger;
pub mod live;

pub use folder::{Folder, Lock};
pub use journal::{Decision, Entry, Journal, Ruling, StoredGame, Withdrawal};
pub use ledger::{Ledger, Summary};
