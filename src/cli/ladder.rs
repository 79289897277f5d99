//! `testgame ladder`: a practice round, or one every so often.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;

use super::flags::SwitchArg;
use super::serve::ServerFlags;
use super::tournament::ContestFlags;
use crate::model::{Millis, as_ms, readable_ms};
use crate::report;
use crate::report::console::{Console, note_draining};
use crate::runner::ladder::{self, LadderRound};
use crate::runner::signals;
use crate::standings::Standings;
use crate::store::Ledger;
use crate::support::interrupt::Interrupted;
use crate::support::output::{note, print, warn};
use crate::support::{Refusal, printable_lines, refuse};
use crate::web::{BoundServer, Server};

const ABOUT: &str = "\
Each round reads the entrants again, builds those that changed, and plays only their games.
A round that was interrupted goes on.

Examples:
  testgame ladder roster.csv BetterPlayer --clock 10s --out results/ladder    one round, as from cron
  testgame ladder --out results/ladder --every 1h --serve
  testgame standings results/ladder --history";

/// Play a practice round of the teams that have changed
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// As for `tournament`. Those of earlier rounds are read again too
    #[arg(value_name = "ENTRANT")]
    pub entrants: Vec<String>,

    /// The ladder's folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Keep running, and begin a round this often, as in 1h
    #[arg(long, value_name = "TIME")]
    every: Option<Millis>,

    /// Give a random alias to each team that has none in the roster's alias column
    #[arg(long, switch())]
    aliases: Option<bool>,

    /// Show the standings and the games in the browser as they go
    #[arg(long)]
    serve: bool,

    #[command(flatten)]
    contest: ContestFlags,

    #[command(flatten)]
    server: ServerFlags,
}

/// The web server. Its port is bound at once, but it can serve only after the first round is
/// planned.
struct Pages {
    listener: Option<BoundServer>,
    server: Option<Server>,
}

pub fn run(args: Args) -> Result<()> {
    let Some(out) = &args.out else { refuse!("there is nowhere to put the ladder; add --out DIR") };
    if args.every.is_some_and(|every| every < Millis::seconds(1)) {
        refuse!("--every is under a second; give a longer time, as in 1h");
    }
    signals::listen(false, note_draining)?;
    let mut pages = Pages { listener: args.server.open_if(args.serve, "--serve")?, server: None };
    let mut began = Instant::now();
    let first = play_round(&args, out, &mut pages);
    let Some(every) = args.every else {
        first?;
        if let Some(server) = pages.server {
            server.linger();
        }
        return Ok(());
    };
    // A refusal in the first round ends the command. In a later round it is only a warning, because
    // the staff can mend the input while the ladder runs.
    let mut played = match first {
        Err(cause) if cause.is::<Refusal>() => return Err(cause),
        first => first,
    };
    loop {
        match played {
            Err(cause) if cause.is::<Interrupted>() => return Err(cause),
            Err(cause) => warn(&printable_lines(&format!("this round has to wait: {cause:#}"))),
            Ok(()) => {}
        }
        let wait = every.duration().saturating_sub(began.elapsed());
        note(&format!("The next round begins in {}.", readable_ms(as_ms(wait))));
        ladder::wait_until(began + every.duration())?;
        began = Instant::now();
        played = play_round(&args, out, &mut pages);
    }
}

fn play_round(args: &Args, out: &Path, pages: &mut Pages) -> Result<()> {
    let request = args.contest.request(out, &args.entrants)?;
    let console = Console::default();
    let mut planned = request.plan(&LadderRound { aliases: args.aliases }, &console)?;
    if let Some(listener) = pages.listener.take() {
        pages.server =
            Some(listener.show_tournament(Ledger::read(planned.ledger.folder().clone())?)?);
    }
    planned.play(&console).inspect_err(|_| {
        note("Stopped. Finished games are kept, and the next run goes on with this round.")
    })?;
    print(&report::standings::text(&Standings::of(&planned.ledger), planned.ledger.tournament()))
}
