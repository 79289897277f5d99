//! The standings as plain data. Outside scripts read their JSON, so fields may only be added.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::crosstable::{Crosstable, Meeting};
use super::estimates::RankEstimate;
use crate::model::{Entrant, Settings};
use crate::schedule::SprtState;

/// The table of a tournament, or of one round of a ladder.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Standings {
    pub format: u32,
    pub game: String,
    pub complete: bool,
    pub games_played: u64,
    pub games_scheduled: u64,
    /// A row for each entrant, in the order of `rank`.
    pub standings: Vec<Row>,
    /// Each entrant's results against each opponent that it has met, by their names.
    #[schemars(with = "BTreeMap<String, BTreeMap<String, Meeting>>")]
    pub crosstable: Crosstable,
    /// The names in each group of a group stage, best first.
    pub groups: Vec<Vec<String>>,
    /// The rounds of a knockout.
    pub bracket: Vec<Vec<BracketTie>>,
    /// Who won the knockout, once its final is over. If the final's winner is withdrawn, this is
    /// the entrant that ranks first instead, or null if that rank is shared.
    pub champion: Option<String>,
    pub sprt: Option<SprtState>,
    /// How many games were move for move the same as another. Ratings count such games once.
    pub repeated_games: u64,
    /// How many games a rerun has replaced. They stay on record.
    pub replaced_games: u64,
    /// In how many games other programs took much of a bot's core. No bot was charged for that
    /// time.
    pub starved_games: u64,
    pub rulings: Vec<RulingNote>,
    /// Every rerun of a single game, in the order in which they were asked for.
    pub game_reruns: Vec<GameRerunNote>,
    /// The protections that were off or missing in at least one game.
    pub not_enforced: Vec<String>,
    pub settings: Settings,
    /// The round that these standings are for. Present only in a ladder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<RoundNote>,
}

impl Standings {
    /// Whether readers are shown estimated ranks in place of the ranks by points.
    pub fn has_estimates(&self) -> bool {
        self.standings.iter().any(|row| row.estimate.is_some())
    }

    /// The rows in the order that readers see. That follows the estimates where there are any, and
    /// the rows that have none come last.
    pub fn shown_rows(&self) -> Vec<&Row> {
        let mut rows: Vec<_> = self.standings.iter().collect();
        rows.sort_by_key(|row| row.estimate.map_or(usize::MAX, |estimate| estimate.rank));
        rows
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RoundNote {
    pub number: u32,
    /// When the round began, in milliseconds since 1970.
    pub began_at_ms: u64,
    /// The teams whose newest version could not be fetched, built or started, and does not play.
    pub rejected: Vec<RejectedNote>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RejectedNote {
    pub name: String,
    /// The number of the rejected version. Null if nothing could be fetched.
    pub version: Option<u32>,
    pub problem: String,
    pub failed_step: FailedStep,
}

/// The step at which a team's work failed. Unlike the text of a problem, it is safe to publish.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailedStep {
    Fetch,
    Build,
    Start,
}

impl FailedStep {
    /// The step at which an entrant that cannot play has failed.
    pub(super) fn of(entrant: &Entrant) -> FailedStep {
        match entrant.starts {
            // A start is tried only after a build has succeeded.
            Some(_) => FailedStep::Start,
            None if entrant.is_unfetched() => FailedStep::Fetch,
            None => FailedStep::Build,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            FailedStep::Fetch => "it could not be fetched",
            FailedStep::Build => "it could not be built",
            FailedStep::Start => "it could not be started",
        }
    }
}

/// A team's part in a ladder.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LadderNote {
    /// Which of the team's hand-ins plays, counted from 1.
    pub version: u32,
    /// The first round in which that version played.
    pub since_round: u32,
    /// The team's rank in the round before. Null if the team was not in that round.
    pub previous_rank: Option<usize>,
    pub previous_rating: Option<f64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Row {
    /// The rank by the games so far. In an unfinished round robin the entrants have met different
    /// opponents, so `estimate` is the better guide.
    pub rank: usize,
    /// Present only in an unfinished round robin, for an entrant that has a rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<RankEstimate>,
    pub name: String,
    pub points: f64,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub score_diff: i64,
    /// The entrant's Elo rating, where the mean of all entrants is 0. Null before its first game.
    pub rating: Option<f64>,
    /// The lower end of the rating's 95% interval.
    pub rating_low: Option<f64>,
    /// The upper end of the rating's 95% interval.
    pub rating_high: Option<f64>,
    /// How many Swiss rounds the entrant sat out. Each counts in `points` as a won match.
    pub byes: u64,
    /// How often the entrant was rerun, not counting the reruns that were undone.
    pub reruns: u32,
    pub undone_reruns: u32,
    /// Why the entrant could not be built. Null if it can play.
    pub problem: Option<String>,
    /// Present if the entrant has a `problem`, or if it did not start when it was tried and has
    /// forfeited every game since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_step: Option<FailedStep>,
    /// Why the entrant was withdrawn. Null if it is not withdrawn.
    pub withdrawn: Option<String>,
    /// The team's version and its previous placing. Present only in a ladder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<LadderNote>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct BracketTie {
    /// The two names. Null stands for a bye in the first round, and for an undecided place later.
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
