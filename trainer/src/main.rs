//! Makes the data that SearchPlayer is compiled with, from nothing but the rules and a seed.
//!
//! Only maintainers need this, so it is not part of the executable that students install. Each
//! subcommand has a module: `generations` for the weights, and one of its own name for the others.

mod book;
mod generations;
mod network;
mod network_model;
mod openings;
mod output;
mod probcut;
mod reproducible;
mod saved_games;
mod self_play;
mod slots;
mod weights_model;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use bots::othello::eval::packing::pack;
use clap::{Parser, Subcommand, value_parser};

use crate::generations::Trainer;
use crate::network::{NetworkTrainer, ROUNDS};
use crate::output::Output;

/// Make SearchPlayer's weights, network, ProbCut margins, book or balanced openings
#[derive(Parser)]
#[command(after_help = "The defaults are for the files in bots/data. Each kind uses the \
    kinds above it as they were compiled in, so build again after each.")]
struct Args {
    #[command(subcommand)]
    kind: DataKind,
}

#[derive(Subcommand)]
enum DataKind {
    /// Learn the evaluation from nothing, by self-play
    Weights {
        /// Rounds of playing and fitting; the file is saved after each
        #[arg(long, default_value_t = 52, value_parser = value_parser!(u32).range(1..))]
        generations: u32,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Learn the network, from games that the weights play and then from its own
    Network {
        /// Games in each of the four rounds; the file is saved after each round
        #[arg(long, default_value_t = 300_000, value_parser = value_parser!(u32).range(1..=2_000_000))]
        games: u32,
        /// Where games are saved as they are played, so that the same command can go on
        #[arg(long, value_name = "FOLDER", default_value = "target/self-play")]
        saved_games: PathBuf,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Measure how well shallow searches predict deep ones
    Probcut {
        /// Positions for each row of the table
        #[arg(long, default_value_t = 150, value_parser = value_parser!(u32).range(1..=100_000))]
        positions: u32,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Grow the opening book
    Book {
        /// The length of the longest lines
        #[arg(long, default_value_t = 14, value_parser = value_parser!(u32).range(1..=30))]
        moves: u32,
        /// The depth of the search that rates each move
        #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(4..=30))]
        depth: u32,
        #[command(flatten)]
        output: Output,
    },
    /// Find distinct, even openings of eight moves
    Openings {
        /// How many
        #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=5000))]
        count: u32,
        #[command(flatten)]
        run: RunArgs,
    },
}

#[derive(clap::Args)]
struct RunArgs {
    /// The same seed gives the same file, whatever the number of threads
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to work with [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    output: Output,
}

fn main() -> Result<()> {
    match Args::parse().kind {
        DataKind::Weights { generations, run } => {
            run.start()?;
            let (mut trainer, started) = (Trainer::new(run.seed), Instant::now());
            for number in 1..=generations {
                let made = trainer.next_generation();
                run.output.save(&pack(&made.weights.to_bytes()))?;
                eprintln!(
                    "generation {number}/{generations}: {} games, depth {}, error {:.2} discs, {} s",
                    made.games_so_far,
                    made.depth,
                    made.error,
                    started.elapsed().as_secs()
                );
            }
            Ok(())
        }
        DataKind::Network { games, saved_games, run } => {
            run.start()?;
            let mut trainer = NetworkTrainer::new(run.seed, games as usize, &saved_games);
            let started = Instant::now();
            for number in 1..=ROUNDS {
                run.output.save(&pack(&trainer.next_round()?))?;
                eprintln!("round {number}/{ROUNDS}: {} s", started.elapsed().as_secs());
            }
            Ok(())
        }
        DataKind::Probcut { positions, run } => {
            run.start()?;
            run.output.save(probcut::measure(run.seed, positions as usize).as_bytes())
        }
        DataKind::Book { moves, depth, output } => {
            output.check()?;
            output.save(book::grow(moves, depth).as_bytes())
        }
        DataKind::Openings { count, run } => {
            run.start()?;
            run.output.save(openings::find(run.seed, count as usize).as_bytes())
        }
    }
}

impl RunArgs {
    fn start(&self) -> Result<()> {
        self.output.check()?;
        let threads = self.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
        Ok(())
    }
}
