//! A referee, tournament runner and autograder for game-AI courses. `docs/architecture.md` is the map.
//!
//! The modules are listed from the lowest layer to the highest, and each may use only those before
//! it. They are private because the command line is the only interface that stays stable.

mod support;

mod schedule;

mod model;

mod process;

mod referee;

mod games;

mod store;

mod standings;

mod entrants;

mod runner;

mod grading;

mod report;

mod analyze;

mod web;

mod cli;

/// Runs the command that this process was started with, and gives its exit code.
pub fn main() -> std::process::ExitCode {
    // A keeper has to stay small and single-threaded, so nothing is set up before it.
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    match words.split_first() {
        Some((first, _)) if first == process::keeper::COMMAND => process::keeper::main(),
        Some((first, bot)) if first == games::custom::each_move::COMMAND => {
            games::custom::each_move::main(bot)
        }
        _ => cli::main(),
    }
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded_cases() -> proptest::prelude::ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::prelude::ProptestConfig { rng_seed, failure_persistence: None, ..Default::default() }
}
