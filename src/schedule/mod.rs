//! Decides who plays whom. It does no I/O, and knows entrants by their index in the tournament.
//!
//! A schedule is a pure function of the finished games. So resuming, late entrants, reruns and
//! rounds are all handled alike: plan again, and play what is missing.

mod by_fixture;
mod first_moves;
mod fixture;
mod gauntlet;
mod group_mates;
mod groups;
mod kinds;
mod knockout;
mod plan;
mod round_robin;
mod sprt;
mod swiss;
mod system;
mod tally;
#[cfg(test)]
mod tests;
mod trials;

pub use by_fixture::{ByFixture, Results};
pub use fixture::{Fixture, Match, Score};
pub use kinds::{Schedule, ScheduleChoices};
pub use plan::{Field, Needs, PairingRules, Plan, SprtAnswer, SprtState, Tie, Trial, Trials};
pub use sprt::Sprt;
pub use tally::{Tally, rank};
