//! Principal-variation search: alpha-beta that expects its first move to be the best, and tests
//! each later one with a null window, which is much cheaper.
//!
//! A score at or below `alpha` is an upper bound, and one at or above `beta` a lower bound.

use arrayvec::ArrayVec;

use super::endgame::SOLVER_EMPTIES;
use super::last_squares::prefer;
use super::ordering::{CandidateMove, Candidates};
use super::searcher::Searcher;
use super::stability;
use super::table::{TableEntry, TableKey};
use super::task::{BestMove, Draft, INFINITY, Stopped, Task};
use crate::othello::board::{Square, squares};
use crate::othello::eval::{DISC, Evaluator, Node};
use crate::othello::simd::{Cpu, tuned};

/// From these depths, every child is looked up in the table before any is searched.
const LOOK_AHEAD_DEPTH: u32 = 7;
const LOOK_AHEAD_EMPTIES: u32 = SOLVER_EMPTIES + 2;

impl<C: Cpu> Searcher<'_, C> {
    /// The score of a position. The depth must not be more than its empty squares.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        node: &Node,
        draft: Draft,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        match draft.depth {
            depth if depth <= SOLVER_EMPTIES && depth == node.board.empties() => {
                Ok(self.solve_between(node.board, alpha, beta))
            }
            0 => Ok(self.evaluate(node)),
            1 => Ok(self.search_one_move(node, beta)),
            _ => self.search_deeply(&Task { node, draft, alpha, beta }),
        }
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &Node) -> i32 {
        self.nodes += 1;
        let (cpu, evaluator) = (self.cpu, self.evaluator);
        match evaluator {
            Evaluator::Network(_) => self.scores.get_or(
                node.board,
                #[inline(always)]
                || evaluator.score(cpu, node),
            ),
            // The others take about as long as a look-up.
            _ => evaluator.score(cpu, node),
        }
    }

    /// A search of depth 1, where ordering the moves would cost as much as trying them.
    fn search_one_move(&mut self, node: &Node, beta: i32) -> i32 {
        tuned!(self.cpu, {
            self.nodes += 1;
            let mut moves = self.cpu.moves(node.board);
            if moves == 0 {
                return match self.cpu.moves(node.board.passed()) {
                    0 => node.board.final_margin() * DISC,
                    _ => -self.search_one_move(&node.passed(), INFINITY),
                };
            }
            let empties = node.board.empties() as usize;
            let mut best = -INFINITY;
            while moves != 0 {
                let square = Square::first_of(prefer(moves, self.killers[empties]));
                moves ^= square.bit();
                best = best.max(-self.evaluate(&node.played(self.cpu, square)));
                if best >= beta {
                    self.killers[empties] = square.bit();
                    break;
                }
            }
            best
        })
    }

    /// Tries each kind of cut-off, the cheapest first, and searches the moves if none applies.
    fn search_deeply(&mut self, task: &Task) -> Result<i32, Stopped> {
        tuned!(self.cpu, {
            let Task { node, draft, alpha, beta } = *task;
            self.nodes += 1;
            self.check_for_stop()?;
            let key = self.table.key(node.board);
            let moves = self.cpu.moves(node.board);
            if moves == 0 {
                return Ok(match self.cpu.moves(node.board.passed()) {
                    0 => node.board.final_margin() * DISC,
                    _ => -self.search(&node.passed(), draft, -beta, -alpha)?,
                });
            }
            if task.is_to_the_end()
                && let Some(ceiling) = stability::ceiling(node.board, alpha.div_euclid(DISC))
            {
                return Ok(ceiling * DISC);
            }
            let known = self.table.get(key);
            if let Some(score) = known.and_then(|entry| entry.answer(draft, alpha, beta)) {
                return Ok(score);
            }
            if let Some(score) = self.known_refutation(task, moves) {
                return Ok(score);
            }
            if let Some(score) = self.probcut(task)? {
                return Ok(score);
            }

            let hint = known.map_or(0, |entry| entry.best.bit()) & moves;
            let mut best_move = BestMove { square: Square::first_of(moves), score: -INFINITY };
            self.try_moves(task, moves, hint, &mut best_move)?;
            self.table
                .put(key, TableEntry::new(draft, alpha, beta, best_move.score, best_move.square));
            Ok(best_move.score)
        })
    }

    /// Enhanced transposition cut-off: the table may already show that some move reaches `beta`.
    #[inline(always)]
    fn known_refutation(&self, task: &Task, moves: u64) -> Option<i32> {
        if task.draft.depth
            < if task.is_to_the_end() { LOOK_AHEAD_EMPTIES } else { LOOK_AHEAD_DEPTH }
        {
            return None;
        }
        // All keys come first, so that their buckets are fetched at the same time.
        let mut keys = ArrayVec::<TableKey, 64>::new();
        for square in squares(moves) {
            keys.push(self.table.key(self.cpu.played(task.node.board, square)));
        }
        for key in keys {
            if let Some(entry) = self.table.get(key)
                && entry.draft.covers(task.draft.after_a_move())
                && -entry.upper >= task.beta
            {
                return Some(-entry.upper);
            }
        }
        None
    }

    /// Tries `hint` and then the other moves, most promising first, until one reaches `beta`.
    #[inline(always)]
    pub(super) fn try_moves(
        &mut self,
        task: &Task,
        moves: u64,
        hint: u64,
        best_move: &mut BestMove,
    ) -> Result<(), Stopped> {
        // The hint is tried first: if it cuts off, the other moves need not be rated.
        let first = if moves.is_power_of_two() { moves } else { hint };
        let mut unrated = moves ^ first;
        let mut candidates = Candidates::new();
        for square in squares(first) {
            candidates.add(square, self.cpu.flips(task.node.board, square), 0);
        }
        let mut postponed = 0;
        while best_move.score < task.beta {
            if candidates.is_empty() && unrated != 0 {
                let alpha = task.alpha.max(best_move.score);
                self.rate(&Task { alpha, ..*task }, std::mem::take(&mut unrated), &mut candidates)?;
            }
            let Some(next) = candidates.take_best() else { break };

            // Every thread searches the first move, as it usually cuts off. Later moves are
            // divided.
            let mut claim = None;
            if best_move.score > -INFINITY && self.coordinator.is_worth_sharing(task) {
                if let Some(settled) = self.result_from_another_thread(task) {
                    *best_move = settled;
                    break;
                }
                claim = self.coordinator.claim(task.node.board.with_flips(next.square, next.flips));
                if claim.is_none() && postponed & next.square.bit() == 0 {
                    postponed |= next.square.bit();
                    candidates.postpone(next);
                    continue;
                }
            }
            self.try_move(task, next, best_move)?;
            drop(claim);
        }
        Ok(())
    }

    #[inline(always)]
    fn try_move(
        &mut self,
        task: &Task,
        next: CandidateMove,
        best_move: &mut BestMove,
    ) -> Result<(), Stopped> {
        let child = task.node.with_flips(next.square, next.flips);
        let (draft, earlier) = (task.draft.after_a_move(), *best_move);
        let alpha = task.alpha.max(earlier.score);
        // The first move gets the whole window. Another gets it only once it has proved better.
        let mut beta = if earlier.score == -INFINITY { task.beta } else { alpha + 1 };
        loop {
            let score = -self.search(&child, draft, -beta, -alpha)?;
            *best_move = if score > earlier.score {
                BestMove { square: next.square, score }
            } else {
                earlier
            };
            if beta == task.beta || score <= alpha || score >= task.beta {
                return Ok(());
            }
            beta = task.beta;
        }
    }
}
