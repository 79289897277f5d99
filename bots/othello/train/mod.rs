//! Makes all of SearchPlayer's data from nothing but the rules and a seed.

pub mod book;
pub mod errors;
pub mod generations;
mod model;
pub mod openings;
mod self_play;

use rand::SeedableRng;

use super::eval::Evaluator;
use super::search::Engine;
use crate::bots::Random;

/// A generator for each numbered piece of work, so that threads can take them in any order.
fn stream(seed: u64, number: usize) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(number as u64);
    random
}

/// Each piece of work gets a new engine too, as what a table remembers can change a result.
fn new_engine() -> Engine {
    Engine::new(Evaluator::trained(), 2 << 20, 1)
}
