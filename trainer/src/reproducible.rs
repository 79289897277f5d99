//! Keeps the results of training the same for any number of threads.

use bots::Random;
use bots::othello::eval::Evaluator;
use bots::othello::search::Engine;
use rand::SeedableRng;

/// A generator for each numbered piece of work, so that threads can take them in any order.
pub fn stream(seed: u64, number: usize) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(number as u64);
    random
}

/// A fresh engine for each piece of work, since a table's earlier entries can change a result.
pub fn new_engine() -> Engine {
    Engine::new(Evaluator::trained(), 2 << 20, 1)
}
