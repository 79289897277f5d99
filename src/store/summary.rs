//! The summary of each game that a ledger keeps in memory, in place of the whole record.

use serde::{Deserialize, Serialize};

use super::journal::{Decision, Line, StoredGame};
use crate::model::{Ending, Play, Reason};
use crate::schedule::{Fixture, Score};
use crate::support::files::stable_hash;

#[derive(Clone, Debug)]
pub struct Summary {
    pub id: String,
    pub fixture: Fixture,
    pub play: Play,
    /// The referee's result, before any ruling.
    pub score: Score,
    /// Each seat's score in the game's own terms, such as discs.
    pub board: [i32; 2],
    pub reason: Option<Reason>,
    pub finished_at_ms: u64,
    pub is_starved: bool,
    /// How long each seat took to start and to move.
    pub took_ms: [u32; 2],
    /// `None` for a withdrawn team's forfeit, which no journal holds.
    pub(super) line: Option<Line>,
}

/// The facts that a ledger takes from a stored game. An index caches them.
#[derive(Serialize, Deserialize)]
pub struct GameFacts<'a> {
    pub id: &'a str,
    pub names: [&'a str; 2],
    pub round: u32,
    pub number: u32,
    revisions: [u32; 2],
    rerun: Option<usize>,
    score: Score,
    board: [i32; 2],
    reason: Option<Reason>,
    finished_at_ms: u64,
    is_starved: bool,
    took_ms: [u32; 2],
    pub not_enforced: Vec<&'a str>,
}

impl<'a> GameFacts<'a> {
    pub fn of(game: &'a StoredGame, forfeit_margin: i32) -> GameFacts<'a> {
        let record = &game.record;
        let players = record.players.each_ref();
        GameFacts {
            id: &record.id,
            names: players.map(|player| player.name.as_str()),
            round: game.round,
            number: game.number,
            revisions: game.play.revisions,
            rerun: game.play.rerun,
            score: score(game, forfeit_margin),
            board: players.map(|player| player.score),
            reason: record.result.reason,
            finished_at_ms: record.finished_at_ms,
            is_starved: record.is_starved(),
            took_ms: players.map(|player| (player.init_ms + player.time_ms) as u32),
            not_enforced: record.not_enforced.iter().map(String::as_str).collect(),
        }
    }
}

impl Summary {
    pub(super) fn of(game: &GameFacts, fixture: Fixture, line: Option<Line>) -> Summary {
        Summary {
            id: game.id.into(),
            fixture,
            play: Play { revisions: game.revisions, rerun: game.rerun },
            score: game.score,
            board: game.board,
            reason: game.reason,
            finished_at_ms: game.finished_at_ms,
            is_starved: game.is_starved,
            took_ms: game.took_ms,
            line,
        }
    }

    /// Whether this is a forfeit that follows from a withdrawal, and would go if that were undone.
    pub fn is_derived(&self) -> bool {
        self.line.is_none()
    }

    /// Whether this copy of a play counts in place of `other`. A played game replaces a derived
    /// forfeit. Two workers may also store the same play, and every reader must then choose the
    /// same copy.
    pub(super) fn precedes(&self, other: &Summary) -> bool {
        other.is_derived()
            || (self.finished_at_ms, &self.line) < (other.finished_at_ms, &other.line)
    }
}

fn score(game: &StoredGame, forfeit_margin: i32) -> Score {
    let record = &game.record;
    let (half_points, sign) = match (record.winner().map(|seat| seat as usize), record.result.kind)
    {
        (Some(0), _) => ([2, 0], 1),
        (Some(_), _) => ([0, 2], -1),
        (None, Ending::Finished) => ([1, 1], 0),
        (None, _) => ([0, 0], 0),
    };
    let own_margin = record.course.as_ref().and_then(|course| course.forfeit_margin);
    let margin = match record.result.kind {
        Ending::Finished => record.players[0].score.saturating_sub(record.players[1].score),
        Ending::Forfeit | Ending::DoubleForfeit => sign * own_margin.unwrap_or(forfeit_margin),
    };
    let moves: Vec<_> = record.moves.iter().map(|played| &*played.notation).collect();
    // The same moves with other cards are another game.
    let deal =
        record.course.as_ref().filter(|course| course.game.chance).map_or(0, |_| record.seed << 8);
    let moves_hash = stable_hash(&moves) ^ deal ^ u64::from(3 * half_points[0] + half_points[1]);
    let forfeited = record.players.each_ref().map(|player| player.fault.is_some());
    Score { half_points, forfeited, margin, moves_hash }
}

/// Applies a ruling. A result that the ruling changes has no margin, since no board bears it out.
pub(super) fn overruled(played: Score, decision: Decision) -> Score {
    let half_points = match decision {
        Decision::FirstWins => [2, 0],
        Decision::SecondWins => [0, 2],
        Decision::Draw => [1, 1],
        Decision::BothLose => [0, 0],
    };
    let forfeited = [decision == Decision::BothLose; 2];
    if half_points == played.half_points {
        played
    } else {
        Score { half_points, forfeited, margin: 0, ..played }
    }
}
