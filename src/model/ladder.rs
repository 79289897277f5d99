//! What a ladder adds to a tournament. Each round is that tournament with other revisions in it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ladder {
    /// The arguments that each round reads, each with the folder where it was typed.
    pub sources: Vec<(String, PathBuf)>,
    /// Whether a team that has not chosen an alias is given one.
    pub aliases: bool,
    /// Round 1 comes first. Only the last can be unfinished.
    pub rounds: Vec<Round>,
    pub rejected: Vec<Rejected>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// When the round began. Later rulings and withdrawals do not change the earlier rounds.
    pub began_at_ms: u64,
    /// How many single games had been rerun when the round began.
    pub game_reruns: usize,
}

/// A revision that could not be fetched or built, and so did not take the place of the last one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejected {
    pub entrant: Entrant,
    /// The round in which the team handed in something else. `None` while the rejection stands.
    pub until_round: Option<u32>,
}

impl Ladder {
    /// The number of the latest round.
    pub fn round(&self) -> u32 {
        self.rounds.len() as u32
    }

    /// The revisions whose rejection stands in the latest round.
    pub fn rejections(&self) -> impl Iterator<Item = &Entrant> {
        let round = self.round();
        let holds = move |one: &&Rejected| {
            one.entrant.since_round <= round && one.until_round.is_none_or(|until| round < until)
        };
        self.rejected.iter().filter(holds).map(|one| &one.entrant)
    }

    pub fn rejection(&self, name: &str) -> Option<&Entrant> {
        self.rejections().find(|entrant| entrant.name() == name)
    }

    /// Records a rejection, unless the same files are already rejected for the same reason.
    pub fn reject(&mut self, entrant: Entrant) {
        let is_known = |known: &Entrant| {
            known.origin == entrant.origin && known.problem() == entrant.problem()
        };
        if !self.rejection(entrant.name()).is_some_and(is_known) {
            self.end_rejection(entrant.name());
            self.rejected.push(Rejected { entrant, until_round: None });
        }
    }

    pub fn end_rejection(&mut self, name: &str) {
        let round = self.round();
        for one in self.rejected.iter_mut().filter(|one| one.entrant.name() == name) {
            one.until_round.get_or_insert(round);
        }
    }
}
