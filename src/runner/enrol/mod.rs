//! Decides who plays: reads the entrants, builds and tries each, and stores the tournament.
//!
//! `contest.rs` says what each command supplies. `enrolment.rs` then lists the changes without
//! touching the disk, and `planning.rs` makes them, with `admission.rs` for each single submission.

pub(super) mod admission;
mod autograder;
pub mod class_settings;
pub(super) mod contest;
pub(super) mod enrolment;
mod host_record;
mod own_pace;
mod plain_tournament;
pub(super) mod planning;
pub(super) mod preflight;
pub(super) mod rehearsal;
pub(super) mod renewal;
mod reruns;

pub use autograder::{Autograder, RubricChoice};
pub use plain_tournament::PlainTournament;
pub use reruns::RerunRequest;
