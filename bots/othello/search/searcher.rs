//! The state of one thread's search, and its checks on the clock and on the other threads.

use super::memos::Memos;
use super::prediction::Errors;
use super::table::Table;
use super::task::{Leader, Stopped, Task};
use super::team::Team;
use crate::bots::othello::eval::Evaluator;
use crate::games::othello::simd::Cpu;

/// About a tenth of a millisecond.
const NODES_BETWEEN_CHECKS: u64 = 1500;

/// One thread's search. Its methods are spread over this folder's files, one idea to a file.
pub struct Searcher<'a, C> {
    pub cpu: C,
    pub evaluator: Evaluator,
    pub table: &'a Table,
    pub team: &'a Team,
    pub errors: &'static Errors,
    pub memos: &'a mut Memos,
    /// For each number of empty squares, the move that last refuted a position there.
    pub killers: [u64; 65],
    pub nodes: u64,
    /// The count of nodes at which to look at the clock again.
    pub next_check: u64,
}

impl<C: Cpu> Searcher<'_, C> {
    /// The answer, if another thread has finished this position while we worked on it.
    pub(super) fn settled_by_a_colleague(&self, task: &Task) -> Option<Leader> {
        let entry = self.table.get(self.table.key(task.node.board))?;
        // A wider window may be the root's, whose best move must come from its own search.
        let score = entry.answer(task.draft, task.alpha, task.beta)?;
        task.is_yes_or_no().then_some(Leader { square: entry.best, score })
    }

    #[inline(always)]
    pub(super) fn check_for_stop(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            if self.team.must_stop() {
                return Err(Stopped);
            }
            self.next_check = self.nodes + NODES_BETWEEN_CHECKS;
        }
        Ok(())
    }
}
