//! Each thread's cache of the network's scores. A position is often scored once to order the moves
//! and again for ProbCut, so about two scores in five are found here.

use super::table::hash;
use crate::othello::board::Board;

/// The cache is small enough to stay in the processor's own.
const SLOTS: usize = 1 << 14;

/// A slot holds a position's hash, with the low bits replaced by its score.
const CHECK: u64 = !0 << 16;

pub struct ScoreCache(Box<[u64; SLOTS]>);

impl ScoreCache {
    pub fn new() -> ScoreCache {
        ScoreCache(vec![0; SLOTS].try_into().expect("the lengths are equal"))
    }

    /// The board's score, from `score` if it is not remembered.
    #[inline(always)]
    pub fn get_or(&mut self, board: Board, score: impl FnOnce() -> i32) -> i32 {
        let key = hash(board, 0);
        let slot = &mut self.0[key as usize % SLOTS];
        if (*slot ^ key) & CHECK != 0 {
            *slot = key & CHECK | u64::from(score() as u16);
        }
        i32::from(*slot as i16)
    }
}
