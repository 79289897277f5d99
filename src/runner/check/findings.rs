//! The result of `check` for one entrant. Scripts read its JSON form, so that must stay stable.

use serde::Serialize;

use crate::model::{FaultRecord, HandIn, Reason};

/// All that `check` found out about one entrant: its status, what is wrong, and what its games
/// measured.
#[derive(Default, Serialize)]
pub struct Checkup {
    pub name: String,
    /// False only if the entrant is broken.
    pub ok: bool,
    pub status: CheckStatus,
    /// The command that starts the entrant's bot. Null if it has none.
    pub program: Option<String>,
    pub hand_in: Option<HandIn>,
    #[serde(skip)]
    pub identifiers: Vec<(String, String)>,
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
    pub games: usize,
    /// The kinds of play that the games went through.
    pub covered: Vec<String>,
    /// This and the next two are the highest values in any game.
    pub init_ms: f64,
    pub time_ms: f64,
    pub peak_memory_bytes: u64,
    /// The games against SimplePlayer, apart from those in which the entrant's clock ran out.
    pub games_against_simple: usize,
    pub points_against_simple: f64,
    /// Null if the submission has no such test, or the machine cannot run it.
    pub minimax_test: Option<bool>,
    /// The end of the build log or the stderr that goes with the first problem.
    pub evidence: String,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckStatus {
    Ok,
    /// The bot was too slow to finish a game in the time given.
    Unproven,
    #[default]
    Broken,
}

/// Words a forfeit in a test game, with advice on how to avoid it.
pub(super) fn explain_forfeit(
    fault: &FaultRecord,
    timed: bool,
    has_moved: bool,
    is_class: bool,
) -> String {
    let is_timed = timed || fault.reason == Reason::Resigned;
    let when =
        if is_timed { "" } else { "in an untimed game, where the time left is given as -1, " };
    let never_began = fault.reason == Reason::Timeout && !has_moved;
    // A class prints no reply, so nothing that it prints can spoil one.
    let is_wrong_value = is_class && fault.reason == Reason::IllegalMove;
    let fix = if never_began || is_wrong_value { "" } else { fix_for(fault.reason) };
    format!("{when}{}{fix}", fault.detail)
}

/// Gives advice for the faults whose own sentence has none.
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
