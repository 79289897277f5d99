//! The entry point: owns the tables, and runs one search on each thread.

use std::thread;

use super::deepening::Finding;
use super::limits::Limits;
use super::memos::Memos;
use super::prediction;
use super::searcher::Searcher;
use super::table::Table;
use super::team::Team;
use crate::bots::othello::eval::{DISC, Evaluator};
use crate::games::othello::board::Board;
use crate::games::othello::simd::{Cpu, on_best_cpu};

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

    pub(super) fn search_as_team(
        &mut self,
        cpu: impl Cpu,
        board: Board,
        limits: Limits,
    ) -> Finding {
        let team = Team::new(self.memos.len(), limits.deadlines);
        let mut searchers = self.memos.iter_mut().map(|memos| Searcher {
            cpu,
            evaluator: self.evaluator,
            table: &self.table,
            team: &team,
            errors: &prediction::MEASURED,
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
