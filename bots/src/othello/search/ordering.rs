//! Move ordering. Alpha-beta is fast only when the first move tried is usually the best.

use arrayvec::ArrayVec;

use super::last_squares::CORNERS;
use super::searcher::Searcher;
use super::task::{Confidence, Draft, INFINITY, Stopped, Task};
use crate::othello::board::{Board, Square, squares};
use crate::othello::eval::{DISC, Evaluator};
use crate::othello::simd::Cpu;

/// Scores further than this outside the window are not told apart.
const SPREAD: i32 = 5 * DISC;

/// When a position scores this far below `alpha`, every move probably fails, in whatever order.
/// In a search to the end, any score below `alpha` is taken to show that.
const HOPELESS: i32 = 3 * DISC;

#[derive(Clone, Copy)]
pub struct CandidateMove {
    pub square: Square,
    pub flips: u64,
}

/// Moves yet to be tried. They are picked one by one, not sorted, as the first often cuts off.
pub struct Candidates {
    /// A move's priority, its square and its index in these lists, packed into one number. The best
    /// move is then a plain maximum, found without a branch to mispredict.
    ranks: ArrayVec<i32, 128>,
    flips: ArrayVec<u64, 128>,
    /// The highest rank, or `TAKEN` if it must be looked for.
    highest: i32,
    left: u32,
}

const TAKEN: i32 = i32::MIN;

impl Candidates {
    #[inline(always)]
    pub fn new() -> Candidates {
        Candidates { ranks: ArrayVec::new(), flips: ArrayVec::new(), highest: TAKEN, left: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, square: Square, flips: u64, priority: i32) {
        let rank = priority << 13 | (square.index() << 7 | self.ranks.len()) as i32;
        if self.left == 0 || self.highest != TAKEN {
            self.highest = self.highest.max(rank);
        }
        self.ranks.push(rank);
        self.flips.push(flips);
        self.left += 1;
    }

    /// Puts a move back, behind all that have not been put back.
    pub fn postpone(&mut self, candidate: CandidateMove) {
        self.add(candidate.square, candidate.flips, -(1 << 17) - self.ranks.len() as i32);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<CandidateMove> {
        self.left = self.left.checked_sub(1)?;
        let rank = match std::mem::replace(&mut self.highest, TAKEN) {
            TAKEN => self.ranks.iter().copied().fold(TAKEN, i32::max),
            highest => highest,
        };
        let place = rank as usize % 128;
        self.ranks[place] = TAKEN;
        Some(CandidateMove {
            square: Square::from_index((rank >> 7) as u8),
            flips: self.flips[place],
        })
    }
}

/// The number of moves, with corners counted twice.
#[inline(always)]
pub fn weighted_mobility(moves: u64) -> i32 {
    (moves.count_ones() + (moves & CORNERS).count_ones()) as i32
}

/// The empty squares beside the opponent's discs, where the mover may be able to play later.
#[inline(always)]
fn potential_mobility(board: Board) -> i32 {
    const COLUMN_A: u64 = 0x0101_0101_0101_0101;
    let beside = (board.opponent << 1 & !COLUMN_A) | (board.opponent & !COLUMN_A) >> 1;
    let widened = board.opponent | beside;
    ((beside | widened << 8 | widened >> 8) & board.empty()).count_ones() as i32
}

/// How wide the tree below a board is likely to be, in sixteenths of a move. The weights were
/// fitted to positions from self-play, and then adjusted in a few trials of the solver.
#[inline(always)]
fn breadth(cpu: impl Cpu, board: Board, moves: u64) -> i32 {
    let count = |set: u64| set.count_ones() as i32;
    let only_the_opponents = cpu.moves(board.passed()) & !moves;
    16 * count(moves) + 10 * count(moves & CORNERS) + 4 * potential_mobility(board)
        - 4 * count(only_the_opponents)
}

impl<C: Cpu> Searcher<'_, C> {
    /// Rates `moves` by a much shallower search, and by how few replies they leave.
    #[inline(always)]
    pub(super) fn rate(
        &mut self,
        task: &Task,
        moves: u64,
        candidates: &mut Candidates,
    ) -> Result<(), Stopped> {
        let mut shallow =
            Draft { depth: ordering_depth(task, self.evaluator), confidence: Confidence::PLAY };
        let hopeless = task.alpha - if task.is_to_the_end() { 0 } else { HOPELESS };
        if shallow.depth > 0 && self.evaluate(task.node) < hopeless {
            shallow.depth = 0;
        }
        let (floor, top) =
            ((task.alpha - SPREAD).max(-INFINITY), (task.beta + SPREAD).min(INFINITY));
        for square in squares(moves) {
            let flips = self.cpu.flips(task.node.board, square);
            let child = task.node.with_flips(square, flips);
            if task.draft.depth > 2 && !task.is_to_the_end() {
                self.table.prefetch(child.board);
            }
            let score = -self.search(&child, shallow, -top, -floor)?;
            let replies = self.cpu.moves(child.board);
            let cost = if task.is_to_the_end() {
                // A solver needs any move that is good enough, and wants the smallest tree.
                (task.draft.depth as i32 + 4) * DISC * breadth(self.cpu, child.board, replies) / 96
            } else {
                weighted_mobility(replies) * DISC / 4
            };
            candidates.add(square, flips, score - cost);
        }
        Ok(())
    }
}

/// The depth of the search that rates each move. The bigger the tree, the more a good order saves.
#[inline(always)]
fn ordering_depth(task: &Task, evaluator: Evaluator) -> u32 {
    let depth = task.draft.depth;
    let ordered_without_search = match evaluator {
        _ if task.is_to_the_end() => 16,
        // The network's own score gives a good enough order in larger trees than the others' do.
        Evaluator::Network(_) => 8,
        _ => 5,
    };
    let usual = depth.saturating_sub(ordered_without_search) / 3;
    // A mistake on the principal variation costs a second search.
    let is_principal = task.beta - task.alpha > if task.is_to_the_end() { 2 * DISC } else { 1 };
    (usual + if is_principal { 2 } else { 0 }).min(depth.saturating_sub(2))
}
