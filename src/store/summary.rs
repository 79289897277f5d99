//! What is kept in memory of each game.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::journal::{Decision, StoredGame};
use super::tail::Line;
use crate::model::record::{Ending, Reason};
use crate::model::tournament::Play;
use crate::schedule::{Fixture, Score};

#[derive(Clone, Debug)]
pub struct Summary {
    pub id: String,
    pub fixture: Fixture,
    pub play: Play,
    /// The referee's result, before any ruling.
    pub score: Score,
    pub board: [i32; 2],
    pub reason: Option<Reason>,
    pub finished_at_ms: u64,
    pub is_starved: bool,
    /// `None` for a withdrawn team's forfeit, which no journal holds.
    pub(super) line: Option<Line>,
}

impl Summary {
    pub(super) fn of(
        game: &StoredGame,
        fixture: Fixture,
        line: Option<Line>,
        forfeit_margin: i32,
    ) -> Summary {
        Summary {
            id: game.record.id.clone(),
            fixture,
            play: game.play,
            score: score(game, forfeit_margin),
            board: game.record.players.each_ref().map(|player| player.score),
            reason: game.record.result.reason,
            is_starved: game.record.is_starved(),
            finished_at_ms: game.record.finished_at_ms,
            line,
        }
    }

    /// Whether it is a forfeit that follows from a withdrawal, and would go if that were undone.
    pub fn is_derived(&self) -> bool {
        self.line.is_none()
    }

    /// Which of two copies of one play counts. There are two only if both were stored at once,
    /// and then all that matters is that every reader chooses the same.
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
    let margin = match record.result.kind {
        Ending::Finished => record.players[0].score.saturating_sub(record.players[1].score),
        Ending::Forfeit | Ending::DoubleForfeit => sign * forfeit_margin,
    };
    let mut moves_hash = DefaultHasher::new();
    record.moves.iter().for_each(|played| played.notation.hash(&mut moves_hash));
    half_points.hash(&mut moves_hash);
    let forfeited = record.players.each_ref().map(|player| player.fault.is_some());
    Score { half_points, forfeited, margin, moves_hash: moves_hash.finish() }
}

/// A changed result says nothing of the board, so it has no margin.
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
