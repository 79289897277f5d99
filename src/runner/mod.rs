//! Carries out the commands that build and play.
//!
//! The files here are what those commands share: settings, the [`Setup`] of sandboxes, and signals.
//! `tournament.rs` is the place to start reading. It goes through `enrol/` to decide who plays, and
//! then through `play/` or `cluster/`, which both ask `order/` what to play next.
//!
//! Nothing here prints. Notes, warnings and each [`Event`] go to a [`Reporter`], so that the caller
//! decides how they are shown.

mod capacity;
pub mod check;
pub mod cluster;
pub mod compare;
pub mod decisions;
pub mod enrol;
mod event;
pub mod ladder;
mod openings;
mod order;
pub mod play;
mod settings;
mod setup;
pub mod signals;
mod time_budget;
pub mod tournament;

pub use event::{Event, Reporter};
pub use openings::OpeningChoice;
pub use settings::{GameChoices, GameSettings, TournamentChoices, secret_seed};
pub use setup::Setup;
pub use time_budget::TimeBudget;
