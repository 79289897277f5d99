//! The standings as plain data. Their JSON form is a promise to scripts.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::crosstable::{Crosstable, Meeting};
use crate::model::settings::Settings;
use crate::schedule::SprtState;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Standings {
    pub format: u32,
    pub game: String,
    pub complete: bool,
    pub games_played: u64,
    pub games_scheduled: u64,
    pub standings: Vec<Row>,
    /// For each entrant, how it did against each one that it has met.
    #[schemars(with = "BTreeMap<String, BTreeMap<String, Meeting>>")]
    pub crosstable: Crosstable,
    /// The members of each group, best first.
    pub groups: Vec<Vec<String>>,
    /// The rounds of a knockout.
    pub bracket: Vec<Vec<BracketTie>>,
    /// Who won the knockout, once its final is over. If the final's winner is withdrawn, this is
    /// the entrant that ranks first instead, or null if that rank is shared.
    pub champion: Option<String>,
    pub sprt: Option<SprtState>,
    /// Games that were move for move the same as another. Ratings count them once.
    pub repeated_games: u64,
    /// Games that a rerun has replaced. They stay on record.
    pub replaced_games: u64,
    /// Games in which other programs took much of a bot's core. Nobody was charged for that.
    pub starved_games: u64,
    pub rulings: Vec<RulingNote>,
    /// Every rerun of a single game, in the order in which they were asked for.
    pub game_reruns: Vec<GameRerunNote>,
    /// The protections that were off or missing in at least one game.
    pub not_enforced: Vec<String>,
    pub settings: Settings,
    /// Present in a ladder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<RoundNote>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RoundNote {
    pub number: u32,
    /// Milliseconds since 1970.
    pub began_at_ms: u64,
    /// The teams whose newest version could not be fetched or built.
    pub rejected: Vec<RejectedNote>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RejectedNote {
    pub name: String,
    /// Null if nothing could be fetched.
    pub version: Option<u32>,
    pub problem: String,
}

/// A team's part in a ladder.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LadderNote {
    /// Of its hand-ins, counted from 1, the one that plays.
    pub version: u32,
    /// The round in which that began to play.
    pub since_round: u32,
    /// In the round before. Null if the team was not in it.
    pub previous_rank: Option<usize>,
    pub previous_rating: Option<f64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Row {
    pub rank: usize,
    pub name: String,
    pub points: f64,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub score_diff: i64,
    /// On the Elo scale, where the field's mean is 0. Null before its first game.
    pub rating: Option<f64>,
    /// The ends of the 95% interval.
    pub rating_low: Option<f64>,
    pub rating_high: Option<f64>,
    /// Swiss rounds that it sat out. Each is in `points` as a won match.
    pub byes: u64,
    /// Not counting those that were undone.
    pub reruns: u32,
    pub undone_reruns: u32,
    /// Why it could not be built, if it could not.
    pub problem: Option<String>,
    /// Why it was withdrawn, if it was.
    pub withdrawn: Option<String>,
    /// Present in a ladder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<LadderNote>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct BracketTie {
    /// Null for a bye in the first round, and for an open place in later ones.
    pub entrants: [Option<String>; 2],
    pub points: [f64; 2],
    pub winner: Option<String>,
    /// Whether each of the entrants is withdrawn.
    pub withdrawn: [bool; 2],
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RulingNote {
    pub game: String,
    pub reason: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct GameRerunNote {
    pub game: String,
    pub reason: String,
    pub undone: bool,
}
