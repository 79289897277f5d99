//! What `check` found out about one entrant. Its JSON form is a promise to scripts.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::entrants::build::FailedCommand;
use crate::model::hand_in::HandIn;
use crate::model::record::{FaultRecord, Reason};
use crate::model::units::Millis;
use crate::support::text::{count, quote};

#[derive(Default, Serialize)]
pub struct Checkup {
    pub name: String,
    /// False only if it is broken.
    pub ok: bool,
    pub status: Status,
    /// The command that starts it. Null if it has none.
    pub program: Option<String>,
    pub hand_in: Option<HandIn>,
    #[serde(skip)]
    pub identifiers: Vec<(String, String)>,
    pub problems: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub games: usize,
    /// The kinds of play that the games went through.
    pub covered: Vec<String>,
    /// Each is the most in any game.
    pub init_ms: f64,
    pub time_ms: f64,
    pub peak_memory_bytes: u64,
    /// Without those in which its clock ran out.
    pub games_against_simple: usize,
    pub points_against_simple: f64,
    /// Null if the submission has no such test.
    pub minimax_test: Option<bool>,
    /// The end of the build log or the stderr that goes with the first problem.
    pub evidence: String,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    /// It was too slow to finish a game in the time given.
    Unproven,
    #[default]
    Broken,
}

/// A problem or a warning. `report/checkup.rs` words it, and JSON holds those words.
pub enum Finding {
    /// A problem or a warning of its build, as stored with the entrant.
    Build(String),
    Forfeit {
        fault: FaultRecord,
        timed: bool,
        has_moved: bool,
    },
    /// A fault for which the game gave a warning.
    Excused(String),
    NeverMoved,
    /// It stopped answering after this many moves of its own, and did no work meanwhile.
    Stuck {
        moves: usize,
    },
    NeverFinished,
    ClockRanOut(Millis),
    UntimedCutShort(Millis),
    /// No game came to these kinds of play.
    NotCovered(Vec<&'static str>),
    SelfTestDidNotRun {
        test: String,
        cause: FailedCommand,
        fix: String,
    },
    SelfTestWrong {
        test: String,
        last_line: String,
        fix: String,
    },
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Finding::Build(words) => words.clone(),
            Finding::Forfeit { fault, timed, has_moved } => {
                let is_timed = *timed || fault.reason == Reason::Resigned;
                let when = if is_timed { "" } else { "in an untimed game, where the time left is given as -1, " };
                let never_began = fault.reason == Reason::Timeout && !has_moved;
                let fix = if never_began { "" } else { fix_for(fault.reason) };
                format!("{when}{}{fix}", fault.detail)
            }
            Finding::Excused(detail) => format!("{detail} The rules moved in its place."),
            Finding::NeverMoved => {
                "it made no move in any game; end each reply with a line end and flush it, or check with a longer --clock".into()
            }
            Finding::Stuck { moves } => format!(
                "it stopped answering after {} of its own, and did no work while its clock ran out; look for a read, a lock or a sleep that never ends, and flush each reply",
                count(*moves, "move")
            ),
            Finding::NeverFinished => "it finished no game, so it is either slow or in an endless loop; check again with a longer --clock".into(),
            Finding::ClockRanOut(clock) => format!(
                "it ran out of a {clock} clock; a tournament's may be longer, but a bot is safe only if it watches the time that it is told"
            ),
            Finding::UntimedCutShort(clock) => format!("its untimed game was cut short after {clock} of thinking"),
            Finding::NotCovered(kinds) => format!(
                "no game came to {}; check again with another --seed or a longer --clock",
                kinds.join(" or ")
            ),
            Finding::SelfTestDidNotRun { test, cause, fix } => format!("{test} failed: {cause}; {fix}"),
            Finding::SelfTestWrong { test, last_line, fix } => {
                format!("{test} failed: it printed {}; {fix}", quote(last_line))
            }
        })
    }
}

/// For the faults whose own sentence gives no way out.
fn fix_for(reason: Reason) -> &'static str {
    match reason {
        Reason::Crash => {
            " Mend what its stderr or a debugger shows, and hand in every file that it opens."
        }
        Reason::Memory => " Make its tables smaller, and free what each search allocates.",
        Reason::Processes => " Start a fixed number of threads, and wait for those that end.",
        Reason::IllegalMove => {
            " Check that it follows both sides' moves, with any passes, and prints nothing else on stdout."
        }
        Reason::Timeout => " Make it stop searching well before the limit.",
        Reason::LaunchFailed | Reason::InitTimeout | Reason::BadReply | Reason::Resigned => "",
    }
}
