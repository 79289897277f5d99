//! Each team's rank and rating in every round of a ladder.

use std::collections::BTreeMap;

use serde::Serialize;

use super::document::Row;
use super::estimates::RankEstimate;
use super::table::{ranking, ranks};
use crate::store::Ledger;

#[derive(Default, Serialize)]
pub struct History {
    pub rounds: Vec<RoundResult>,
}

#[derive(Serialize)]
pub struct RoundResult {
    pub round: u32,
    /// Milliseconds since 1970.
    pub began_at_ms: u64,
    /// The teams, best first.
    pub standings: Vec<Placing>,
}

#[derive(Serialize)]
pub struct Placing {
    pub name: String,
    pub rank: usize,
    /// Present only for an unfinished round robin, where readers are shown it in place of `rank`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<RankEstimate>,
    pub points: f64,
    pub rating: Option<f64>,
    pub version: u32,
}

/// The round that a ladder's movements are measured from. It is the one before the last new team or
/// version came in, so that a round in which nothing changes does not wipe out the news.
#[derive(Serialize)]
pub struct Baseline {
    pub round: u32,
    /// Each team's rank in that round, by its name.
    pub ranks: BTreeMap<String, usize>,
}

impl Baseline {
    /// `None` unless the ledger is a ladder's, and past its first round.
    pub fn of(ledger: &Ledger) -> Option<Baseline> {
        let last_change = ledger.tournament().entrants.iter().map(|one| one.since_round).max()?;
        let round = last_change.saturating_sub(1).max(1);
        Some(Baseline { round, ranks: ranks(&ledger.past_round(round)?) })
    }
}

impl History {
    /// The history is empty unless the ledger is a ladder's.
    pub fn of(ledger: &Ledger) -> History {
        let mut history = History::default();
        history.update(ledger);
        history
    }

    /// Works out the last known round again, and adds newer ones. Earlier rounds cannot change.
    pub fn update(&mut self, ledger: &Ledger) {
        let rounds = ledger.tournament().ladder.as_ref().map_or(&[][..], |ladder| &ladder.rounds);
        let known = self
            .rounds
            .iter()
            .zip(rounds)
            .take_while(|(old, new)| old.began_at_ms == new.began_at_ms);
        self.rounds.truncate(known.count().saturating_sub(1));
        for (round, begun) in (1..).zip(rounds).skip(self.rounds.len()) {
            let rows = ranking(ledger.past_round(round).as_ref().unwrap_or(ledger));
            let placing = |Row { name, rank, estimate, points, rating, ladder, .. }| Placing {
                name,
                rank,
                estimate,
                points,
                rating,
                version: ladder.map_or(1, |note| note.version),
            };
            let standings = rows.into_iter().map(placing).collect();
            self.rounds.push(RoundResult { round, began_at_ms: begun.began_at_ms, standings });
        }
    }
}
