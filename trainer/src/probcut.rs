//! Measures how far shallow searches are from deep ones, which sets ProbCut's margins.

use bots::Random;
use bots::othello::board::Board;
use bots::othello::eval::{DISC, Evaluator, Node};
use bots::othello::search::SearchLimits;
use bots::othello::search::prediction::{MEASURED_DEPTHS, shallow_depth};
use bots::othello::simd::Portable;
use rand::RngExt;
use rayon::prelude::*;

use crate::reproducible::{new_engine, stream};
use crate::self_play::random_move;

const HEADING: &str = "\
# Root-mean-square errors of ProbCut's predictions, in discs. Made by `testgame-trainer probcut`.
# Each row gives the empty squares, and then the error at each depth from 2 up, or to the end.
";

/// The text of the table, with `positions` samples for each row.
pub fn measure(seed: u64, positions: usize) -> String {
    let row = |kind: &str, empties: u32, depths: Vec<u32>| {
        let misses: Vec<Vec<i32>> = (0..positions)
            .into_par_iter()
            .map(|number| sample(empties, &mut stream(seed, number * 64 + empties as usize)))
            .map(|board| misses(board, &depths))
            .collect();
        let errors = (0..depths.len()).map(|column| {
            let squared: f64 = misses.iter().map(|row| f64::from(row[column].pow(2))).sum();
            format!(" {:.2}", (squared / positions as f64).sqrt() / f64::from(DISC))
        });
        format!("{kind} {empties}{}\n", errors.collect::<String>())
    };
    let middle = (12..=54).step_by(6).map(|empties| row("mid", empties, MEASURED_DEPTHS.collect()));
    let end = (10..=19).step_by(3).map(|empties| row("end", empties, vec![empties]));
    HEADING.to_owned() + &middle.chain(end).collect::<String>()
}

/// For each depth, how far the search's score is from ProbCut's prediction.
fn misses(board: Board, depths: &[u32]) -> Vec<i32> {
    let mut engine = new_engine();
    let mut score = |depth| {
        engine.forget();
        let limits = SearchLimits { selective: false, ..SearchLimits::to_depth(depth) };
        match depth {
            0 => Evaluator::trained().score(Portable, &Node::new(board)),
            _ => engine.search(board, limits).score,
        }
    };
    let miss = |&depth| score(depth) - score(shallow_depth(depth, depth == board.empties()));
    depths.iter().map(miss).collect()
}

/// A position typical of a search: from a well-played game with a few random moves in it.
fn sample(empties: u32, random: &mut Random) -> Board {
    let mut engine = new_engine();
    let mut board = Board::START;
    while board.empties() > empties {
        let best = engine.search(board, SearchLimits::to_depth(2)).best.expect("there is a move");
        let plays_at_random = board.empties() > 54 || random.random_ratio(1, 12);
        board = board.played(if plays_at_random { random_move(board, random) } else { best });
        if board.moves() == 0 {
            board = Board::START;
        }
    }
    board
}
