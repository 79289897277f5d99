//! Makes the data that SearchPlayer is compiled with, from nothing but the rules and a seed.
//!
//! Only maintainers need this, so it is not part of the executable that students install. Each
//! subcommand has a module: `generations` for the weights, and one of its own name for the others.

mod book;
mod generations;
mod network;
mod network_model;
mod openings;
mod probcut;
mod reproducible;
mod self_play;
mod slots;
mod weights_model;

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use bots::othello::eval::packing::pack;
use clap::{Parser, Subcommand, value_parser};
use tempfile::NamedTempFile;

use crate::generations::Trainer;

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
        /// Games that the weights play; the network plays half as many
        #[arg(long, default_value_t = 600_000, value_parser = value_parser!(u32).range(1..=5_000_000))]
        games: u32,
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

#[derive(clap::Args)]
struct Output {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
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
        DataKind::Network { games, run } => {
            run.start()?;
            eprintln!("Playing {} games, and fitting the network to them.", games + games / 2);
            run.output.save(&pack(&network::train(run.seed, games as usize)))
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

impl Output {
    /// Finds a bad path now, rather than after an hour's work.
    fn check(&self) -> Result<()> {
        let shown = self.out.display();
        match fs::metadata(&self.out) {
            Ok(found) if !found.is_file() => {
                bail!("{shown} is not a file; give --out a file's name")
            }
            Ok(_) if !self.force => bail!("{shown} exists; add --force to replace it"),
            _ => self.draft().map(drop),
        }
    }

    /// Replaces the file in one step, so that an interrupted run leaves the last whole version.
    fn save(&self, bytes: &[u8]) -> Result<()> {
        let mut draft = self.draft()?;
        draft.write_all(bytes)?;
        draft.persist(&self.out)?;
        Ok(())
    }

    fn draft(&self) -> Result<NamedTempFile> {
        tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(self.out.with_file_name("."))
            .with_context(|| format!("cannot write {}; choose another --out", self.out.display()))
    }
}
