//! The built-in players. They see only the rules of a game.
//!
//! A game's players are a folder with a [`Roster`](roster::Roster), and a line in [`ROSTERS`].

mod alpha_beta;
mod clock;
mod gomoku;
mod lines;
mod mcts;
mod network;
mod nim;
mod options;
pub mod othello;
mod roster;
mod simple;

use std::env;
use std::time::Duration;

use anyhow::Result;

use self::roster::AnyRoster;
use crate::error::bad_input;
use crate::game::Game;
use crate::text::{quote, suggest};

const ROSTERS: &[&dyn AnyRoster] =
    &[&othello::ROSTER, &gomoku::ROSTER, &network::ROSTER, &nim::ROSTER];

/// A generator that gives the same numbers for a seed on every machine and in every release.
pub type Random = rand_chacha::ChaCha8Rng;

pub trait Bot<G: Game> {
    /// Does any slow setting up, before the clock runs.
    fn prepare(&mut self) {}

    /// A legal move in a game that is not over. `time_left` is `None` in an untimed game.
    fn choose(&mut self, position: &G, time_left: Option<Duration>) -> G::Move;
}

/// Whether the name before any `:` is a built-in of some game.
pub fn is_builtin(spec: &str) -> bool {
    let (name, _) = options::split(spec);
    ROSTERS.iter().flat_map(|roster| roster.names()).any(|known| known.eq_ignore_ascii_case(name))
}

pub fn names(game: &str) -> Vec<&'static str> {
    roster(game).map_or_else(|_| Vec::new(), |roster| roster.names())
}

/// Checks a player's name and options, and spells them in the standard way.
pub fn canonical(game: &str, spec: &str) -> Result<String> {
    roster(game)?.canonical(spec)
}

/// Lines of even first moves, if the game's search has made any.
pub fn balanced_openings(game: &str) -> Option<&'static str> {
    roster(game).ok()?.balanced_openings()
}

/// Gives the first seat's expected lead after some moves, or `None` if they are not legal.
pub type Evaluator = fn(&[String]) -> Option<f32>;

pub fn evaluator(game: &str) -> Option<Evaluator> {
    (game == othello::ROSTER.game).then_some(othello::evaluate_line)
}

/// Plays one game on stdin and stdout.
pub fn serve(game: &str, spec: &str, seat: &str, seed: u64) -> Result<()> {
    roster(game)?.serve(spec, seat, seed)
}

/// The seed that the referee passed down, or else a fresh one.
pub fn seed_from_environment() -> Result<u64> {
    let Some(text) = env::var_os("TESTGAME_SEED") else { return Ok(rand::random()) };
    text.to_str().and_then(|text| text.trim().parse().ok()).ok_or_else(|| {
        let text = quote(text.as_encoded_bytes());
        bad_input!("TESTGAME_SEED is {text}; set it to a whole number such as 7, or unset it")
    })
}

fn roster(game: &str) -> Result<&'static dyn AnyRoster> {
    ROSTERS.iter().copied().find(|roster| roster.game() == game).ok_or_else(|| {
        let games: Vec<_> = ROSTERS.iter().map(|roster| roster.game()).collect();
        bad_input!("no game {}; {}", quote(game), suggest(game, &games))
    })
}
