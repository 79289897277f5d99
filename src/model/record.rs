//! A finished game as plain data. Outside scripts read its JSON, so fields may only be added.

use bots::game::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record_layout::Layout;
use super::settings::{CustomSettings, Limits, Rules};

/// The version of game records and standings. Adding a field does not change it.
pub const FORMAT: u32 = 1;

/// One finished game: its players, moves, result and settings.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GameRecord {
    /// The version of this document. Adding a field does not change it.
    pub format: u32,
    pub id: String,
    pub game: String,
    /// The two players. The first in the list moves first.
    pub players: [PlayerRecord; 2],
    pub moves: Vec<MoveRecord>,
    pub result: Verdict,
    /// How many moves at the start of `moves` were a forced opening.
    pub opening_plies: usize,
    pub seed: u64,
    pub rules: Rules,
    pub limits: Limits,
    /// The protections that were off or missing in this game.
    pub not_enforced: Vec<String>,
    pub host: String,
    /// When the game ended, in milliseconds since 1970.
    pub finished_at_ms: u64,
    /// The staff's ruling. Present only if they set `result`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Overruled>,
    /// The version and the first position of a custom game. Absent for a built-in game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<CustomRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CourseRecord")]
pub struct CustomRecord {
    #[serde(flatten)]
    pub game: CustomSettings,
    /// The position before the first move.
    pub start: Snapshot,
    /// What a forfeit of this game counts as in the score difference. Absent if there was none, and
    /// in older records, where a forfeit counts as 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit_margin: Option<i32>,
}

/// The public part of a position in a custom game. It is stored so that a replay needs no rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    /// The board, with a character for each cell: `x` and `o` are the seats' pieces, and `.` is
    /// empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<String>,
    /// How the rows are drawn from here on. Present only where that is first set, or changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Box<Layout>>,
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
    /// The first position. Only a custom game stores it.
    pub start: Option<&'a Snapshot>,
    pub moves: &'a [MoveRecord],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct PlayerRecord {
    pub name: String,
    pub seat: String,
    pub score: i32,
    /// The time that was charged to the player's clock, over all of its moves.
    pub time_ms: f64,
    /// The processor time of all the player's processes during its moves. Null if it was not
    /// measured.
    #[serde(default)]
    pub cpu_ms: Option<f64>,
    /// How long other programs kept the player off its core during its moves. This time was not
    /// charged. Null if it could not be measured.
    #[serde(default)]
    pub starved_ms: Option<f64>,
    /// The time that the player took to get ready, which is not taken from its clock.
    pub init_ms: f64,
    pub peak_memory_bytes: u64,
    /// Identifies the program that played: its SHA-256, and its commit if it has one.
    pub build: String,
    /// Whether the player ran under `ulimit -v`, because it takes memory until an allocation fails.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub address_space_limited: bool,
    /// Whether the player forfeited because the staff had withdrawn it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withdrawn: bool,
    /// Why this player forfeited, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultRecord>,
    /// The faults that did not cost the game, because the rules made a move for the player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<FaultRecord>,
    /// The last lines that the player wrote to stderr. Present only if it crashed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr_tail: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FaultRecord {
    pub reason: Reason,
    pub detail: String,
    /// `detail` without any text from the bot, the host or the staff. Older records lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_detail: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MoveRecord {
    #[serde(rename = "move")]
    pub notation: String,
    pub ms: f64,
    /// The seat that made the move, as 0 or 1. Present only in a custom game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    /// The whole move, if a custom game hides part of it. `move` is then what the opponent may
    /// know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub private: Option<String>,
    /// The position after the move, in a custom game. The first of two simultaneous moves has none.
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
    /// A game that has no stored first position.
    pub fn new(rules: &'a Rules, moves: &'a [MoveRecord]) -> Self {
        GameSoFar { rules, start: None, moves }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub kind: Ending,
    /// The name of the winner's seat. Null for a draw or a double forfeit.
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

    /// Whether other programs took enough of a bot's core to make it search noticeably less.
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
