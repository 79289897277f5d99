//! Each thread's cache of endgame results. These positions take less time to solve than a look-up
//! in the transposition table, so they use a table small enough for the processor's cache.

use super::table::hash;
use crate::othello::board::Board;
use crate::othello::simd::prefetch;

const SLOTS: usize = 1 << 17;

/// A slot holds a position's hash, with the low bits replaced by a bound and this flag.
const IS_LOWER_BOUND: u64 = 1 << 8;
const CHECK: u64 = !0 << 9;

pub struct SolverCache(Box<[u64; SLOTS]>);

#[derive(Clone, Copy)]
pub struct CacheKey(u64);

impl CacheKey {
    #[inline(always)]
    pub fn of(board: Board) -> CacheKey {
        CacheKey(hash(board, 0))
    }

    #[inline(always)]
    fn slot(self) -> usize {
        self.0 as usize % SLOTS
    }
}

impl SolverCache {
    pub fn new() -> SolverCache {
        SolverCache(vec![0; SLOTS].try_into().expect("the lengths are equal"))
    }

    pub fn forget(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: CacheKey) {
        prefetch(&self.0[key.slot()]);
    }

    /// A bound that shows whether the margin is above `alpha`, if one is remembered.
    #[inline(always)]
    pub fn answer(&self, key: CacheKey, alpha: i32) -> Option<i32> {
        let entry = self.0[key.slot()];
        let bound = i32::from(entry as i8);
        let answers = (bound > alpha) == (entry & IS_LOWER_BOUND != 0);
        ((entry ^ key.0) & CHECK == 0 && answers).then_some(bound)
    }

    #[inline(always)]
    pub fn remember(&mut self, key: CacheKey, alpha: i32, bound: i32) {
        let kind = if bound > alpha { IS_LOWER_BOUND } else { 0 };
        self.0[key.slot()] = key.0 & CHECK | kind | u64::from(bound as u8);
    }
}
