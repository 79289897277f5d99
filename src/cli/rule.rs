//! `testgame rule`: the staff set a game's result.

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;

use crate::report::console::Console;
use crate::report::game::headline;
use crate::runner::decisions::{self, RuledResult};
use crate::runner::play::open_results;
use crate::support::output::print;

/// Set a game's result. What was played stays on record
#[derive(clap::Args)]
#[command(group = ArgGroup::new("result").required(true))]
#[command(
    after_help = "Example:\n  testgame rule results/final 3fa9c2 --winner alpha --reason \"our fault\""
)]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// The game's id, or any part that fits only one
    game_id: String,

    /// The team or the colour that wins
    #[arg(long, value_name = "NAME", group = "result")]
    winner: Option<String>,

    /// Half a point each
    #[arg(long, group = "result")]
    draw: bool,

    /// No point for either
    #[arg(long, group = "result")]
    both_lose: bool,

    /// Why; the standings show it
    #[arg(long, value_name = "TEXT", value_parser = super::flags::reason)]
    reason: String,

    /// Pair later rounds by the new result, even if that sets played games aside
    #[arg(long)]
    pair_again: bool,
}

pub fn run(args: Args) -> Result<()> {
    let result = match args.winner {
        Some(winner) => RuledResult::Winner(winner),
        None if args.draw => RuledResult::Draw,
        None => RuledResult::BothLose,
    };
    let mut ledger = open_results(&args.dir)?;
    let game = decisions::rule(
        &mut ledger,
        &args.game_id,
        result,
        args.reason,
        args.pair_again,
        &Console::default(),
    )?;
    print(&format!("Ruled in {}: {}", game.id, headline(&game)))
}
