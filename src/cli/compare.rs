//! `testgame compare`: says whether a new version of a bot is better than an old one.

use anyhow::Result;

use super::flags::{BuildFlags, GameFlags, count};
use crate::model::Millis;
use crate::report;
use crate::report::console::{Console, note_draining};
use crate::runner::compare::CompareRequest;
use crate::runner::signals;
use crate::support::interrupt;
use crate::support::output::{print, print_json};

const ABOUT: &str = "\
Both play the same built-in opponents until the answer is clear. Unless you give
--clock or --pace, each is told that it has 2s a game, but may take longer.

Example:
  cp -r mybot old              keep a copy, and then change mybot
  testgame compare mybot old";

/// Find out whether a new version of a bot is better than an old one
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// The new bot: a folder, a program or a built-in player
    new: String,

    /// The bot to compare it with
    old: String,

    /// Stop after this long, clear or not
    #[arg(long, value_name = "TIME", default_value = "10m")]
    time_budget: Millis,

    /// Print the answer as JSON
    #[arg(long)]
    json: bool,

    /// Games at once [default: what cores and memory allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    jobs: Option<usize>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(args: Args) -> Result<()> {
    signals::listen(false, note_draining)?;
    let request = CompareRequest {
        players: [args.new, args.old],
        games: args.game.choices()?,
        class: args.build.choices()?,
        jobs: args.jobs,
        time_budget: args.time_budget,
    };
    let comparison = request.run(&Console::default())?;
    if args.json {
        print_json(&comparison)?;
    } else {
        print(&report::comparison::text(&comparison))?;
    }
    Ok(interrupt::check()?)
}
