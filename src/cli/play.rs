//! `testgame play`: one game, shown as it goes.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::flags::{self, GameFlags, IsolationFlags, TimeLimit};
use super::serve::ServerFlags;
use crate::entrants::{Reader, Workshop, enrol, hidden_paths};
use crate::games::AnyGame;
use crate::model::game::Seat;
use crate::model::spec::{Contestant, GameSpec, Limits};
use crate::process::{Cores, scratch_folder};
use crate::referee::fault::Fault;
use crate::referee::{Conditions, Launcher, Played};
use crate::report;
use crate::report::terminal::Terminal;
use crate::runner::{isolation, signals};
use crate::support::error::refuse;
use crate::support::output::{note, print, warn};
use crate::support::text::{printable, printable_lines, quote, slug};
use crate::web::Server;

const BUILD_LIMIT: Duration = Duration::from_secs(600);

const PLAYERS: &str = "\
A player is:
  SimplePlayer, SearchPlayer:depth=4, Human   a built-in, with its options
  player, teams/a/bot, bot.py, bot.jar        a program, which runs in its own folder
  teams/a/                                    a submission, which is built in a copy
  \"cmd:python3 bot.py --fast\"                 a command; also gtp:, nboard: and java:CLASS
  NAME=PLAYER                                 any of these under a name

Examples:
  testgame player SimplePlayer 60000
  testgame play Human BetterPlayer --web
  testgame play player SearchPlayer --clock 30s --json";

/// Play one game. The word `play` may be left out
#[derive(clap::Args)]
#[command(after_help = PLAYERS)]
pub struct Args {
    /// The player who moves first
    black: String,

    /// The other player
    white: String,

    /// Each side's clock, as for --clock. Without either the game is untimed
    #[arg(conflicts_with = "clock", allow_negative_numbers = true)]
    ms: Option<TimeLimit>,

    /// Forced first moves, as in "f5 d6"
    #[arg(long, value_name = "MOVES")]
    opening: Option<String>,

    /// Print the game record
    #[arg(long)]
    json: bool,

    /// Show only the result
    #[arg(short, long)]
    quiet: bool,

    /// Show the game in the browser, where Human plays by clicking
    #[arg(long)]
    web: bool,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    isolation: IsolationFlags,

    #[command(flatten)]
    server: ServerFlags,
}

pub fn run(args: Args) -> Result<()> {
    signals::listen(false)?;
    let (game, rules) = args.game.game(None)?;
    let opening = flags::opening(&*game, &rules, args.opening.as_deref().unwrap_or_default())?;
    let listener = args.server.open_if(args.web, "--web")?;
    let isolate = args.isolation.isolate().unwrap_or(false);
    let scratch = scratch_folder()?;
    let (reader, here) = (Reader::new(game.clone(), &rules, None), std::env::current_dir()?);
    let submissions = [&args.black, &args.white].map(|player| reader.read_named(player, &here));
    let submissions: Vec<_> = enrol(&mut [], submissions.into_iter().collect::<Result<_>>()?, &[])?
        .into_iter()
        .map(|change| change.submission)
        .collect();
    let workshop = Workshop {
        root: scratch.path(),
        game: game.clone(),
        rules: &rules,
        mechanisms: isolation(isolate)?,
        hidden: hidden_paths(
            scratch.path(),
            submissions.iter().map(|submission| &submission.origin),
        ),
        time_limit: BUILD_LIMIT,
    };
    let prepare = |seat: Seat| -> Result<Contestant> {
        let entrant = workshop.prepare(submissions[seat as usize].clone(), 0)?;
        entrant.warnings.iter().for_each(|warning| warn(&printable(warning)));
        if entrant.problem().is_some() {
            note(&printable_lines(&workshop.end_of_log(&entrant)));
        }
        Ok(entrant.contestant)
    };
    let players = [prepare(Seat::First)?, prepare(Seat::Second)?];
    let spec = GameSpec {
        id: format!("{}-{}", slug(&players[0].name), slug(&players[1].name)),
        rules: rules.clone(),
        limits: args
            .game
            .limits(Limits { clock: args.ms.and_then(|typed| typed.0), ..game.info().limits }),
        seed: args.game.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        opening,
        players,
    };
    let (server, page) =
        listener.map(|listener| listener.show_game(game.clone(), &spec)).transpose()?.unzip();
    let cores =
        args.isolation.cores_per_game.or(isolate.then_some(1)).map(|cores| Cores::claim(1, cores));
    let mut launcher = Launcher::new(Conditions {
        mechanisms: workshop.mechanisms,
        freeze: !args.isolation.ponder.unwrap_or(!isolate),
        cores: cores.as_ref().map(|cores| cores.of_slot(0)).unwrap_or_default(),
        hidden: Arc::new(workshop.hidden.clone()),
        root: scratch.path().into(),
        is_mirror: submissions[0].origin.place == submissions[1].origin.place
            && submissions.iter().all(|submission| !submission.name_is_given),
        ..Conditions::default()
    });
    let terminal = Terminal::open(game.clone(), &spec, args.quiet)?;
    let played = match &page {
        Some(page) => game.play(&spec, &mut launcher, &page.beside(&terminal)),
        None => game.play(&spec, &mut launcher, &terminal),
    };
    terminal.close();
    let played = played?;
    page.inspect(|page| page.finish(&played));
    print_result(&*game, played, args.json)?;
    drop((launcher, cores));
    server.into_iter().for_each(Server::linger);
    Ok(())
}

fn print_result(game: &dyn AnyGame, played: Played, json: bool) -> Result<()> {
    let Played { record, faults, .. } = played;
    for (player, fault) in record.players.iter().zip(faults) {
        if let Some(Fault::NoOpenings { how_to_opt_in }) = fault {
            refuse!(
                "{} cannot start from an opening; leave out --opening or, {how_to_opt_in}",
                quote(&player.name)
            );
        }
    }
    if json {
        return print(&serde_json::to_string(&record)?);
    }
    print(
        &[vec![report::game::summary(game, &record)?], report::game::stderr_tails(&record)]
            .concat()
            .join("\n\n"),
    )
}
