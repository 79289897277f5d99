//! `testgame check`: builds entrants and plays trial games, whose results are not kept.

use std::process::ExitCode;

use anyhow::Result;

use super::autograde::as_one_team;
use super::flags::{GameFlags, SubmissionFlags, count};
use super::typed::Typed;
use crate::games::{Info, Package};
use crate::report;
use crate::report::console::{Console, note_draining};
use crate::runner::check::{CheckRequest, CheckStatus};
use crate::runner::signals;
use crate::support::output::{print, print_json, print_raw};
use crate::support::refuse;

const ABOUT: &str = "\
The clock is 10s unless --clock gives another, and running out of it is only a warning.
An entrant that is too slow to finish any game is unproven.
The exit code is 1 if an entrant is broken.

Examples:
  testgame check .
  testgame check class/ --json
  testgame check --game ./mygame";

/// Build a bot and look for what would lose it a game
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// A player as for `play`, or many as for `tournament`. With none, a course's own --game is tried
    #[arg(value_name = "ENTRANT", required_unless_present = "game")]
    pub entrants: Vec<String>,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    /// CSV has a row for each entrant, with its roster's other columns
    #[arg(long, ignore_case = true, default_value = "text", conflicts_with = "json")]
    format: FindingsFormat,

    /// Entrants to check at once [default: what cores and memory allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    jobs: Option<usize>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    submissions: SubmissionFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FindingsFormat {
    Text,
    Csv,
    Json,
}

/// With no entrant, `check` runs only the game's rules. Refuses any flag that concerns bots.
pub fn refuse_flags_for_bots(typed: &Typed) -> Result<()> {
    let for_rules = ["game", "rule", "seed", "json", "format"];
    match typed.flags.iter().find(|flag| !for_rules.contains(&flag.as_str())) {
        Some(flag) => {
            refuse!("--{flag} would have no effect; name a bot to check, or leave it out")
        }
        None => Ok(()),
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    signals::listen(false, note_draining)?;
    let mut request = CheckRequest {
        entrants: args.entrants,
        games: args.game.choices()?,
        class: args.submissions.choices()?,
        jobs: args.jobs,
    };
    let format = if args.json { FindingsFormat::Json } else { args.format };
    if request.entrants.is_empty() {
        if format == FindingsFormat::Csv {
            refuse!("CSV has a row for each entrant; name a bot to check, or give --format json");
        }
        let (game, found) = request.try_game()?;
        let Info { name, seats, .. } = game.info();
        // Where the rules list no moves, only a real bot can play them through.
        let is_unproven = found.problems.is_empty() && found.games == 0;
        let examples = game.package().filter(|_| is_unproven).map(Package::example_bots);
        let examples =
            examples.into_iter().flatten().map(|bot| as_one_team(bot.display().to_string()));
        request.entrants = examples.collect::<Result<_>>()?;
        let has_bots = !request.entrants.is_empty();
        if format == FindingsFormat::Text {
            print(&report::checkup::of_game(name, seats, &found, has_bots))?;
        }
        let console = Console::keeping_stdout(format != FindingsFormat::Text);
        let checkups = if has_bots { request.run(&console)? } else { Vec::new() };
        let is_ok = found.problems.is_empty() && checkups.iter().all(|checkup| checkup.ok);
        if format == FindingsFormat::Json {
            let has_finished = checkups.iter().any(|checkup| checkup.status == CheckStatus::Ok);
            let status = match (is_ok, found.games > 0 || has_finished) {
                (false, _) => "broken",
                (true, false) => "unproven",
                (true, true) => "ok",
            };
            print_json(&serde_json::json!({
                "game": name, "ok": is_ok, "status": status, "findings": found, "entrants": checkups
            }))?;
        } else if has_bots {
            print(&report::checkup::summary(&checkups))?;
        }
        return Ok(ExitCode::from(u8::from(!is_ok)));
    }
    let checkups = request.run(&Console::keeping_stdout(format != FindingsFormat::Text))?;
    match format {
        FindingsFormat::Csv => print_raw(&report::checkup::csv(&checkups)?)?,
        FindingsFormat::Json => print_json(&serde_json::json!({ "entrants": checkups }))?,
        FindingsFormat::Text => print(&report::checkup::summary(&checkups))?,
    }
    Ok(ExitCode::from(u8::from(checkups.iter().any(|checkup| !checkup.ok))))
}
