//! Chooses the order that suits a folder and the time that is left, and puts games in it.

use std::collections::HashSet;

use super::by_rating::{ByRating, Helping, results_until_stale};
use super::priority::Priorities;
use crate::runner::time_budget::TimeBudget;
use crate::schedule::Fixture;
use crate::standings::rate;
use crate::store::Ledger;

/// Nobody is likely to stop a run that has less than this to go.
const LAST_STRETCH_MS: u64 = 60_000;
/// The longest games have to start this many of their lengths before the end, or some slots would
/// stand idle while they finish.
const LAST_GAMES: u64 = 4;
/// The most games that wait for a slot, so that no slot stands idle while the disk syncs.
pub const BACKLOG: usize = 16;
/// A game that waits was chosen without the latest results, so an order by rating keeps only this
/// much play waiting for each slot.
const BACKLOG_MS: usize = 1000;

/// What a run has to play its games with.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub slots: usize,
    pub budget: Option<TimeBudget>,
}

pub struct Arranged {
    pub games: Box<dyn Iterator<Item = Fixture>>,
    /// After how many more results the rest should be arranged again. `None` if games are so quick
    /// that doing it as often would slow the run.
    pub stale_after: Option<usize>,
    /// How many of the games should be dealt before a slot is free for them.
    pub backlog: usize,
}

/// Puts the `waiting` games in order. Those `in_play` are dealt, but have no result yet.
pub fn arrange(
    ledger: &Ledger,
    mut waiting: Vec<Fixture>,
    in_play: &[Fixture],
    outlook: Outlook,
) -> Arranged {
    let (tournament, priorities) = (ledger.tournament(), Priorities::of(ledger));
    let stale_after = (!priorities.are_games_quick())
        .then(|| results_until_stale(tournament.entrants.len(), ledger.results().len()));
    if let Some(order) = by_rating(ledger, &waiting, in_play, outlook, &priorities) {
        let games_in = |ms| outlook.slots * BACKLOG_MS / (ms as usize).max(1);
        let backlog = priorities.mean_game_ms().map_or(0, games_in).min(BACKLOG);
        return Arranged { games: Box::new(order), stale_after, backlog };
    }
    if tournament.policy().students_meet {
        waiting.sort_by_cached_key(|game| priorities.key(game.pair));
    } else {
        // One game of each student shows who is slow. Students of much the same speed then finish
        // one after another, which is the order of the plan.
        let mut tried: HashSet<_> = in_play.iter().map(|game| game.pair[0]).collect();
        waiting.sort_by_cached_key(|&Fixture { pair, .. }| {
            let is_first = !priorities.is_timed(pair[0]) && tried.insert(pair[0]);
            (!is_first, priorities.longest_first(pair))
        });
    }
    Arranged { games: Box::new(waiting.into_iter()), stale_after, backlog: BACKLOG }
}

/// The order that ranks the teams best wherever it is stopped. `None` if the schedule does not suit
/// it, or if the run is about to finish and the longest games should come first.
pub fn by_rating(
    ledger: &Ledger,
    waiting: &[Fixture],
    in_play: &[Fixture],
    outlook: Outlook,
    priorities: &Priorities,
) -> Option<impl Iterator<Item = Fixture> + use<>> {
    let tournament = ledger.tournament();
    if !tournament.settings.schedule.kind().has_every_pair()
        || waiting.is_empty()
        || is_about_to_finish(waiting, outlook, priorities)
    {
        return None;
    }
    let helping = if priorities.are_games_quick() {
        Helping::ManyGames
    } else if tournament.settings.course.as_ref().is_some_and(|course| course.chance) {
        Helping::BothSeats
    } else {
        Helping::OneGame
    };
    let scores: Vec<_> = ledger.plan().played(ledger.results()).collect();
    let (ratings, _) = rate(tournament.entrants.len(), &scores);
    let begun = scores.iter().map(|(game, _)| game).chain(in_play).copied();
    Some(ByRating::new(&ratings, begun, waiting, |game| priorities.is_graded(game.pair), helping))
}

fn is_about_to_finish(waiting: &[Fixture], outlook: Outlook, priorities: &Priorities) -> bool {
    let slots = outlook.slots as u64;
    let lengths = || waiting.iter().map(|game| priorities.expected_ms(game.pair));
    let ms = lengths().sum::<u64>() / slots;
    // A single slot is never idle, whatever the order.
    let last_games = LAST_GAMES * lengths().max().unwrap_or(0) * (slots - 1) / slots;
    // The times are rough, so the budget has to hold twice as much.
    let fits = outlook.budget.is_none_or(|budget| budget.left().as_millis() as u64 > 2 * ms);
    priorities.mean_game_ms().is_some() && fits && ms <= last_games.max(LAST_STRETCH_MS)
}
