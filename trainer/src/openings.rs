//! Finds varied but even openings, for matches between deterministic players.

use std::collections::HashSet;
use std::iter;

use bots::Random;
use bots::othello::board::Board;
use bots::othello::eval::DISC;
use bots::othello::search::SearchLimits;
use rayon::prelude::*;

use crate::reproducible::{new_engine, stream};
use crate::self_play::random_move;

const MOVES: usize = 8;

/// An opening must score within each margin at its depth. The cheap searches come first.
const FILTERS: [(u32, i32); 3] = [(2, 3 * DISC), (6, 2 * DISC), (12, 3 * DISC / 2)];

/// Returns one transcript a line. No two reach the same position, even turned or mirrored.
pub fn find(seed: u64, count: usize) -> String {
    let mut random = stream(seed, 0);
    let mut seen = HashSet::new();
    let mut distinct = iter::repeat_with(|| random_opening(&mut random))
        .take(1_000_000)
        .flatten()
        .filter(|(board, _)| seen.insert(board.canonical()))
        .peekable();
    let mut even = Vec::new();
    while even.len() < count && distinct.peek().is_some() {
        let batch: Vec<_> = distinct.by_ref().take(64).collect();
        even.par_extend(batch.into_par_iter().filter(|(board, _)| is_even(*board)));
    }
    even.iter().take(count).map(|(_, line)| format!("{line}\n")).collect()
}

/// `None` if a side has to pass on the way.
fn random_opening(random: &mut Random) -> Option<(Board, String)> {
    (0..MOVES).try_fold((Board::START, String::new()), |(board, line), _| {
        let square = random_move(board, random);
        let next = board.played(square);
        (next.moves() != 0).then(|| (next, format!("{line}{square}")))
    })
}

fn is_even(board: Board) -> bool {
    let mut engine = new_engine();
    FILTERS.iter().all(|&(depth, most)| {
        engine.search(board, SearchLimits::to_depth(depth)).score.abs() <= most
    })
}
