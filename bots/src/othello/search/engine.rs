//! The entry point: owns the tables, and runs one search on each thread.

use std::thread;

use super::coordinator::Coordinator;
use super::deepening::SearchResult;
use super::limits::SearchLimits;
use super::prediction::PredictionErrors;
use super::score_cache::ScoreCache;
use super::searcher::Searcher;
use super::solver_cache::SolverCache;
use super::table::TranspositionTable;
use crate::othello::board::Board;
use crate::othello::eval::{DISC, Evaluator};
use crate::othello::simd::{Cpu, on_best_cpu};

pub struct Engine {
    evaluator: Evaluator,
    table: TranspositionTable,
    /// The caches of each thread.
    caches: Vec<(SolverCache, ScoreCache)>,
}

impl Engine {
    pub fn new(evaluator: Evaluator, table_bytes: usize, threads: usize) -> Engine {
        let caches = (0..threads).map(|_| (SolverCache::new(), ScoreCache::new())).collect();
        Engine { evaluator, table: TranspositionTable::new(table_bytes), caches }
    }

    /// Clears the tables, so that earlier searches cannot change the scores of the next.
    pub fn forget(&mut self) {
        self.table.forget();
        self.caches.iter_mut().for_each(|(solved, _)| solved.forget());
    }

    pub fn search(&mut self, board: Board, limits: SearchLimits) -> SearchResult {
        if board.moves() != 0 {
            self.table.advance_age();
            return on_best_cpu!(|cpu| self.search_on_all_threads(cpu, board, limits));
        }
        if board.passed().moves() != 0 {
            let reply = self.search(board.passed(), limits);
            return SearchResult { best: None, score: -reply.score, ..reply };
        }
        SearchResult {
            best: None,
            score: board.final_margin() * DISC,
            depth: 0,
            exact: true,
            nodes: 1,
        }
    }

    pub(super) fn search_on_all_threads(
        &mut self,
        cpu: impl Cpu,
        board: Board,
        limits: SearchLimits,
    ) -> SearchResult {
        let coordinator = Coordinator::new(self.caches.len(), limits.deadlines);
        let mut searchers = self.caches.iter_mut().map(|(cache, scores)| Searcher {
            cpu,
            evaluator: self.evaluator,
            table: &self.table,
            coordinator: &coordinator,
            errors: PredictionErrors::of(self.evaluator),
            cache,
            scores,
            killers: [0; 65],
            nodes: 0,
            next_check: 0,
        });
        let mut own = searchers.next().expect("there is at least one thread");
        thread::scope(|scope| {
            // If a thread cannot be started, the search is only slower.
            let helpers: Vec<_> = searchers
                .flat_map(|mut helper| {
                    thread::Builder::new().spawn_scoped(scope, move || helper.deepen(board, limits))
                })
                .collect();
            let (mut draft, mut result) = own.deepen(board, limits);
            for helper in helpers {
                let (its_draft, its_result) = helper.join().expect("a search does not panic");
                let nodes = result.nodes + its_result.nodes;
                if its_draft > draft {
                    (draft, result) = (its_draft, its_result);
                }
                result.nodes = nodes;
            }
            result
        })
    }
}
