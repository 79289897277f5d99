//! Cuts one wave of pieces from the games that are left, with no I/O.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use crate::runner::order::Priorities;
use crate::schedule::Fixture;

/// A piece for each worker, in the order in which they should start. Each has the number of the
/// lane that it continues: the pieces of one lane are expected to follow each other in one slot.
pub type Wave = Vec<(usize, Vec<Fixture>)>;

/// A scheduler can take seconds to start a piece. So once each worker has less than this left to
/// play, a wave takes all of it and not half.
const SHORTEST_MS: u64 = 60_000;
/// How far ahead to look for a game between teams that a piece does not have yet.
const WINDOW: usize = 256;

/// Puts the graded games first, and then the longest. While the times are unknown, every pair's
/// first game comes before any pair's second.
pub fn longest_first(mut games: Vec<Fixture>, priorities: &Priorities) -> Vec<Fixture> {
    if priorities.is_informed() {
        games.sort_by_cached_key(|&Fixture { pair, .. }| {
            (!priorities.is_graded(pair), Reverse(priorities.expected_ms(pair)))
        });
    } else {
        games.sort_by_key(|game| (!priorities.is_graded(game.pair), game.number));
    }
    games
}

/// Takes about the first half of what is `left`, or all of it if this wave `is_last`.
pub fn split(
    mut left: Vec<Fixture>,
    earlier: &[Wave],
    workers: usize,
    is_last: bool,
    priorities: &Priorities,
) -> Wave {
    if !priorities.is_informed() {
        let games =
            if is_last { left.len() } else { (left.len() * 3 / 5).max(workers).min(left.len()) };
        return mix_teams(left.into(), games, workers, priorities);
    }
    let ms = |game: &Fixture| priorities.expected_ms(game.pair);
    let total: u64 = left.iter().map(ms).sum();
    let due = if is_last || total < SHORTEST_MS * workers as u64 { total } else { total / 2 };
    let mut taken = 0;
    left.retain(|game| {
        let is_due = taken < due;
        taken += ms(game);
        is_due
    });

    let mut loads = vec![0; workers];
    for (lane, games) in earlier.iter().flatten() {
        loads[*lane] += games.iter().map(ms).sum::<u64>();
    }
    let mut wave: Wave = (0..workers).map(|lane| (lane, Vec::new())).collect();
    let mut lightest: BinaryHeap<_> = loads.iter().copied().zip(0..).map(Reverse).collect();
    for game in longest_first(left, priorities) {
        let Some(mut lane) = lightest.peek_mut() else { break };
        let Reverse((load, lane)): &mut Reverse<(u64, usize)> = &mut lane;
        wave[*lane].1.push(game);
        *load += ms(&game);
    }
    // The slot that is free first gets the most to do.
    wave.sort_by_key(|(lane, _)| loads[*lane]);
    wave
}

/// Shares out games whose times are unknown. The pieces then come out alike if each has every team
/// about equally often.
fn mix_teams(
    mut left: VecDeque<Fixture>,
    games: usize,
    workers: usize,
    priorities: &Priorities,
) -> Wave {
    let mut wave: Wave = (0..workers).map(|lane| (lane, Vec::new())).collect();
    let mut appearances = vec![HashMap::<usize, u32>::new(); workers];
    for lane in (0..workers).cycle().take(games) {
        let seen = &mut appearances[lane];
        let cost = |&at: &usize| {
            let pair = left[at].pair;
            (!priorities.is_graded(pair), pair.iter().flat_map(|team| seen.get(team)).sum::<u32>())
        };
        let window = left.len().min(WINDOW.min(8 + 1_000_000 / games));
        let Some(game) = (0..window).min_by_key(cost).and_then(|at| left.remove(at)) else { break };
        for team in game.pair {
            *seen.entry(team).or_default() += 1;
        }
        wave[lane].1.push(game);
    }
    wave
}
