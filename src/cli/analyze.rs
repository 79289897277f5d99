//! `testgame analyze`: reviews a team's lost games, or asks a built-in player about a file.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use bots::othello::search_player::MOST_THREADS;
use clap::value_parser;

use super::flags::count;
use crate::analyze::{self, AnalysisRequest, LossesRequest};
use crate::games::othello::analysis_settings;
use crate::store::Ledger;
use crate::support::output::note;
use crate::support::{quote_path, refuse, shell_word};

const USUAL_GAMES: usize = 10;

/// Show the moves that cost a bot its games, or find the best move
#[derive(clap::Args)]
#[command(after_help = "\
A file holds any mix of position lines (64 of X, O and -, then the side to move), diagrams of eight \
rows, transcripts (f5d6c3...), GGF and PGN. A finished game is reviewed move by move; an unfinished one \
stands for the position that it reaches. Scores are in discs, for the side to move.

Examples:
  testgame analyze results/mine --team mybot
  testgame analyze endgames.obf --solve
  testgame analyze position.txt --player BetterPlayer
  echo f5d6c3 | testgame analyze - --json")]
pub struct Args {
    /// A results folder, or a file of Othello positions and games; - is standard input
    #[arg(value_name = "DIR|FILE")]
    file: PathBuf,

    /// One game of the results folder, by any part of its id that fits only one
    game_id: Option<String>,

    /// Review the games that this team lost in the results folder
    #[arg(long, value_name = "NAME")]
    team: Option<String>,

    /// How many lost games to review, the closest first [default: 10]
    #[arg(long, value_name = "N", value_parser = count, conflicts_with = "game_id")]
    games: Option<usize>,

    /// The built-in player to ask about a file, with any options [default: SearchPlayer]
    #[arg(long, value_name = "BUILTIN")]
    player: Option<String>,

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

    /// Print one line of JSON for each position, or each game of a results folder
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let is_for_folder = args.team.is_some() || args.game_id.is_some() || args.games.is_some();
    if is_for_folder && args.file.is_file() {
        refuse!(
            "--team, --games and a game's id are for a results folder, and {} is a file; leave them out",
            quote_path(&args.file)
        );
    }
    let done = if is_for_folder || args.file.is_dir() { of_folder(args) } else { of_file(args) };
    let is_closed = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    match done {
        // A reader such as `head` may close the pipe early.
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        done => done,
    }
}

fn of_folder(args: Args) -> Result<()> {
    let ledger = Ledger::open(&args.file)?;
    // `--review` is allowed, since it asks for what happens anyway.
    let has_value = args.player.is_some() || args.threads.or(args.leaves).is_some();
    if has_value || args.solve || args.seed.is_some() {
        refuse!(
            "a results folder takes only --team, --games and --json; for the other flags, give a file from `testgame export {} --format ggf`",
            shell_word(&args.file)
        );
    }
    let request = LossesRequest {
        ledger: &ledger,
        team: args.team.as_deref(),
        game_id: args.game_id.as_deref(),
        most_games: args.games.unwrap_or(USUAL_GAMES),
        json: args.json,
    };
    request.write(&mut io::stdout().lock(), note)
}

fn of_file(args: Args) -> Result<()> {
    let Args { file, player, solve, threads, review, leaves, seed, json, .. } = args;
    let player = player.unwrap_or("SearchPlayer".into());
    if seed.is_some() && analysis_settings(&player, false)?.is_some() {
        refuse!("SearchPlayer analyses without chance; leave out --seed, or give another --player");
    }
    if threads.is_some() && player.to_lowercase().contains("threads") {
        refuse!("--threads and the player's own threads cannot both hold; keep one");
    }
    let seed = seed.unwrap_or(0);
    let request = AnalysisRequest { file, player, solve, threads, review, leaves, seed, json };
    analyze::write_all(&mut io::stdout().lock(), &request, note)
}
