//! Plays a round robin between imaginary teams of known strength, to see how well an order of play
//! ranks them. The tests use it, and so does `benches/night.rs`.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::by_rating::{ByRating, Helping, results_until_stale};
use crate::schedule::{Fixture, Match};
use crate::standings::{Encounter, estimate_ranks, fit};

/// One team in this many is slow.
const SLOW_ONE_IN: usize = 5;

/// What kind of class is simulated, and on what machines.
#[derive(Clone, Copy)]
pub struct Model {
    pub teams: usize,
    /// The standard deviation of the teams' strengths, in Elo.
    pub spread: f64,
    /// How many of the teams are graded benchmarks.
    pub benchmarks: usize,
    /// How many times as long as the others a slow team thinks.
    pub slowness: u64,
    /// What the first seat is worth, in Elo.
    pub first_seat: f64,
    /// The chance that a pair's two games share their luck, so that one team tends to win both.
    pub shared_luck: f64,
    /// Each worker has its own share of the games, and sees only the finished games of the others.
    pub workers: usize,
    pub slots_per_worker: usize,
}

impl Model {
    pub const USUAL: Model = Model {
        teams: 83,
        spread: 400.0,
        benchmarks: 0,
        slowness: 10,
        first_seat: 0.0,
        shared_luck: 0.0,
        workers: 1,
        slots_per_worker: 8,
    };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Random,
    /// Graded games and then the longest, as the schedules without an order by rating are played.
    LongestFirst,
    ByRating(Helping),
}

/// How good the estimates were at one moment. A figure for a team is the mean of them all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quality {
    /// How many places an estimated rank is from the true one.
    pub distance: f64,
    /// The share of the ranges that hold the true rank.
    pub coverage: f64,
    /// How many places a range holds.
    pub width: f64,
    /// The games of the team that has the fewest, as a share of the mean of all teams.
    pub fewest_games: f64,
    /// The games of a slow team, as a share of the mean of all teams.
    pub slow_games: f64,
    /// How many places too low a slow team is ranked.
    pub slow_bias: f64,
}

struct Class {
    model: Model,
    strengths: Vec<f64>,
    /// Every game, in the order of the schedule.
    games: Vec<Fixture>,
    seed: u64,
}

/// The games in the order in which they finished, and their results.
#[derive(Default)]
struct Played {
    games: Vec<Fixture>,
    results: Vec<Encounter>,
}

/// One machine's games.
#[derive(Default)]
struct Worker {
    undealt: Vec<Fixture>,
    order: Option<Box<dyn Iterator<Item = Fixture>>>,
    stale_at: usize,
    dealt: HashSet<Fixture>,
    unfinished: Vec<Fixture>,
}

/// The mean quality over `classes` classes, when each of these shares of the games is finished. The
/// games that are in play at that moment count for nothing.
pub fn simulate(model: Model, order: Order, shares: &[f64], classes: u64) -> Vec<Quality> {
    let mut means = vec![Quality::default(); shares.len()];
    for seed in 0..classes {
        let class = Class::new(model, seed);
        let stops = shares.iter().map(|share| (share * class.games.len() as f64) as usize);
        let finished = class.play(order, stops.clone().max().unwrap_or(0));
        for (mean, stop) in means.iter_mut().zip(stops) {
            class.add_quality(&finished.results[..stop], 1.0 / classes as f64, mean);
        }
    }
    means
}

impl Class {
    fn new(model: Model, seed: u64) -> Class {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut normal = || {
            let length = (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt();
            length * (std::f64::consts::TAU * random.random::<f64>()).cos()
        };
        let teams = model.teams;
        let strengths = (0..teams).map(|_| model.spread * normal()).collect();
        let mut pairs: Vec<_> =
            (0..teams).flat_map(|other| (0..other).map(move |one| [one, other])).collect();
        pairs.sort_by_key(|[one, other]| (other - one).min(teams + one - other));
        let matches = pairs.into_iter().map(|pair| Match { round: 0, pair, games: 2 });
        Class { model, strengths, games: matches.flat_map(Match::fixtures).collect(), seed }
    }

    fn is_slow(&self, team: usize) -> bool {
        team % SLOW_ONE_IN == SLOW_ONE_IN - 1
    }

    fn is_graded(&self, game: &Fixture) -> bool {
        game.pair.iter().filter(|&&team| team < self.model.benchmarks).count() == 1
    }

    fn usual_length(&self, game: &Fixture) -> u64 {
        game.pair.iter().map(|&team| if self.is_slow(team) { self.model.slowness } else { 1 }).sum()
    }

    /// A game's length and result. They depend only on the class, so every order meets the same.
    fn outcome(&self, game: Fixture) -> (u64, Encounter) {
        let [one, other] = game.pair;
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream((one * self.model.teams + other) as u64);
        let [sharing, lucks @ ..]: [f64; 3] = random.random();
        let luck = lucks[if sharing < self.model.shared_luck { 0 } else { game.number as usize }];
        let seat = if game.seats()[0] == one { 1.0 } else { -1.0 };
        let lead = self.strengths[one] - self.strengths[other] + seat * self.model.first_seat;
        let won = f64::from(luck < 1.0 / (1.0 + 10f64.powf(-lead / 400.0)));
        let length = self.usual_length(&game) * random.random_range(50..150);
        (length, Encounter { pair: game.pair, points: [won, 1.0 - won] })
    }

    /// The first `count` games to finish, with their results.
    fn play(&self, order: Order, count: usize) -> Played {
        let Model { workers, slots_per_worker, teams, .. } = self.model;
        let mut games = self.games.clone();
        match order {
            Order::Random => games.shuffle(&mut ChaCha8Rng::seed_from_u64(!self.seed)),
            Order::LongestFirst => {
                games.sort_by_key(|game| (!self.is_graded(game), Reverse(self.usual_length(game))))
            }
            Order::ByRating(_) => {}
        }
        let share = |at| games.iter().skip(at).step_by(workers).copied().collect();
        let mut workers: Vec<_> =
            (0..workers).map(|at| Worker { undealt: share(at), ..Worker::default() }).collect();
        let mut played = Played::default();
        let slots = (0..workers.len()).flat_map(|at| vec![at; slots_per_worker]);
        let mut slots: BinaryHeap<_> = slots.map(|at| Reverse((0, at, None))).collect();
        while played.games.len() < count
            && let Some(Reverse((now, at, ended))) = slots.pop()
        {
            let worker = &mut workers[at];
            if let Some(game) = ended {
                worker.unfinished.retain(|other| *other != game);
                played.games.push(game);
                played.results.push(self.outcome(game).1);
            }
            if played.games.len() >= worker.stale_at {
                let results = played.games.len();
                worker.stale_at = match order {
                    Order::ByRating(_) => results + results_until_stale(teams, results),
                    _ => usize::MAX,
                };
                self.reorder(worker, order, &played);
            }
            if let Some(game) = worker.order.as_mut().and_then(Iterator::next) {
                worker.dealt.insert(game);
                worker.unfinished.push(game);
                slots.push(Reverse((now + self.outcome(game).0, at, Some(game))));
            }
        }
        played
    }

    fn reorder(&self, worker: &mut Worker, order: Order, played: &Played) {
        let dealt = std::mem::take(&mut worker.dealt);
        worker.undealt.retain(|game| !dealt.contains(game));
        let waiting = worker.undealt.clone();
        worker.order = Some(match order {
            Order::ByRating(helping) => {
                let ratings = fit(self.model.teams, &played.results);
                let begun = played.games.iter().chain(&worker.unfinished).copied();
                Box::new(ByRating::new(
                    &ratings,
                    begun,
                    &waiting,
                    |game| self.is_graded(game),
                    helping,
                ))
            }
            _ => Box::new(waiting.into_iter()),
        });
    }

    fn add_quality(&self, results: &[Encounter], weight: f64, sum: &mut Quality) {
        let teams = self.model.teams;
        let estimates = estimate_ranks(&fit(teams, results));
        let slow = (0..teams).filter(|&team| self.is_slow(team)).count() as f64;
        let share_of = |team: usize| {
            let games = results.iter().filter(|game| game.pair.contains(&team)).count();
            (games * teams) as f64 / (2 * results.len()) as f64
        };
        sum.fewest_games += weight * (0..teams).map(share_of).fold(1.0, f64::min);
        for (team, estimate) in estimates.into_iter().enumerate() {
            let truth =
                1 + self.strengths.iter().filter(|&&one| one > self.strengths[team]).count();
            // A team with no game yet is guessed to be in the middle, and could be anywhere.
            let [rank, best, worst] =
                estimate.map_or([teams / 2, 1, teams], |one| [one.rank, one.best, one.worst]);
            let each = weight / teams as f64;
            sum.distance += each * rank.abs_diff(truth) as f64;
            sum.coverage += each * f64::from((best..=worst).contains(&truth));
            sum.width += each * (worst + 1 - best) as f64;
            if self.is_slow(team) {
                sum.slow_games += weight / slow * share_of(team);
                sum.slow_bias += weight / slow * (rank as f64 - truth as f64);
            }
        }
    }
}
