//! Decides who plays whom. It does no I/O, and knows entrants by their index in the tournament.
//!
//! A schedule is a pure function of the finished games. So resuming, late entrants, reruns and
//! rounds are all handled alike: plan again, and play what is missing.
//!
//! Start with `kind.rs`, the trait that each schedule implements, and `plan.rs`, its input and
//! output. `round_robin.rs` is the simplest schedule, and `registry.rs` lists them all.

mod by_fixture;
mod by_rubric;
mod choices;
mod first_moves;
mod fixture;
mod gauntlet;
mod group_mates;
mod groups;
mod kind;
mod knockout;
mod plan;
mod registry;
mod round_robin;
mod sprt;
mod swiss;
mod tally;
#[cfg(test)]
mod tests;

pub use by_fixture::{ByFixture, Results};
pub use by_rubric::ByRubric;
pub use choices::ScheduleChoices;
pub use fixture::{Fixture, Match, Score};
pub use plan::{
    Field, Needs, PairingRules, PairingScores, Plan, RubricMatch, RubricMatches, SprtAnswer,
    SprtState, Tie,
};
pub use registry::Schedule;
pub use sprt::Sprt;
pub use tally::{Tally, rank};
