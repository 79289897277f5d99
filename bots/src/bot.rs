//! What every built-in player implements, and where its random choices come from.

use std::time::Duration;

use crate::game::Game;

/// A generator that gives the same numbers for a seed on every machine and in every release.
pub type Random = rand_chacha::ChaCha8Rng;

pub trait Bot<G: Game> {
    /// Does any slow setting up, before the clock runs.
    fn prepare(&mut self) {}

    /// A legal move in a game that is not over. `time_left` is `None` in an untimed game.
    fn choose(&mut self, position: &G, time_left: Option<Duration>) -> G::Move;
}
