//! The values that the parts of the search pass to each other.

use crate::othello::board::Square;
use crate::othello::eval::{DISC, Node};

/// A value beyond any score.
pub const INFINITY: i32 = 66 * DISC;

/// How sure ProbCut must be before it cuts: an index into [`DEVIATIONS`], or one past its end for
/// no cuts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Confidence(pub u8);

/// The safety margin at each confidence, in tenths of a standard deviation.
pub const DEVIATIONS: [i32; 3] = [12, 16, 21];

impl Confidence {
    /// The lowest confidence. In play, the depth that it gains is worth more than its mistakes.
    pub const PLAY: Confidence = Confidence(0);
    pub const CERTAIN: Confidence = Confidence(DEVIATIONS.len() as u8);
}

/// How thoroughly a position is searched. Of two drafts, the deeper is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Draft {
    pub depth: u32,
    pub confidence: Confidence,
}

impl Draft {
    pub fn exact(empties: u32) -> Draft {
        Draft { depth: empties, confidence: Confidence::CERTAIN }
    }

    #[inline(always)]
    pub fn after_a_move(self) -> Draft {
        Draft { depth: self.depth - 1, ..self }
    }

    /// Whether a result at this draft will do where `wanted` is asked for.
    #[inline(always)]
    pub fn covers(self, wanted: Draft) -> bool {
        self.depth >= wanted.depth && self.confidence >= wanted.confidence
    }
}

/// A position to search. Only scores between `alpha` and `beta` need to be exact.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub node: &'a Node,
    pub draft: Draft,
    pub alpha: i32,
    pub beta: i32,
}

impl Task<'_> {
    #[inline(always)]
    pub fn is_to_the_end(&self) -> bool {
        self.draft.depth == self.node.board.empties()
    }

    /// No score fits inside the window, so the search only tells whether the score is above
    /// `alpha`.
    #[inline(always)]
    pub fn is_null_window(&self) -> bool {
        self.beta == self.alpha + 1
    }
}

/// The search was stopped, and its unfinished results must not be used.
pub struct Stopped;

/// The best move so far at one position.
#[derive(Clone, Copy)]
pub struct BestMove {
    pub square: Square,
    pub score: i32,
}
