//! `testgame rule`: the staff set a game's result.

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;

use crate::model::record::now_ms;
use crate::report::game::headline;
use crate::runner::record_decision;
use crate::store::{Decision, Entry, Ledger, Ruling};
use crate::support::error::refuse;
use crate::support::output::print;
use crate::support::text::{quote, suggest};

/// Set a game's result. What was played stays on record
#[derive(clap::Args)]
#[command(group = ArgGroup::new("result").required(true))]
#[command(
    after_help = "Example:\n  testgame rule results/final 3fa9c2 --winner alpha --reason \"our data file was missing\""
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
}

pub fn run(args: Args) -> Result<()> {
    let mut ledger = Ledger::open(&args.dir)?;
    let game = ledger.find(&args.game_id)?.clone();
    let names = game.fixture.seats().map(|entrant| ledger.tournament.entrants[entrant].name());
    let decision = match &args.winner {
        Some(winner) => {
            let by_colour = || {
                ledger.game.info().seats.iter().position(|seat| seat.eq_ignore_ascii_case(winner))
            };
            let Some(seat) = names.iter().position(|name| name == winner).or_else(by_colour) else {
                refuse!(
                    "{} did not play in {}; {}",
                    quote(winner),
                    game.id,
                    suggest(winner, &names)
                );
            };
            [Decision::FirstWins, Decision::SecondWins][seat]
        }
        None if args.draw => Decision::Draw,
        None => Decision::BothLose,
    };
    let ruling = Ruling {
        game: game.id.clone(),
        revisions: game.revisions,
        decision,
        reason: args.reason,
        at_ms: now_ms(),
    };
    record_decision(&mut ledger, Entry::Ruling(ruling))?;
    print(&format!("Ruled in {}: {}", game.id, headline(&ledger.load(&game)?.record)))
}
