//! Adds up games, and puts entrants in order.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::by_fixture::Results;
use super::fixture::{Fixture, Match, Score};

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub half_points: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub score_diff: i64,
}

impl Tally {
    /// A tally for each of `entrants`.
    pub fn of<'a>(
        entrants: usize,
        games: impl Iterator<Item = (Fixture, &'a Score)>,
    ) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); entrants];
        for (fixture, score) in games {
            for (seat, entrant) in fixture.seats().into_iter().enumerate() {
                tallies[entrant].add(score, seat);
            }
        }
        tallies
    }

    /// The tallies of one match, in the order of its pair.
    pub fn of_match(one: Match, results: &Results) -> [Tally; 2] {
        let mut tallies = [Tally::default(); 2];
        for (fixture, score) in one.played(results) {
            for (seat, entrant) in fixture.seats().into_iter().enumerate() {
                tallies[usize::from(entrant == one.pair[1])].add(score, seat);
            }
        }
        tallies
    }

    fn add(&mut self, score: &Score, seat: usize) {
        self.half_points += u64::from(score.half_points[seat]);
        match score.half_points[seat] {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
        self.forfeits += u64::from(score.forfeited[seat]);
        self.score_diff += i64::from(if seat == 0 { score.margin } else { -score.margin });
    }

    pub fn played(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.half_points as f64 / 2.0
    }
}

/// Orders `entrants` by `stage` reached, points, points among the tied, and score difference.
/// Returns each entrant with its rank. Entrants that are still level share a rank and keep their
/// order.
pub fn rank<'a>(
    entrants: &[usize],
    tallies: &[Tally],
    stage: impl Fn(usize) -> i64,
    games: impl Iterator<Item = (Fixture, &'a Score)>,
) -> Vec<(usize, usize)> {
    let level = |entrant: usize| (stage(entrant), tallies[entrant].half_points);
    let mut among_tied = HashMap::<usize, u64>::new();
    for (fixture, score) in
        games.filter(|(fixture, _)| level(fixture.pair[0]) == level(fixture.pair[1]))
    {
        for (entrant, half_points) in fixture.seats().into_iter().zip(score.half_points) {
            *among_tied.entry(entrant).or_default() += u64::from(half_points);
        }
    }
    let key = |entrant: usize| {
        Reverse((
            level(entrant),
            among_tied.get(&entrant).copied().unwrap_or(0),
            tallies[entrant].score_diff,
        ))
    };
    let mut order = entrants.to_vec();
    order.sort_by_key(|&entrant| key(entrant));
    let rank_of = |entrant| order.partition_point(|&other| key(other) < key(entrant)) + 1;
    order.iter().map(|&entrant| (entrant, rank_of(entrant))).collect()
}
