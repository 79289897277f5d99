//! The requests that the runner turns down. `report/refusals.rs` words each, with the way out.

use std::path::PathBuf;

use crate::model::settings::Settings;
use crate::model::units::Bytes;

#[derive(Debug)]
pub enum Refusal {
    /// A person or a hand-started client, who can play only single games.
    AttendedInTournament(&'static str),
    AttendedInCheck(&'static str),
    UntimedCheck,
    IncrementWithoutClock,
    NoEntrants(PathBuf),
    OneEntrant(String),
    TooManyEntrants,
    CannotJoin(Vec<String>),
    NothingToRerun(PathBuf),
    /// A game cannot be rerun, because this team of it is withdrawn.
    RerunOfWithdrawn(String),
    /// This game is on record, but the schedule no longer asks for it.
    NotScheduled(String),
    /// This team or game has no rerun in force.
    NoRerunToUndo(String),
    /// This team was rerun by a version that kept no record of the build that it replaced.
    EarlierBuildUnknown(String),
    NoSuchTeamOrGame {
        typed: String,
        names: Vec<String>,
    },
    /// Another process planned this folder while we read the entrants.
    ChangedMeanwhile(PathBuf),
    OtherSettings {
        stored: Box<Settings>,
        chosen: Box<Settings>,
    },
    /// A schedule's parameter was given for a schedule that lacks it.
    ForeignParameter(&'static str),

    BadOpening {
        typed: String,
        cause: String,
    },
    NoBuiltInOpenings(String),
    OpeningNotAccepted {
        name: String,
        how_to_opt_in: &'static str,
    },
    OpeningsNotAccepted {
        names: Vec<String>,
        how_to_opt_in: &'static str,
    },

    TooFewCores {
        wanted: usize,
        available: usize,
    },
    UlimitOnMemory {
        allowed: Bytes,
        due: Bytes,
    },
    UlimitOnTime {
        seconds: u64,
    },

    MissingTool(String),
    NotGnuParallel,
    NoHosts,
    /// `place` is the file and the line, unless the hosts were typed.
    BadHost {
        host: String,
        place: Option<(String, usize)>,
    },
    SlurmRefusedJob(String),

    /// `suggest` says whether the game has the usual benchmark.
    NoBenchmark {
        results: PathBuf,
        suggest: bool,
    },
    BenchmarkWithdrawn(String),
}

impl Refusal {
    /// Whether the host is the cause, rather than what the user asked for.
    pub fn is_hosts_fault(&self) -> bool {
        matches!(self, Refusal::UlimitOnMemory { .. } | Refusal::UlimitOnTime { .. })
    }
}

impl std::error::Error for Refusal {}
