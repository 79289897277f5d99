//! SearchPlayer: the opening book, then the [engine](super::search) within the clock.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use rand::seq::IndexedRandom;

use super::book::BOOK;
use super::eval::Evaluator;
use super::pace;
use super::search::{Engine, SearchLimits};
use crate::bots::options::{self, Options};
use crate::bots::{Bot, Random};
use crate::games::othello::board::{Square, squares};
use crate::games::othello::rules::{Move, Othello};
use crate::model::units::Millis;

pub const MOST_THREADS: u32 = 64;

/// With the weights, the largest table still fits in the students' 768 MiB.
const MOST_TABLE_MIB: u32 = 640;

/// SearchPlayer's options, with their defaults filled in.
#[derive(Clone, Copy)]
pub struct SearchSettings {
    /// `None` for as deep as time allows.
    pub depth: Option<u32>,
    pub threads: u32,
    pub table_mib: u32,
    /// A handicap: what remains of a self-imposed time limit for the whole game.
    budget: Option<Duration>,
    book: bool,
    probcut: bool,
    eval: Eval,
}

#[derive(Clone, Copy, PartialEq)]
enum Eval {
    Network,
    Patterns,
    Squares,
    Discs,
}

impl SearchSettings {
    /// The settings in `spec` for an analysis, if that names SearchPlayer.
    pub fn of(spec: &str) -> Result<Option<SearchSettings>> {
        let (name, text) = options::split(spec);
        let named = name.eq_ignore_ascii_case("SearchPlayer");
        let read =
            || SearchSettings::read(&mut Options::parse("SearchPlayer", text)?, Eval::Patterns);
        named.then(read).transpose()
    }

    /// `usual` is the evaluation unless a depth is set. Rubrics count on a depth to keep its strength.
    fn read(options: &mut Options, usual: Eval) -> Result<SearchSettings> {
        let evals = [
            ("network", Eval::Network),
            ("patterns", Eval::Patterns),
            ("squares", Eval::Squares),
            ("discs", Eval::Discs),
        ];
        let chosen = options.choice("eval", &evals)?;
        let depth = options.number("depth", 1..=60)?;
        let eval = chosen.unwrap_or(depth.map_or(usual, |_| Eval::Patterns));
        let is_learnt = matches!(eval, Eval::Network | Eval::Patterns);
        let shallow = depth.is_some_and(|depth| depth <= 8);
        Ok(SearchSettings {
            depth,
            threads: options.number("threads", 1..=MOST_THREADS)?.unwrap_or(1),
            table_mib: options.number("table", 1..=MOST_TABLE_MIB)?.unwrap_or(if shallow {
                2
            } else {
                64
            }),
            budget: options.get("budget", "a duration, such as 500ms", |text| {
                text.parse().ok().map(Millis::duration)
            })?,
            // Setting a depth or a simple evaluation turns the book off, so that it applies from the
            // first move.
            book: options.switch("book")?.unwrap_or(depth.is_none() && is_learnt),
            // ProbCut's margins fit only the learnt evaluations.
            probcut: options.switch("probcut")?.unwrap_or(is_learnt),
            eval,
        })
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
    /// Made on first use, so that checking the options costs nothing.
    engine: Option<Engine>,
    random: Random,
}

pub fn build(options: &mut Options, random: Random) -> Result<Box<dyn Bot<Othello>>> {
    Ok(Box::new(SearchPlayer {
        settings: SearchSettings::read(options, Eval::Network)?,
        engine: None,
        random,
    }))
}

/// The original was never published. The course calls it alpha-beta with a book, a transposition
/// table and time management, so ours is that, with the course's own table of squares.
pub fn deep_kwok(_: &mut Options, random: Random) -> Result<Box<dyn Bot<Othello>>> {
    build(&mut Options::parse("DeepKwok", "eval=squares,book=on,table=16")?, random)
}

impl SearchPlayer {
    fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_with(|| self.settings.engine())
    }

    fn without_thinking(&mut self, position: &Othello) -> Option<Square> {
        let moves = position.board.moves();
        if moves.count_ones() == 1 {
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
