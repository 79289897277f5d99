//! SearchPlayer's engine. Read it from the root to the leaves:
//!
//! - [`deepening`] searches again and again, deeper each time, until time or the game runs out.
//! - [`pvs`] is the alpha-beta search itself, which [`ordering`] and [`probcut`] make fast.
//! - [`endgame`] and [`last_squares`] take over near the end, helped by [`stability`] and
//!   [`memos`].
//! - [`table`] remembers results, and with [`team`] lets threads share the work.

mod deepening;
mod endgame;
pub mod last_squares;
pub mod leaves;
mod memos;
mod ordering;
pub mod probcut;
mod pvs;
mod stability;
mod table;
mod team;
#[cfg(test)]
mod tests;

use std::thread;
use std::time::Instant;

use self::memos::Memos;
use self::probcut::Confidence;
use self::table::Table;
use self::team::Team;
use super::eval::{DISC, Evaluator, Node};
use crate::games::othello::board::{Board, Square};
use crate::games::othello::simd::{Cpu, on_best_cpu};

/// Beyond any score.
const INFINITY: i32 = 66 * DISC;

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

/// How thoroughly a position is searched. Of two drafts, the deeper is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Draft {
    depth: u32,
    confidence: Confidence,
}

impl Draft {
    fn exact(empties: u32) -> Draft {
        Draft { depth: empties, confidence: Confidence::CERTAIN }
    }

    #[inline(always)]
    fn after_a_move(self) -> Draft {
        Draft { depth: self.depth - 1, ..self }
    }

    /// Whether a result at this draft will do where `wanted` is asked for.
    #[inline(always)]
    fn covers(self, wanted: Draft) -> bool {
        self.depth >= wanted.depth && self.confidence >= wanted.confidence
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// `None` if the side to move has no move.
    pub best: Option<Square>,
    /// For the side to move, in [`DISC`]s.
    pub score: i32,
    pub depth: u32,
    /// The score is the final margin with perfect play.
    pub exact: bool,
    pub nodes: u64,
}

pub struct Engine {
    evaluator: Evaluator,
    table: Table,
    /// One for each thread.
    memos: Vec<Memos>,
}

impl Engine {
    pub fn new(evaluator: Evaluator, table_bytes: usize, threads: usize) -> Engine {
        let memos = (0..threads).map(|_| Memos::new()).collect();
        Engine { evaluator, table: Table::new(table_bytes), memos }
    }

    /// Keeps earlier searches from changing the scores of the next.
    pub fn forget(&mut self) {
        self.table.forget();
        self.memos.iter_mut().for_each(Memos::forget);
    }

    pub fn search(&mut self, board: Board, limits: Limits) -> Finding {
        if board.moves() != 0 {
            self.table.grow_older();
            return on_best_cpu!(|cpu| self.search_as_team(cpu, board, limits));
        }
        if board.passed().moves() != 0 {
            let reply = self.search(board.passed(), limits);
            return Finding { best: None, score: -reply.score, ..reply };
        }
        Finding { best: None, score: board.final_margin() * DISC, depth: 0, exact: true, nodes: 1 }
    }

    fn search_as_team(&mut self, cpu: impl Cpu, board: Board, limits: Limits) -> Finding {
        let team = Team::new(self.memos.len(), limits.deadlines);
        let mut searchers = self.memos.iter_mut().map(|memos| Searcher {
            cpu,
            evaluator: self.evaluator,
            table: &self.table,
            team: &team,
            errors: &probcut::MEASURED,
            memos,
            killers: [0; 65],
            nodes: 0,
            next_check: 0,
        });
        let mut own = searchers.next().expect("there is at least one thread");
        thread::scope(|scope| {
            // A thread that the system refuses only makes the search slower.
            let helpers: Vec<_> = searchers
                .flat_map(|mut helper| {
                    thread::Builder::new().spawn_scoped(scope, move || helper.deepen(board, limits))
                })
                .collect();
            let (mut draft, mut finding) = own.deepen(board, limits);
            for helper in helpers {
                let (its_draft, its_finding) = helper.join().expect("a search does not panic");
                let nodes = finding.nodes + its_finding.nodes;
                if its_draft > draft {
                    (draft, finding) = (its_draft, its_finding);
                }
                finding.nodes = nodes;
            }
            finding
        })
    }
}

/// A position to search. Only scores between `alpha` and `beta` need to be exact.
#[derive(Clone, Copy)]
struct Task<'a> {
    node: &'a Node,
    draft: Draft,
    alpha: i32,
    beta: i32,
}

impl Task<'_> {
    #[inline(always)]
    fn is_to_the_end(&self) -> bool {
        self.draft.depth == self.node.board.empties()
    }

    /// No score fits inside the window, so the answer can only be "above" or "below".
    #[inline(always)]
    fn is_yes_or_no(&self) -> bool {
        self.beta == self.alpha + 1
    }
}

/// The search was called off, and its unfinished results mean nothing.
struct Stopped;

/// One thread's search. Its methods are spread over this folder's files, one idea to a file.
struct Searcher<'a, C> {
    cpu: C,
    evaluator: Evaluator,
    table: &'a Table,
    team: &'a Team,
    errors: &'static probcut::Errors,
    memos: &'a mut Memos,
    /// For each number of empty squares, the move that last refuted a position there.
    killers: [u64; 65],
    nodes: u64,
    /// The count of nodes at which to look at the clock again.
    next_check: u64,
}
