//! What every built-in player implements, and where its random choices come from.

use std::env;
use std::time::Duration;

use anyhow::Result;

use crate::model::game::Game;
use crate::support::error::bad_input;
use crate::support::text::quote;

/// A generator that gives the same numbers for a seed on every machine and in every release.
pub type Random = rand_chacha::ChaCha8Rng;

pub trait Bot<G: Game> {
    /// Does any slow setting up, before the clock runs.
    fn prepare(&mut self) {}

    /// A legal move in a game that is not over. `time_left` is `None` in an untimed game.
    fn choose(&mut self, position: &G, time_left: Option<Duration>) -> G::Move;
}

/// The seed that the referee passed down, or else a fresh one.
pub fn seed_from_environment() -> Result<u64> {
    let Some(text) = env::var_os("TESTGAME_SEED") else { return Ok(rand::random()) };
    text.to_str().and_then(|text| text.trim().parse().ok()).ok_or_else(|| {
        let text = quote(text.as_encoded_bytes());
        bad_input!("TESTGAME_SEED is {text}; set it to a whole number such as 7, or unset it")
    })
}
