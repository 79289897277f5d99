//! The rules of the four compiled games, and the built-in players that search them.
//!
//! This is a crate of its own for two reasons. A player here cannot reach the referee, the results
//! or any file, so it knows no more of a game than a student's bot does. And this is the only code
//! whose speed decides results, so it alone is compiled with every optimisation.
//!
//! Start with the [`game::Game`] and [`Bot`] traits. Each game's module has a function for each of
//! its players. Those functions are not generic, so that the searches are compiled here and not in
//! the crate that calls them.

pub mod alpha_beta;
mod bot;
pub mod clock;
pub mod game;
pub mod gomoku;
pub mod mcts;
pub mod network;
pub mod nim;
pub mod othello;
pub mod simple;

pub use bot::{Bot, Random};

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded_cases() -> proptest::prelude::ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::prelude::ProptestConfig { rng_seed, failure_persistence: None, ..Default::default() }
}
