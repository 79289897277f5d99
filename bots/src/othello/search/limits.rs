//! How deep and for how long a search may run.

use std::time::{Duration, Instant};

/// When a search ends, unless it has solved the position by then.
#[derive(Clone, Copy)]
pub struct SearchLimits {
    /// The depth in moves. A pass does not count.
    pub depth: u32,
    /// Whether ProbCut may skip lines that are probably irrelevant.
    pub selective: bool,
    pub deadlines: Option<Deadlines>,
}

impl SearchLimits {
    pub const SOLVE: SearchLimits = SearchLimits::to_depth(64);

    pub const fn to_depth(depth: u32) -> SearchLimits {
        SearchLimits { depth, selective: true, deadlines: None }
    }
}

#[derive(Clone, Copy)]
pub struct Deadlines {
    /// No deeper search starts after this, unless the best move has changed of late.
    pub soft: Instant,
    /// How much later `soft` comes for a change of the best move in the last iteration.
    pub extension: Duration,
    /// The search is abandoned at this time.
    pub hard: Instant,
}
