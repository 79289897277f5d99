//! Finds teams whose work may not be their own. It changes no grade, and compares no source code: a
//! similarity checker does that on what `sources.rs` exports.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use bots::game::Seat;
use rustc_hash::FxHashSet;

use crate::model::{Entrant, Launch};
use crate::store::{Ledger, Summary};

/// How many of a team's games are compared, which bounds the work for a large class.
const MOST_GAMES: usize = 12;
/// Two bots play alike only if they share this many whole games and agree at this many turns. In a
/// short game they could agree just by playing well.
const FEWEST_GAMES: usize = 2;
const FEWEST_TURNS: usize = 30;

/// The sets of entrants that handed in the same files, by name.
pub fn identical_teams(entrants: &[Entrant]) -> Vec<Vec<String>> {
    let mut by_hash: HashMap<&str, Vec<String>> = HashMap::new();
    for entrant in entrants {
        if let Some(hash) = &entrant.contents_hash {
            by_hash.entry(hash).or_default().push(entrant.name().into());
        }
    }
    let mut sets: Vec<_> = by_hash.into_values().filter(|teams| teams.len() > 1).collect();
    for teams in &mut sets {
        teams.sort();
    }
    sets.sort();
    sets
}

/// Some of one entrant's games that were played to their end, each with its seat.
struct Sample<'a> {
    position: usize,
    games: Vec<(usize, &'a Summary)>,
}

impl Sample<'_> {
    fn game_hashes(&self) -> FxHashSet<(usize, u64)> {
        self.games.iter().map(|(seat, game)| (*seat, game.score.moves_hash)).collect()
    }

    /// The move that the entrant chose after each sequence of moves, by the hash of that sequence.
    fn choices(&self, ledger: &Ledger) -> Result<HashMap<u64, String>> {
        let mut choices = HashMap::new();
        for &(seat, game) in &self.games {
            let record = ledger.load(game)?.record;
            let has_dice = record.course.as_ref().is_some_and(|course| course.game.chance);
            let mut so_far = DefaultHasher::new();
            (seat, has_dice.then_some(record.seed)).hash(&mut so_far);
            let movers = ledger.game().movers(record.so_far())?;
            for (number, (played, mover)) in record.moves.iter().zip(movers).enumerate() {
                let whole = played.private.as_ref().unwrap_or(&played.notation);
                if number >= record.opening_plies && mover as usize == seat {
                    choices.insert(so_far.finish(), whole.clone());
                }
                whole.hash(&mut so_far);
            }
        }
        Ok(choices)
    }
}

/// Samples every entrant's games against the same few opponents, so that the samples can be
/// compared. Staff bots are preferred, since every team meets those.
fn samples<'a>(ledger: &'a Ledger, students: &[usize]) -> Vec<Sample<'a>> {
    let students: FxHashSet<_> = students.iter().collect();
    let sample = |(position, mut games): (usize, Vec<&'a Summary>)| {
        games.retain(|game| game.score.forfeited == [false; 2]);
        let seat = |game: &Summary| game.fixture.seat_of(position);
        let order = |game: &&Summary| {
            let opponent = game.fixture.seats()[1 - seat(game)];
            (game.fixture.number / 2, students.contains(&opponent), opponent)
        };
        if games.len() > MOST_GAMES {
            games.select_nth_unstable_by_key(MOST_GAMES, order);
            games.truncate(MOST_GAMES);
        }
        Sample { position, games: games.into_iter().map(|game| (seat(game), game)).collect() }
    };
    ledger.counted_by_team().into_iter().enumerate().map(sample).collect()
}

/// Who plays like whom, by position.
#[derive(Default)]
pub struct Likenesses {
    /// Sets of entrants that made the same move wherever their games were the same. Each set has a
    /// team of students, and may also have a staff bot.
    pub alike: Vec<Vec<usize>>,
    /// For each built-in player, the teams whose every move that player could have chosen.
    pub like_builtin: BTreeMap<String, Vec<usize>>,
}

pub fn likenesses(ledger: &Ledger, students: &[usize]) -> Result<Likenesses> {
    let (mut found, mut rest) = (Likenesses::default(), Vec::new());
    for sample in samples(ledger, students) {
        let is_student = students.contains(&sample.position);
        let launch = &ledger.tournament().entrants[sample.position].contestant.launch;
        if is_student && matches!(launch, Launch::Builtin(_)) {
            continue;
        }
        if is_student && let Some(name) = builtin_like(&sample, ledger)? {
            found.like_builtin.entry(name.into()).or_default().push(sample.position);
        } else {
            rest.push(sample);
        }
    }
    // Only the games of teams that share whole games are read, and few do.
    let game_hashes: Vec<_> = rest.iter().map(Sample::game_hashes).collect();
    let mut choices = HashMap::new();
    let mut sets: Vec<Vec<usize>> = Vec::new();
    'teams: for at in 0..rest.len() {
        for set in &mut sets {
            let first = set[0];
            if game_hashes[first].intersection(&game_hashes[at]).count() < FEWEST_GAMES {
                continue;
            }
            for one in [first, at] {
                if let Entry::Vacant(unread) = choices.entry(one) {
                    unread.insert(rest[one].choices(ledger)?);
                }
            }
            if agree(&choices[&first], &choices[&at]) {
                set.push(at);
                continue 'teams;
            }
        }
        sets.push(vec![at]);
    }
    let positions = |set: Vec<usize>| set.into_iter().map(|at| rest[at].position).collect();
    let is_news = |set: &Vec<usize>| set.len() > 1 && set.iter().any(|one| students.contains(one));
    found.alike = sets.into_iter().map(positions).filter(is_news).collect();
    Ok(found)
}

fn agree(one: &HashMap<u64, String>, other: &HashMap<u64, String>) -> bool {
    let both = one.iter().filter_map(|(so_far, own)| Some(own == other.get(so_far)?));
    both.clone().count() >= FEWEST_TURNS && both.clone().all(|is_same| is_same)
}

/// A built-in player that could have chosen all of a team's moves.
fn builtin_like(sample: &Sample, ledger: &Ledger) -> Result<Option<&'static str>> {
    let Some(lookalikes) = ledger.game().builtins().lookalikes() else { return Ok(None) };
    let mut possible: Option<Vec<&str>> = None;
    for &(seat, game) in sample.games.iter().take(2 * FEWEST_GAMES) {
        let record = ledger.load(game)?.record;
        let mut names = lookalikes(&record.notations(), Seat::BOTH[seat], record.opening_plies);
        names.retain(|name| possible.as_ref().is_none_or(|possible| possible.contains(name)));
        if possible.insert(names).is_empty() {
            break;
        }
    }
    Ok(possible
        .filter(|_| sample.games.len() >= FEWEST_GAMES)
        .and_then(|names| names.first().copied()))
}
