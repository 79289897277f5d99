//! `testgame analyze`: asks a built-in player, or the solver, about positions and games in a file.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use bots::othello::search_player::MOST_THREADS;
use clap::value_parser;

use crate::analyze::{self, AnalysisRequest};
use crate::games::othello::analysis_settings;
use crate::support::output::note;
use crate::support::refuse;

/// Find the best move in Othello positions, or the mistakes in whole games
#[derive(clap::Args)]
#[command(after_help = "\
FILE holds any mix of position lines (64 of X, O and -, then the side to move), diagrams of eight \
rows, transcripts (f5d6c3...), GGF and PGN. A finished game is reviewed move by move; an unfinished one \
stands for the position that it reaches. Scores are in discs, for the side to move.

Examples:
  testgame analyze endgames.obf --solve
  testgame analyze position.txt --player BetterPlayer
  echo f5d6c3 | testgame analyze - --json")]
pub struct Args {
    /// The positions and games; - is standard input
    file: PathBuf,

    /// The built-in player to ask, with any options
    #[arg(long, value_name = "BUILTIN", default_value = "SearchPlayer")]
    player: String,

    /// Find the exact final margin with perfect play; empty squares go to the winner
    #[arg(long, conflicts_with = "player")]
    solve: bool,

    /// Threads for SearchPlayer or the solver [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_THREADS)))]
    threads: Option<u32>,

    /// Review unfinished games move by move too
    #[arg(long)]
    review: bool,

    /// Count the leaves of each position's game tree to this depth instead
    #[arg(long, value_name = "DEPTH", visible_alias = "perft")]
    #[arg(value_parser = value_parser!(u32).range(0..=20))]
    #[arg(conflicts_with_all = ["player", "solve", "threads", "review"])]
    leaves: Option<u32>,

    /// The seed of a player that chooses at random [default: 0]
    #[arg(long, value_name = "N", conflicts_with_all = ["solve", "leaves"])]
    seed: Option<u64>,

    /// Print one line of JSON for each position
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let Args { file, player, solve, threads, review, leaves, seed, json } = args;
    if seed.is_some() && analysis_settings(&player)?.is_some() {
        refuse!("SearchPlayer analyses without chance; leave out --seed, or give another --player");
    }
    if threads.is_some() && player.to_lowercase().contains("threads") {
        refuse!("--threads and the player's own threads cannot both hold; keep one");
    }
    let seed = seed.unwrap_or(0);
    let request = AnalysisRequest { file, player, solve, threads, review, leaves, seed, json };
    let is_closed = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    match analyze::write_all(&mut io::stdout().lock(), &request, note) {
        // A reader such as `head` may close the pipe early.
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        done => done,
    }
}
