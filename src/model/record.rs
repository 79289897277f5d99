//! A finished game as plain data. Its JSON form is a promise to outside scripts.

use bots::game::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::CustomSettings;
use super::spec::{Limits, Rules};

/// The version of game records and standings. Adding a field does not change it.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GameRecord {
    pub format: u32,
    pub id: String,
    pub game: String,
    /// In the order of the seats: the first player moves first.
    pub players: [PlayerRecord; 2],
    pub moves: Vec<MoveRecord>,
    pub result: Verdict,
    /// How many of the moves were forced.
    pub opening_plies: usize,
    pub seed: u64,
    pub rules: Rules,
    pub limits: Limits,
    /// The protections that were off or missing in this game.
    pub not_enforced: Vec<String>,
    pub host: String,
    /// Milliseconds since 1970.
    pub finished_at_ms: u64,
    /// Present when `result` was set by the staff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Overruled>,
    /// Present in a course's own game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<CustomRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CourseRecord")]
pub struct CustomRecord {
    #[serde(flatten)]
    pub game: CustomSettings,
    /// Before the first move.
    pub start: Snapshot,
}

/// What anyone may see of a position in a course's own game. It is stored, so that a replay needs no rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    /// A character for each cell: `x` and `o` are the seats' pieces, and `.` is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub caption: String,
    pub scores: [i32; 2],
    /// The seat that is asked next, as 0 or 1. Null once the game is over.
    pub to_move: Option<usize>,
}

/// A game up to some move, which is all that is needed to draw it.
#[derive(Clone, Copy)]
pub struct GameSoFar<'a> {
    pub rules: &'a Rules,
    /// Only a course's own game has one.
    pub start: Option<&'a Snapshot>,
    pub moves: &'a [MoveRecord],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct PlayerRecord {
    pub name: String,
    pub seat: String,
    pub score: i32,
    /// What its moves were charged.
    pub time_ms: f64,
    /// The processor time of all its processes during its moves. Null if it was not measured.
    #[serde(default)]
    pub cpu_ms: Option<f64>,
    /// The time during its moves for which others kept it off its core, which was not charged.
    /// Null where that cannot be known.
    #[serde(default)]
    pub starved_ms: Option<f64>,
    pub init_ms: f64,
    pub peak_memory_bytes: u64,
    /// Identifies the program that played: its SHA-256, and its commit if it has one.
    pub build: String,
    /// Whether it sizes itself by `ulimit -v`, and so played with its address space limited.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub address_space_limited: bool,
    /// Whether it forfeited because the staff had withdrawn it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withdrawn: bool,
    /// Why this player forfeited, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultRecord>,
    /// The faults that the game's rules excused, by making a move in its place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<FaultRecord>,
    /// The end of its stderr, if it crashed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr_tail: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FaultRecord {
    pub reason: Reason,
    pub detail: String,
    /// The same without any text from the bot, the host or the staff. Older records lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_detail: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MoveRecord {
    #[serde(rename = "move")]
    pub notation: String,
    pub ms: f64,
    /// In a course's own game: who made it, as 0 or 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    /// In a course's own game: the whole move, where `move` is only what the opponent may know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub private: Option<String>,
    /// In a course's own game: the position after it. The first of two moves made at once has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Box<Snapshot>>,
}

impl MoveRecord {
    pub fn of(notation: impl ToString) -> MoveRecord {
        MoveRecord { notation: notation.to_string(), ..MoveRecord::default() }
    }

    /// The moves of an opening.
    pub fn forced(notations: &[String]) -> Vec<MoveRecord> {
        notations.iter().map(MoveRecord::of).collect()
    }
}

impl<'a> GameSoFar<'a> {
    /// For moves that come without snapshots.
    pub fn new(rules: &'a Rules, moves: &'a [MoveRecord]) -> Self {
        GameSoFar { rules, start: None, moves }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub kind: Ending,
    /// The name of the winner's seat.
    pub winner: Option<String>,
    pub reason: Option<Reason>,
    pub detail: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Overruled {
    pub reason: String,
    /// What the referee had decided.
    pub replaced: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Finished,
    Forfeit,
    DoubleForfeit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    LaunchFailed,
    InitTimeout,
    Timeout,
    Crash,
    Memory,
    Processes,
    IllegalMove,
    BadReply,
    Resigned,
}

impl Reason {
    pub fn in_words(self) -> &'static str {
        match self {
            Reason::LaunchFailed => "could not start",
            Reason::InitTimeout => "never got ready",
            Reason::Timeout => "ran out of time",
            Reason::Crash => "crashed",
            Reason::Memory => "used too much memory",
            Reason::Processes => "started too many processes",
            Reason::IllegalMove => "played an illegal move",
            Reason::BadReply => "sent a bad reply",
            Reason::Resigned => "resigned",
        }
    }
}

impl GameRecord {
    pub fn winner(&self) -> Option<Seat> {
        let winner = self.result.winner.as_ref()?;
        Seat::BOTH.into_iter().find(|&seat| self.players[seat].seat == *winner)
    }

    /// Whether others took enough of a bot's core to make it search noticeably less.
    pub fn is_starved(&self) -> bool {
        const NOTICEABLE_MS: f64 = 100.0;
        self.players.iter().any(|player| {
            player
                .starved_ms
                .is_some_and(|starved| starved >= NOTICEABLE_MS.max(player.time_ms / 10.0))
        })
    }

    pub fn so_far(&self) -> GameSoFar<'_> {
        let start = self.course.as_ref().map(|course| &course.start);
        GameSoFar { rules: &self.rules, start, moves: &self.moves }
    }

    pub fn notations(&self) -> Vec<String> {
        self.moves.iter().map(|played| played.notation.clone()).collect()
    }
}

/// Milliseconds since 1970.
pub fn now_ms() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
