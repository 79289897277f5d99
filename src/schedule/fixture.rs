//! A game's place in a tournament, and what it came to.

use std::collections::BTreeMap;

use crate::model::spec::GameSpec;
use crate::model::tournament::Tournament;
use crate::support::files::stable_hash;
use crate::support::text::slug;

pub type Results = BTreeMap<Fixture, Score>;

/// The games of one pair in one round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// 0 where there are no rounds.
    pub round: u32,
    pub pair: [usize; 2],
    pub games: u32,
}

/// One game of a match. The pair change seats from each game to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixture {
    pub round: u32,
    pub pair: [usize; 2],
    pub number: u32,
}

/// A game as the standings need it, by seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub half_points: [u8; 2],
    pub forfeited: [bool; 2],
    /// The first seat's lead.
    pub margin: i32,
    /// Equal for games of a pair that went exactly the same way.
    pub moves_hash: u64,
}

impl Match {
    pub fn fixture(self, number: u32) -> Fixture {
        Fixture { round: self.round, pair: self.pair, number }
    }

    pub fn fixtures(self) -> impl Iterator<Item = Fixture> {
        (0..self.games).map(move |number| self.fixture(number))
    }

    pub fn played(self, results: &Results) -> impl Iterator<Item = (&Fixture, &Score)> {
        results.range(self.fixture(0)..self.fixture(self.games))
    }
}

impl Fixture {
    /// The fixture in which these entrants had these seats.
    pub fn seated(round: u32, number: u32, seats: [usize; 2]) -> Fixture {
        Fixture { round, number, pair: Fixture { round, number, pair: seats }.seats() }
    }

    pub fn seats(self) -> [usize; 2] {
        let [one, other] = self.pair;
        if self.number.is_multiple_of(2) { [one, other] } else { [other, one] }
    }

    pub fn spec(self, tournament: &Tournament) -> GameSpec {
        let settings = &tournament.settings;
        let players = self.seats().map(|entrant| tournament.entrants[entrant].contestant.clone());
        // Each opening serves two games running, so the pair play it from both sides.
        let nth = (self.number as usize / 2).checked_rem(settings.openings.len());
        let opening = nth.map_or("", |nth| &settings.openings[nth]);
        let [first, second] = [&players[0].name, &players[1].name];
        let hash = stable_hash(&[
            first,
            second,
            &self.round.to_string(),
            &self.number.to_string(),
            opening,
        ]);
        let id = format!("{}-{}-{:012x}", slug(first), slug(second), hash >> 16);
        GameSpec {
            // Small enough for every JSON reader to keep whole.
            seed: stable_hash(&[&id, &settings.seed.to_string()]) >> 12,
            id,
            rules: settings.rules.clone(),
            limits: settings.limits,
            opening: opening.split_whitespace().map(String::from).collect(),
            players,
        }
    }
}
