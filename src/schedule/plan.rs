//! What a schedule is given, and what it gives back.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::by_fixture::{ByFixture, Results};
use super::fixture::{Fixture, Match, Score};

/// The entrants and their results so far.
pub struct Field<'a> {
    /// The entrants' names, in the order of seeding.
    pub names: Vec<&'a str>,
    pub games_per_pair: u32,
    pub results: &'a Results,
    pub pairing_scores: PairingScores,
    /// The entrants whose withdrawal changes who meets whom.
    pub withdrawn: BTreeSet<usize>,
    pub rules: PairingRules,
    pub rubric_matches: RubricMatches,
}

/// Every score that a game has had, oldest first, if a ruling on it left later rounds as they were
/// paired. Each score comes with the last round that is paired without it.
pub type PairingScores = BTreeMap<Fixture, Vec<(u32, Score)>>;

/// The matches that a rubric asks of every student.
#[derive(Default)]
pub struct RubricMatches {
    /// The entrants that are not students.
    pub staff: Vec<usize>,
    pub each: Vec<RubricMatch>,
}

pub struct RubricMatch {
    pub opponent: usize,
    pub games: u32,
    pub needs: Needs,
}

/// What a match's mark depends on.
#[derive(PartialEq)]
pub enum Needs {
    NoForfeit,
    /// The mark goes up at each of these totals.
    HalfPoints(Vec<u32>),
}

/// A tournament keeps the rules that it began with, since other rules would ask for other games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PairingRules {
    /// The first by name moves first, and group mates are kept apart for one round.
    #[default]
    Plain,
    /// First moves are shared out, and group mates meet as late as they can.
    Balanced {
        /// How many entrants there were before any joined late.
        founders: usize,
    },
}

impl PairingRules {
    pub fn is_plain(&self) -> bool {
        *self == PairingRules::Plain
    }
}

/// Every match that is known so far. A later round is added once those before it are over.
#[derive(Default)]
pub struct Plan {
    pub matches: Vec<Match>,
    /// Games in the rounds that cannot be paired yet.
    pub later_games: u64,
    /// The matches that may yet get longer, each with the most games that it can come to.
    pub open_matches: Vec<(Match, u32)>,
    /// The entrant that sat out each Swiss round. A bye counts as winning the round's games.
    pub byes: Vec<usize>,
    pub groups: Vec<Vec<usize>>,
    pub bracket: Vec<Vec<Tie>>,
    pub sprt: Option<SprtState>,
}

/// One meeting in a knockout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tie {
    /// `None` for a bye in the first round, and for a place that is still open in later ones.
    pub entrants: [Option<usize>; 2],
    pub points: [f64; 2],
    pub winner: Option<usize>,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct SprtState {
    /// The two differences in Elo that are tested against each other. The settings publish them.
    #[serde(skip)]
    pub hypotheses: [f64; 2],
    /// The log-likelihood ratio. The test ends when it passes `bound` or its negative.
    pub llr: f64,
    pub bound: f64,
    pub answer: Option<SprtAnswer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SprtAnswer {
    Better,
    NotBetter,
    /// The games ran out first.
    Unclear,
    /// The bots keep playing the same games.
    Repeating,
}

impl Field<'_> {
    pub fn everyone(&self) -> Vec<usize> {
        (0..self.names.len()).collect()
    }

    /// The entrants that are not withdrawn.
    pub fn remaining(&self) -> Vec<usize> {
        (0..self.names.len()).filter(|entrant| !self.withdrawn.contains(entrant)).collect()
    }

    /// Makes a match. The pair is sorted by name, so no game depends on the order of the arguments.
    pub fn pairing(&self, round: u32, mut pair: [usize; 2]) -> Match {
        pair.sort_by_key(|&entrant| self.names[entrant]);
        Match { round, pair, games: self.games_per_pair }
    }

    /// The score of a finished game as it stood when `round` was paired.
    pub fn score_before(&self, round: u32, fixture: Fixture) -> &Score {
        let mut scores = self.pairing_scores.get(&fixture).into_iter().flatten();
        let known = scores.rfind(|(paired_rounds, _)| *paired_rounds < round);
        known.map_or(&self.results[&fixture], |(_, score)| score)
    }

    pub fn shares_first_moves(&self) -> bool {
        !self.rules.is_plain() && !self.games_per_pair.is_multiple_of(2)
    }

    pub fn are_over(&self, matches: &[Match]) -> bool {
        matches.iter().all(|one| one.played(self.results).count() == one.games as usize)
    }
}

impl Plan {
    pub fn games(&self) -> u64 {
        self.matches.iter().map(|one| u64::from(one.games)).sum::<u64>() + self.later_games
    }

    /// Whether a sequential test has its answer, so that no more games will be asked for.
    pub fn has_ended_early(&self) -> bool {
        self.sprt.is_some_and(|test| test.answer.is_some())
    }

    /// The games that are known. Later rounds only add to the end of this order.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        self.matches.iter().copied().flat_map(Match::fixtures)
    }

    /// The finished games that count.
    pub fn played<'a, T>(
        &self,
        results: &'a ByFixture<T>,
    ) -> impl Iterator<Item = (Fixture, &'a T)> {
        self.matches.iter().flat_map(|one| one.played(results))
    }
}
