//! `testgame play`: one game, shown as it goes.

use anyhow::Result;
use serde::Serialize;

use super::flags::{BuildFlags, GameFlags, TimeLimit};
use super::serve::ServerFlags;
use crate::analyze::{Review, require_reviewable};
use crate::model::GameRecord;
use crate::report;
use crate::report::console::{Console, note_draining};
use crate::report::terminal::Terminal;
use crate::runner::play::single_game;
use crate::runner::signals;
use crate::support::output::print;

const PLAYERS: &str = "\
A player is:
  SimplePlayer, SearchPlayer:depth=4, Human   a built-in, with its options
  player, teams/a/bot, bot.py, bot.jar        a program, which runs in its own folder
  teams/a/                                    a submission, which is built in a copy
  \"cmd:python3 bot.py --fast\"                 a command; also gtp:, nboard: and java:CLASS
  NAME=PLAYER                                 any of these under a name

Examples:
  testgame . BetterPlayer --review
  testgame player SimplePlayer 60000
  testgame play Human BetterPlayer --web
  testgame play player SearchPlayer --clock 30s --json";

/// Play one game. The word `play` may be left out
#[derive(clap::Args)]
#[command(after_help = PLAYERS)]
pub struct Args {
    /// The player who moves first: a folder, a program or a built-in
    black: String,

    /// The other player, such as SimplePlayer
    white: String,

    /// Each side's clock, such as 60000 or 1m [default: no clock]
    #[arg(conflicts_with = "clock", allow_negative_numbers = true)]
    ms: Option<TimeLimit>,

    /// Forced first moves, as in "f5 d6"
    #[arg(long, value_name = "MOVES")]
    opening: Option<String>,

    /// Afterwards, show the few moves that cost most, and what to play instead
    #[arg(long)]
    review: bool,

    /// Print the game record
    #[arg(long)]
    json: bool,

    /// Show only the last board and the result
    #[arg(short, long)]
    quiet: bool,

    /// Show the game in the browser, where Human plays by clicking
    #[arg(long)]
    web: bool,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    build: BuildFlags,

    #[command(flatten)]
    server: ServerFlags,
}

#[derive(Serialize)]
struct ReviewedGame<'a> {
    #[serde(flatten)]
    record: &'a GameRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<Review>,
}

pub fn run(mut args: Args) -> Result<()> {
    signals::listen(false, note_draining)?;
    args.game.clock = args.game.clock.or(args.ms);
    let choices = args.game.choices()?;
    if args.review {
        require_reviewable(&*choices.defaults().game)?;
    }
    let listener = args.server.open_if(args.web, "--web")?;
    let prepared = single_game::prepare(
        [&args.black, &args.white],
        args.opening.as_deref().unwrap_or_default(),
        &choices,
        &args.build.choices()?,
        &Console::default(),
    )?;
    let (game, spec) = (prepared.game.clone(), &prepared.spec);
    let (server, page) =
        listener.map(|listener| listener.show_game(game.clone(), spec)).transpose()?.unzip();
    let terminal = Terminal::open(game.clone(), spec, args.quiet)?;
    let played = match &page {
        Some(page) => prepared.play(&page.beside(&terminal)),
        None => prepared.play(&terminal),
    };
    terminal.close();
    let (played, server) = match (played, server) {
        (Err(cause), Some(server)) => return Err(server.linger_after_void(cause)),
        (played, server) => (played?, server),
    };
    if let Some(page) = page {
        page.finish(&played);
    }
    let record = &played.record;
    let review = || args.review.then(|| Review::of(record, None, || ())).transpose();
    if args.json {
        print(&serde_json::to_string(&ReviewedGame { record, review: review()? })?)?;
    } else {
        print(&report::game::result(&*game, record)?)?;
        if let Some(review) = review()? {
            print(&format!("\n{}", review.text()))?;
        }
    }
    if let Some(server) = server {
        server.linger();
    }
    Ok(())
}
