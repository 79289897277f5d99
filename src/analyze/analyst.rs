//! Analyses one position. The engine gives a move and a score, and other players give only a move.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Result;
use bots::Bot;
use bots::game::{Game, Seat};
use bots::othello::eval::DISC;
use bots::othello::rules::{Move, Othello};
use bots::othello::search::{Engine, SearchLimits, SearchResult};
use bots::othello::search_player::SearchSettings;
use serde_json::{Value, json};

use crate::games::othello::{BUILTINS, analysis_settings};
use crate::support::refuse;

/// The most empty squares that may be solved. More would take days.
pub const MOST_SOLVED_EMPTIES: u32 = 36;

/// A table of 1 MiB holds what is worth keeping of a solution with this many empty squares.
const EMPTIES_FOR_ONE_MIB: u32 = 18;

/// A review searches this deep, unless the player has a depth of its own.
const REVIEW_DEPTH: u32 = 12;

/// A review is exact from this many empty squares.
const REVIEW_EXACT_EMPTIES: u32 = 18;
/// With `--solve`, a review is exact from this many empty squares.
const SOLVING_REVIEW_EXACT_EMPTIES: u32 = 24;

pub enum Analyst {
    /// The engine is made on first use, since each position that is solved gets one of its own.
    Engine {
        engine: Option<Engine>,
        settings: SearchSettings,
        solve: bool,
    },
    Player(Box<dyn Bot<Othello>>),
}

pub struct Analysis {
    /// `None` when the game is over.
    pub best: Option<Move>,
    pub estimate: Option<Estimate>,
    pub nodes: u64,
    pub took: Duration,
}

#[derive(Clone, Copy)]
pub struct Estimate {
    /// The score for the side to move. One disc is worth [`DISC`].
    pub score: i32,
    pub exact: bool,
    pub depth: u32,
}

impl Analyst {
    pub fn new(player: &str, solve: bool, threads: Option<u32>, seed: u64) -> Result<Analyst> {
        let bot = BUILTINS.build(player, seed)?;
        match analysis_settings(player, solve)? {
            Some(settings) if settings.random_moves > 0 => {
                refuse!("SearchPlayer analyses without chance; leave out its option random")
            }
            Some(mut settings) => {
                settings.threads = threads.unwrap_or(settings.threads);
                Ok(Analyst::Engine { engine: None, settings, solve })
            }
            None if threads.is_some_and(|threads| threads > 1) => {
                refuse!("only SearchPlayer and --solve can use more threads; leave out --threads")
            }
            None => Ok(Analyst::Player(bot)),
        }
    }

    /// Starts from empty tables, so that the order of a file's lines does not change the results.
    pub fn analyze(&mut self, position: &Othello) -> Analysis {
        match self {
            Analyst::Engine { settings, solve: true, .. } => {
                // Clearing a large table would take longer than solving a small position.
                let doublings = position.board.empties().saturating_sub(EMPTIES_FOR_ONE_MIB);
                let table_mib = 2u32.saturating_pow(doublings).min(settings.table_mib);
                let mut engine = SearchSettings { table_mib, ..*settings }.engine();
                Analysis::search(&mut engine, position, SearchLimits::SOLVE)
            }
            Analyst::Engine { engine, settings, solve: false } => {
                let engine = engine.get_or_insert_with(|| settings.engine());
                engine.forget();
                let untimed = settings.limits(None, position.board.empties());
                Analysis::search(engine, position, untimed)
            }
            Analyst::Player(bot) => {
                let started = Instant::now();
                let best = position.outcome().is_none().then(|| bot.choose(position, None));
                Analysis { best, estimate: None, nodes: 0, took: started.elapsed() }
            }
        }
    }

    /// Analyses a position of a game. Also returns how much `played` lost against the best move.
    pub fn review_move(&mut self, position: &Othello, played: Move) -> (Analysis, Option<i32>) {
        let Analyst::Engine { engine, settings, solve } = self else {
            return (self.analyze(position), None);
        };
        let engine = engine.get_or_insert_with(|| settings.engine());
        let (started, empties) = (Instant::now(), position.board.empties());
        let solved =
            empties <= if *solve { SOLVING_REVIEW_EXACT_EMPTIES } else { REVIEW_EXACT_EMPTIES };
        let depth = settings.depth.unwrap_or(if solved { empties } else { REVIEW_DEPTH });
        let limits = SearchLimits { depth, deadlines: None, ..settings.limits(None, empties) };
        let mut result = engine.search(position.board, limits);
        let mut loss = 0;
        if let Move::Place(square) = played
            && result.best != Some(square)
        {
            // Searching to the same total depth makes the two scores comparable.
            let limits = SearchLimits { depth: depth - 1, ..limits };
            let reply = engine.search(position.board.played(square), limits);
            result.nodes += reply.nodes;
            loss = (result.score + reply.score).max(0);
        }
        (Analysis::found(position, result, started), Some(loss))
    }
}

impl Analysis {
    fn search(engine: &mut Engine, position: &Othello, limits: SearchLimits) -> Analysis {
        let started = Instant::now();
        Analysis::found(position, engine.search(position.board, limits), started)
    }

    fn found(position: &Othello, result: SearchResult, started: Instant) -> Analysis {
        let SearchResult { best, score, depth, exact, nodes } = result;
        Analysis {
            best: position.outcome().is_none().then(|| best.map_or(Move::Pass, Move::Place)),
            estimate: Some(Estimate { score, exact, depth }),
            nodes,
            took: started.elapsed(),
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "move": self.best.map(|best| best.to_string()),
            "score": self.estimate.map(|estimate| discs(estimate.score)),
            "exact": self.estimate.is_some_and(|estimate| estimate.exact),
            "depth": self.estimate.map(|estimate| estimate.depth),
            "nodes": self.nodes,
            "ms": milliseconds(self.took),
        })
    }
}

impl Estimate {
    /// Another score, shown as precisely as this one.
    pub fn with_score(self, score: i32) -> Estimate {
        Estimate { score, ..self }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.exact { 0 } else { 1 };
        write!(f, "{:+.decimals$}", f64::from(self.score) / f64::from(DISC))
    }
}

/// A score in discs, as a whole number if it is one.
pub fn discs(score: i32) -> Value {
    match score % DISC {
        0 => json!(score / DISC),
        _ => json!((f64::from(score) * 100.0 / f64::from(DISC)).round() / 100.0),
    }
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

pub fn side(seat: Seat) -> &'static str {
    ["Black", "White"][seat]
}
