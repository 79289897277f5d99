//! Does what the commands that build and play ask for.
//!
//! It prints nothing. News goes to a [`Reporter`] as an [`Event`], and a request that cannot be met
//! is a [`Refusal`]; `report/` has the words for both.

mod admission;
pub mod autograde;
mod capacity;
pub mod check;
mod checkup;
mod class_settings;
pub mod cluster;
pub mod decisions;
mod enrolment;
mod event;
mod examiner;
pub mod grading;
mod host_record;
pub mod ladder;
mod local;
mod openings;
mod parallel;
mod planning;
mod preflight;
mod priority;
mod queue;
mod refusal;
mod rehearsal;
mod renewal;
mod reruns;
pub mod rubric;
mod settings;
mod setup;
pub mod signals;
mod silence;
pub mod single_game;
mod slots;
mod standings_writer;
mod throttle;
pub mod tournament;
mod voids;
mod watch;
pub mod worker;

pub use checkup::{Checkup, Finding, Status};
pub use event::{Event, Forecast, Reporter};
pub use openings::OpeningChoice;
pub use queue::Shard;
pub use refusal::Refusal;
pub use reruns::RerunRequest;
pub use settings::{GameChoices, TournamentChoices};
pub use standings_writer::{open_results, open_round};
