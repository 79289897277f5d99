//! How deep and for how long a search may run.

use std::time::Instant;

/// When a search ends, unless it has solved the position by then.
#[derive(Clone, Copy)]
pub struct Limits {
    /// In moves; a pass is free.
    pub depth: u32,
    /// Whether ProbCut may skip lines that are probably irrelevant.
    pub selective: bool,
    pub deadlines: Option<Deadlines>,
}

impl Limits {
    pub const SOLVE: Limits = Limits::to_depth(64);

    pub const fn to_depth(depth: u32) -> Limits {
        Limits { depth, selective: true, deadlines: None }
    }
}

#[derive(Clone, Copy)]
pub struct Deadlines {
    /// No deeper search starts after this.
    pub soft: Instant,
    /// The search is abandoned at this.
    pub hard: Instant,
}
