//! SearchPlayer: the opening book, then the [engine](super::search) within the clock.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rand::seq::{IndexedRandom, IteratorRandom};

use super::board::{Square, squares};
use super::book::BOOK;
use super::eval::Evaluator;
use super::pace;
use super::rules::{Move, Othello};
use super::search::{Engine, SearchLimits};
use crate::{Bot, Random};

pub const MOST_THREADS: u32 = 64;

/// With the weights, the largest table still fits in the students' 768 MiB.
pub const MOST_TABLE_MIB: u32 = 640;

#[derive(Clone, Copy)]
pub struct SearchSettings {
    /// The depth to search to, or `None` for as deep as time allows.
    pub depth: Option<u32>,
    pub threads: u32,
    pub table_mib: u32,
    /// A handicap: what remains of a self-imposed time limit for the whole game.
    pub budget: Option<Duration>,
    /// How many more of its moves it chooses at random, so that its games differ.
    pub random_moves: u32,
    pub book: bool,
    pub probcut: bool,
    pub eval: Eval,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Eval {
    Network,
    Patterns,
    Squares,
    Discs,
}

impl SearchSettings {
    /// The default settings that suit this evaluation and depth.
    pub fn new(eval: Eval, depth: Option<u32>) -> SearchSettings {
        let is_learnt = matches!(eval, Eval::Network | Eval::Patterns);
        SearchSettings {
            depth,
            threads: 1,
            table_mib: if depth.is_some_and(|depth| depth <= 8) { 2 } else { 64 },
            budget: None,
            random_moves: 0,
            // A depth or a simple evaluation turns the book off, so that it applies from move one.
            book: depth.is_none() && is_learnt,
            // ProbCut's margins fit only the learnt evaluations.
            probcut: is_learnt,
            eval,
        }
    }

    pub fn engine(&self) -> Engine {
        let evaluator = match self.eval {
            Eval::Network => Evaluator::network(),
            Eval::Patterns => Evaluator::trained(),
            Eval::Squares => Evaluator::Squares,
            Eval::Discs => Evaluator::Discs,
        };
        Engine::new(evaluator, (self.table_mib as usize) << 20, self.threads as usize)
    }

    /// The limits of a search that starts now. The clock applies even when a depth is set.
    pub fn limits(&self, time_left: Option<Duration>, empties: u32) -> SearchLimits {
        let by_the_clock = time_left.map(|time_left| pace::spendable(time_left, empties));
        let spendable = by_the_clock.into_iter().chain(self.budget).min();
        let mut deadlines = pace::deadlines(Instant::now(), spendable, empties);
        if self.depth.is_some() {
            deadlines.soft = deadlines.hard;
        }
        SearchLimits {
            depth: self.depth.unwrap_or(SearchLimits::SOLVE.depth),
            selective: self.probcut,
            deadlines: (spendable.is_some() || self.depth.is_none()).then_some(deadlines),
        }
    }
}

struct SearchPlayer {
    settings: SearchSettings,
    /// The engine is made on first use, so that checking the options costs nothing.
    engine: Option<Engine>,
    random: Random,
}

pub fn player(settings: SearchSettings, random: Random) -> Box<dyn Bot<Othello>> {
    Box::new(SearchPlayer { settings, engine: None, random })
}

/// The original DeepKwok was never published. The course describes it as alpha-beta with a book, a
/// transposition table and time management. Ours is that, with the course's table of squares.
pub fn deep_kwok(random: Random) -> Box<dyn Bot<Othello>> {
    let usual = SearchSettings::new(Eval::Squares, None);
    player(SearchSettings { book: true, table_mib: 16, ..usual }, random)
}

impl SearchPlayer {
    fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_with(|| self.settings.engine())
    }

    fn without_thinking(&mut self, position: &Othello) -> Option<Square> {
        let moves = position.board.moves();
        if self.settings.random_moves > 0 {
            self.settings.random_moves -= 1;
            squares(moves).choose(&mut self.random)
        } else if moves.count_ones() == 1 {
            squares(moves).next()
        } else if self.settings.book {
            BOOK.moves(position.board).choose(&mut self.random).copied()
        } else {
            None
        }
    }
}

impl Bot<Othello> for SearchPlayer {
    fn prepare(&mut self) {
        self.engine();
        if self.settings.book {
            LazyLock::force(&BOOK);
        }
    }

    fn choose(&mut self, position: &Othello, time_left: Option<Duration>) -> Move {
        if position.board.moves() == 0 {
            return Move::Pass;
        }
        let asked = Instant::now();
        let limits = self.settings.limits(time_left, position.board.empties());
        let chosen = self.without_thinking(position);
        let chosen = chosen.or_else(|| self.engine().search(position.board, limits).best);
        let budget = &mut self.settings.budget;
        *budget = budget.map(|budget| budget.saturating_sub(asked.elapsed()));
        chosen.map_or(Move::Pass, Move::Place)
    }
}
