//! How threads share a search (simplified ABDADA), and how they all stop.
//!
//! Every thread searches the whole tree. A thread postpones a move that another is searching, and
//! when it comes back to that move, the result is usually in the table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::limits::Deadlines;
use super::table::hash;
use super::task::Task;
use crate::othello::board::Board;

/// Threads share out the moves of a node from this depth in the midgame, and from `SHARED_EMPTIES`
/// empty squares in a search to the end.
const SHARED_DEPTH: u32 = 5;
const SHARED_EMPTIES: u32 = 14;

const CLAIM_SLOTS: usize = 1 << 12;

pub struct Coordinator {
    /// The keys of positions being searched. Empty when a thread works alone.
    claims: Vec<AtomicU64>,
    deadlines: Option<Deadlines>,
    finished: AtomicBool,
}

/// Tells the other threads that a position is being searched, until it is dropped.
pub struct SearchClaim<'a>(&'a AtomicU64);

impl Drop for SearchClaim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

impl Coordinator {
    pub fn new(threads: usize, deadlines: Option<Deadlines>) -> Coordinator {
        let claims =
            (0..if threads > 1 { CLAIM_SLOTS } else { 0 }).map(|_| AtomicU64::new(0)).collect();
        Coordinator { claims, deadlines, finished: AtomicBool::new(false) }
    }

    /// Whether there are other threads, and enough work here to be worth dividing.
    #[inline(always)]
    pub(super) fn is_worth_sharing(&self, task: &Task) -> bool {
        let least = if task.is_to_the_end() { SHARED_EMPTIES } else { SHARED_DEPTH };
        !self.claims.is_empty() && task.draft.depth >= least
    }

    /// Returns `None` if another thread has claimed the position. A wrong answer only wastes work.
    pub fn claim(&self, board: Board) -> Option<SearchClaim<'_>> {
        let key = hash(board, 0);
        let slot = &self.claims[key as usize % CLAIM_SLOTS];
        (slot.swap(key, Relaxed) != key).then(|| SearchClaim(slot))
    }

    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    /// `changes` counts the changes of the best move, with less weight on the earlier ones.
    pub fn has_time_to_deepen(&self, changes: f64) -> bool {
        self.deadlines.is_none_or(|Deadlines { soft, extension, .. }| {
            Instant::now() < soft + extension.mul_f64(changes)
        })
    }

    pub fn must_stop(&self) -> bool {
        self.finished.load(Relaxed)
            || self.deadlines.is_some_and(|deadlines| Instant::now() >= deadlines.hard)
    }
}
