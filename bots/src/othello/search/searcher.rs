//! The state of one thread's search, and its checks on the clock and on the other threads.

use super::coordinator::Coordinator;
use super::prediction::PredictionErrors;
use super::score_cache::ScoreCache;
use super::solver_cache::SolverCache;
use super::table::TranspositionTable;
use super::task::{BestMove, Stopped, Task};
use crate::othello::eval::Evaluator;
use crate::othello::simd::Cpu;

/// How often the clock is read: about every tenth of a millisecond.
const NODES_BETWEEN_CHECKS: u64 = 1500;

/// One thread's search. Its methods are in this folder's other files, one technique to a file.
pub struct Searcher<'a, C> {
    pub cpu: C,
    pub evaluator: Evaluator,
    pub table: &'a TranspositionTable,
    pub coordinator: &'a Coordinator,
    pub errors: &'static PredictionErrors,
    pub cache: &'a mut SolverCache,
    pub scores: &'a mut ScoreCache,
    /// For each number of empty squares, the move that last refuted a position there.
    pub killers: [u64; 65],
    pub nodes: u64,
    /// The count of nodes at which to look at the clock again.
    pub next_check: u64,
}

impl<C: Cpu> Searcher<'_, C> {
    /// The answer, if another thread has finished this position while we worked on it.
    pub(super) fn result_from_another_thread(&self, task: &Task) -> Option<BestMove> {
        let entry = self.table.get(self.table.key(task.node.board))?;
        // A wider window may be the root's, whose best move must come from its own search.
        let score = entry.answer(task.draft, task.alpha, task.beta)?;
        task.is_null_window().then_some(BestMove { square: entry.best, score })
    }

    #[inline(always)]
    pub(super) fn check_for_stop(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            if self.coordinator.must_stop() {
                return Err(Stopped);
            }
            self.next_check = self.nodes + NODES_BETWEEN_CHECKS;
        }
        Ok(())
    }
}
