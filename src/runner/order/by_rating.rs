//! Orders a round robin's games so that the ratings rank the teams well wherever play stops.
//!
//! The teams with the fewest games go next, each against an opponent whose rating is close. A
//! game between equals is the one whose result is least known, so it tells the most. Games count
//! from when they are dealt, so a slow team gets as many as a quick one.

use std::collections::{BTreeSet, VecDeque};

use crate::schedule::Fixture;
use crate::standings::Rating;

/// Ratings that differ by less than this, or by less than this share of their margins, count as
/// equal. Always taking the very closest would keep teams that were lucky at first among
/// themselves, and their ratings would then stay too high.
const CLOSE_ELO: f64 = 200.0;
const CLOSE_MARGINS: f64 = 0.6;
/// An opponent that has had one game more than another has to be this much closer in Elo to be
/// chosen.
const ELO_FOR_A_GAME: f64 = 60.0;
/// The same for each game that the pair have had. Two bots that never choose at random tend to
/// repeat a result, so a new opponent tells more.
const ELO_FOR_A_REMATCH: f64 = 250.0;
/// A team whose rating is far from all others has no good pair, and must not fall behind for that.
/// So another team pays this much to go before it, for each game of its lead beyond the first.
const ELO_FOR_A_LEAD: f64 = 300.0;
/// Teams are looked at, from the one with the fewest games, until they have offered this many
/// pairs. A worker has only a few games of each team, so it has to look at many teams.
const PAIRS_COMPARED: usize = 200;
const MANY_GAMES: usize = 20;
/// A team plays on only while it is at most this many helpings ahead of the one with the fewest
/// games.
const HELPINGS_AHEAD: u32 = 3;

/// How many games are dealt together once a pair is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Helping {
    OneGame,
    /// Both sides of one deal of the cards, whose luck then cancels out.
    BothSeats,
    /// Up to [`MANY_GAMES`], after which one of the pair plays on if it can. A slot then keeps most
    /// of its sandboxes, which cost more to make than a quick game does to play.
    ManyGames,
}

#[derive(Clone, Default)]
struct Team {
    elo: f64,
    margin: f64,
    games: u32,
    /// How many more of those games it had in the first seat than in the second.
    first_seats: i32,
    /// How many games it has had against each entrant.
    met: Vec<u32>,
    /// Its opponents in the games that are waiting, each with the pair's index in `waiting`.
    opponents: Vec<(usize, usize)>,
}

/// Gives each of the games that it was made with once. It knows no result that came in after that,
/// so the caller makes a new one from time to time. See [`results_until_stale`].
pub struct ByRating {
    teams: Vec<Team>,
    helping: Helping,
    /// The games of each pair that are not dealt yet, from the first to the last.
    waiting: Vec<Vec<Fixture>>,
    /// The games that wait until `waiting` is empty.
    later: Vec<Fixture>,
    /// The teams that have games in `waiting`, by how many they have had.
    by_games: BTreeSet<(u32, usize)>,
    chosen: VecDeque<Fixture>,
    /// The team that has to be in the next pair.
    plays_on: Option<usize>,
}

/// After how many more results an order should be made anew. Each result moves the ratings less
/// than the one before, and a fit takes longer in a larger class.
pub fn results_until_stale(entrants: usize, results: usize) -> usize {
    (entrants / 8).max(results / 16).max(1)
}

impl ByRating {
    /// `begun` are the games that are played or in play. Those of `waiting` that are graded come
    /// first.
    pub fn new(
        ratings: &[Option<Rating>],
        begun: impl Iterator<Item = Fixture>,
        waiting: &[Fixture],
        is_graded: impl Fn(&Fixture) -> bool,
        helping: Helping,
    ) -> ByRating {
        let team = |rating: &Option<Rating>| Team {
            elo: rating.map_or(0.0, |one| one.elo),
            margin: rating.map_or(f64::INFINITY, |one| one.margin),
            met: vec![0; ratings.len()],
            ..Team::default()
        };
        let (graded, later) = waiting.iter().copied().partition(is_graded);
        let mut order = ByRating {
            teams: ratings.iter().map(team).collect(),
            helping,
            waiting: Vec::new(),
            later,
            by_games: BTreeSet::new(),
            chosen: VecDeque::new(),
            plays_on: None,
        };
        for game in begun {
            order.note_dealt(game);
        }
        order.line_up(graded);
        order
    }

    fn line_up(&mut self, mut games: Vec<Fixture>) {
        games.sort_unstable();
        self.waiting = games.chunk_by(|one, next| one.pair == next.pair).map(Vec::from).collect();
        for (at, games) in self.waiting.iter().enumerate() {
            let [one, other] = games[0].pair;
            self.teams[one].opponents.push((other, at));
            self.teams[other].opponents.push((one, at));
        }
        let teams = self.teams.iter().enumerate().filter(|(_, team)| !team.opponents.is_empty());
        self.by_games = teams.map(|(at, team)| (team.games, at)).collect();
    }

    fn note_dealt(&mut self, game: Fixture) {
        let [first, second] = game.seats();
        for (at, opponent, seat) in [(first, second, 1), (second, first, -1)] {
            let team = &mut self.teams[at];
            team.games += 1;
            team.first_seats += seat;
            team.met[opponent] += 1;
        }
    }

    /// How poor a choice the pair is, in Elo.
    fn cost(&self, at: usize, opponent: usize) -> f64 {
        let (team, other) = (&self.teams[at], &self.teams[opponent]);
        let close_enough = CLOSE_ELO.max(CLOSE_MARGINS * (team.margin + other.margin));
        ((team.elo - other.elo).abs() - close_enough).max(0.0)
            + ELO_FOR_A_GAME * f64::from(team.games + other.games)
            + ELO_FOR_A_REMATCH * f64::from(team.met[opponent])
    }

    /// The best pair for one of the teams that have had the fewest games: that team, its opponent,
    /// and their index in `waiting`.
    fn choose(&self) -> Option<(usize, usize, usize)> {
        let &(fewest, _) = self.by_games.first()?;
        let mut offered = 0;
        let is_needed = |at: &usize| {
            let is_needed = offered < PAIRS_COMPARED;
            offered += self.teams[*at].opponents.len();
            is_needed
        };
        let teams: Vec<_> = match self.plays_on {
            Some(team) => vec![team],
            None => self.by_games.iter().map(|&(_, at)| at).take_while(is_needed).collect(),
        };
        let pairs = teams.into_iter().flat_map(|at| {
            self.teams[at].opponents.iter().map(move |&(opponent, pair)| (at, opponent, pair))
        });
        // Ties are broken by a hash, or every worker would begin with the same few teams.
        pairs.min_by_key(|&(at, opponent, _)| {
            let lead = self.teams[at].games.saturating_sub(fewest + 1);
            let cost = self.cost(at, opponent) + ELO_FOR_A_LEAD * f64::from(lead);
            let lot = (at * self.teams.len() + opponent) as u32;
            (cost as u64, lot.wrapping_mul(0x9e37_79b9))
        })
    }

    fn deal(&mut self, team: usize, opponent: usize, pair: usize) {
        let games = &mut self.waiting[pair];
        let taken = match self.helping {
            Helping::OneGame => {
                // The first seat goes to the team that has had it less.
                let lead = |at: &usize| self.teams[games[*at].seats()[0]].first_seats;
                let at = (0..games.len().min(2)).min_by_key(lead).unwrap_or(0);
                at..at + 1
            }
            Helping::BothSeats => {
                0..games.partition_point(|game| game.number / 2 == games[0].number / 2)
            }
            Helping::ManyGames => 0..games.len().min(MANY_GAMES),
        };
        self.chosen.extend(games.drain(taken));
        for at in [team, opponent] {
            self.by_games.remove(&(self.teams[at].games, at));
        }
        for at in 0..self.chosen.len() {
            self.note_dealt(self.chosen[at]);
        }
        for at in [team, opponent] {
            let team = &mut self.teams[at];
            if self.waiting[pair].is_empty() {
                team.opponents.retain(|&(_, other)| other != pair);
            }
            if !team.opponents.is_empty() {
                self.by_games.insert((team.games, at));
            }
        }
        let fewest = self.by_games.first().map_or(0, |&(games, _)| games);
        let Team { games, opponents, .. } = &self.teams[opponent];
        let is_level = *games <= fewest + HELPINGS_AHEAD * self.chosen.len() as u32;
        let plays_on = self.helping == Helping::ManyGames && is_level && !opponents.is_empty();
        self.plays_on = plays_on.then_some(opponent);
    }
}

impl Iterator for ByRating {
    type Item = Fixture;

    fn next(&mut self) -> Option<Fixture> {
        if self.chosen.is_empty() {
            if self.by_games.is_empty() {
                let later = std::mem::take(&mut self.later);
                self.line_up(later);
            }
            let (team, opponent, pair) = self.choose()?;
            self.deal(team, opponent, pair);
        }
        self.chosen.pop_front()
    }
}
