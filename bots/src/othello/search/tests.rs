//! Checks every optimisation against plain alpha-beta.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use super::task::INFINITY;
use super::{Deadlines, Engine, SearchLimits, stability};
use crate::Random;
use crate::othello::board::{Board, Square, squares};
use crate::othello::eval::{DISC, Evaluator, Node};
use crate::othello::simd::{Portable, on_best_cpu, tuned};

/// Positions from random games, in each of which the side to move has a move.
fn positions(empties: u32, count: usize) -> Vec<Board> {
    let mut random = Random::seed_from_u64(empties.into());
    let mut play = || {
        (empties..60).try_fold(Board::START, |board, _| {
            let place = random.random_range(0..board.moves().count_ones());
            let next = board.played(squares(board.moves()).nth(place as usize)?);
            [next, next.passed()].into_iter().find(|next| next.moves() != 0)
        })
    };
    std::iter::repeat_with(&mut play).flatten().take(count).collect()
}

fn plain(board: Board, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    if depth == 0 && board.empties() > 0 {
        return Evaluator::trained().score(Portable, &Node::new(board));
    }
    if board.moves() == 0 {
        return match board.passed().moves() {
            0 => board.final_margin() * DISC,
            _ => -plain(board.passed(), depth, -beta, -alpha),
        };
    }
    for square in squares(board.moves()) {
        if alpha < beta {
            alpha = alpha.max(-plain(board.played(square), depth - 1, -beta, -alpha));
        }
    }
    alpha
}

fn engine(threads: usize) -> Engine {
    Engine::new(Evaluator::trained(), 1 << 20, threads)
}

#[test]
fn the_solver_finds_the_margin_and_a_move_that_keeps_it() {
    let mut engine = engine(1);
    for empties in 1..=13 {
        for board in positions(empties, if empties < 11 { 60 } else { 10 }) {
            let found = engine.search(board, SearchLimits::SOLVE);
            let (alpha, beta) = (found.score - 1, found.score + 1);
            assert!(found.exact);
            assert_eq!(plain(board, empties, alpha, beta), found.score, "{board:?}");
            let next = board.played(found.best.unwrap());
            assert_eq!(-plain(next, empties - 1, -beta, -alpha), found.score, "{board:?}");
        }
    }
}

#[test]
fn without_probcut_the_search_gives_the_minimax_score() {
    for (empties, depth) in [(52, 6), (40, 5), (30, 4), (20, 3), (14, 7), (12, 1)] {
        for board in positions(empties, 5) {
            let limits = SearchLimits { selective: false, ..SearchLimits::to_depth(depth) };
            let score = engine(1).search(board, limits).score;
            assert_eq!(score, plain(board, depth, -INFINITY, INFINITY), "{board:?}");
        }
    }
}

#[test]
fn probcut_saves_most_of_the_work_and_changes_the_score_little() {
    let (mut nodes, mut difference) = ([0, 0], 0);
    for board in positions(40, 8) {
        let [full, cut] = [false, true].map(|selective| {
            engine(1).search(board, SearchLimits { selective, ..SearchLimits::to_depth(8) })
        });
        nodes = [nodes[0] + full.nodes, nodes[1] + cut.nodes];
        difference += (full.score - cut.score).abs();
    }
    assert!(nodes[1] * 3 < nodes[0], "{nodes:?}");
    assert!(difference < 8 * 2 * DISC, "{difference}");
}

#[test]
fn threads_a_tiny_table_and_reflection_do_not_change_a_solution() {
    for (symmetry, board) in positions(17, 8).into_iter().enumerate() {
        let score = engine(1).search(board, SearchLimits::SOLVE).score;
        assert_eq!(engine(3).search(board, SearchLimits::SOLVE).score, score, "{board:?}");
        let mut cramped = Engine::new(Evaluator::Discs, 4096, 2);
        assert_eq!(cramped.search(board.transformed(symmetry), SearchLimits::SOLVE).score, score);
    }
}

#[test]
fn the_portable_engine_searches_the_same_tree_as_the_fast_one() {
    for (empties, depth) in [(40, 8), (15, 15)] {
        for board in positions(empties, 4) {
            let limits = SearchLimits::to_depth(depth);
            let fast = on_best_cpu!(|cpu| engine(1).search_on_all_threads(cpu, board, limits));
            let plain = engine(1).search_on_all_threads(Portable, board, limits);
            assert_eq!((fast.best, fast.score, fast.nodes), (plain.best, plain.score, plain.nodes));
        }
    }
}

#[test]
fn a_search_that_is_out_of_time_still_gives_a_legal_move() {
    let deadlines =
        Some(Deadlines { soft: Instant::now(), extension: Duration::ZERO, hard: Instant::now() });
    for board in positions(30, 5) {
        let found = engine(2).search(board, SearchLimits { deadlines, ..SearchLimits::SOLVE });
        assert_eq!((found.depth, found.exact), (1, false));
        assert_ne!(board.moves() & found.best.unwrap().bit(), 0);
    }
}

#[test]
fn stable_discs_never_put_the_ceiling_below_the_margin() {
    let mut ceilings = 0;
    for board in positions(7, 400) {
        if let Some(ceiling) = stability::ceiling(board, 62) {
            assert!(plain(board, 7, -INFINITY, INFINITY) <= ceiling * DISC, "{board:?}");
            ceilings += 1;
        }
    }
    assert!(ceilings > 300, "{ceilings}");
}

#[test]
fn a_lone_disc_is_never_thought_to_be_winning() {
    for board in (30..50).flat_map(|empties| positions(empties, 10)) {
        let mover = Square::first_of(board.mover).bit();
        let cornered = Board { mover, opponent: !board.empty() ^ mover };
        assert!(Evaluator::trained().score(Portable, &Node::new(cornered)) <= 0, "{cornered:?}");
    }
}

#[test]
fn updated_patterns_equal_fresh_ones_and_reflections_score_alike() {
    let learnt = [Evaluator::trained(), Evaluator::network()];
    let score = |board| learnt.map(|evaluator| evaluator.score(Portable, &Node::new(board)));
    for board in (5..60).flat_map(|empties| positions(empties, 3)) {
        for square in squares(board.moves()) {
            let updated = Node::new(board).played(Portable, square).passed();
            assert_eq!(updated.patterns, Node::new(updated.board).patterns);
        }
        assert!((1..8).all(|symmetry| score(board.transformed(symmetry)) == score(board)));
        let fastest = |evaluator: Evaluator| {
            on_best_cpu!(|cpu| tuned!(cpu, evaluator.score(cpu, &Node::new(board))))
        };
        assert_eq!(learnt.map(fastest), score(board));
    }
}
