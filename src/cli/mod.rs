//! The command line: parses arguments, calls the layers below, prints, and sets the exit code.
//!
//! Each command has a file with its `Args` and its `run`, and no rule of a tournament is decided
//! here. Start with `run` below. `flags.rs` has the shared flags, `config.rs` turns TOML settings
//! into flags, and `typed.rs` keeps one typed flag from overriding another.

mod analyze;
mod autograde;
mod bot;
mod bundle;
mod check;
mod cluster;
mod compare;
mod config;
mod export;
mod flags;
mod grade;
mod grades_output;
mod gradescope;
mod help;
mod init;
mod ladder;
mod manual;
mod mark;
mod play;
mod results;
mod rule;
mod schedule;
mod schema;
mod serve;
mod show;
mod standings;
mod starter;
mod tournament;
mod typed;
mod withdraw;
mod work;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use self::config::FileFlags;
use self::typed::Typed;
use crate::support::interrupt::Interrupted;
use crate::support::output::{note, warn};
use crate::support::{Refusal, closest, printable_lines, quote};

#[derive(Parser)]
#[command(version, about, after_help = help::EXAMPLES, args_override_self = true)]
#[command(override_usage = "testgame BLACK WHITE [MS]\n       testgame <COMMAND> [OPTIONS]")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Trace what happens; twice for every line to and from a bot. RUST_LOG also works
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 900)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Check(check::Args),
    Compare(compare::Args),
    Tournament(Box<tournament::Args>),
    Autograde(Box<autograde::Args>),
    Gradescope(gradescope::Args),
    Ladder(Box<ladder::Args>),
    Standings(standings::Args),
    Show(show::Args),
    Serve(serve::Args),
    Export(export::Args),
    Grade(grade::Args),
    Mark(mark::Args),
    Rule(rule::Args),
    Withdraw(withdraw::Args),
    Bundle(bundle::Args),
    Work(work::Args),
    Analyze(analyze::Args),
    Bot(bot::Args),
    Init(init::Args),
    Starter(starter::Args),
    Schema(schema::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn main() -> ExitCode {
    let typed: Vec<OsString> = std::env::args_os().collect();
    let error = match run(with_command(typed.clone())) {
        Ok(code) => return code,
        Err(error) if error.is::<Interrupted>() => return ExitCode::from(130),
        Err(error) => error,
    };
    let code = if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        usage.exit_code() as u8
    } else {
        let label = console::style("error:").red().bold().for_stderr();
        note(&format!("{label} {}", printable_lines(&format!("{error:#}"))));
        if error.is::<Refusal>() { 2 } else { 1 }
    };
    let command =
        typed.get(1).and_then(|word| word.to_str()).filter(|word| Command::has_subcommand(word));
    if let Some(name) = command.filter(|name| code == 2 && Path::new(name).exists()) {
        note(&format!(
            "\"{name}\" was taken as a command; write ./{name} to play the one in this folder"
        ));
    }
    match typed.get(1).and_then(|word| word.to_str()).filter(|_| code == 2) {
        Some("rerun" | "resume") => {
            note("`testgame tournament --out DIR` resumes, and with --rerun NAME replays a team")
        }
        Some("review") => note("`testgame . BetterPlayer --review` plays a game and reviews it"),
        _ => {}
    }
    ExitCode::from(code)
}

/// Parses a command line, with the settings of the TOML files that it names.
fn parse(words: &[OsString]) -> Result<Cli> {
    let cli = Cli::try_parse_from(words).map_err(|cause| with_our_help(cause, words))?;
    let testgame = Cli::command();
    let typed = Typed::read(&testgame, words)?;
    let mut files = FileFlags::new(&testgame, &typed);
    match &cli.command {
        Command::Check(args) if args.entrants.is_empty() => check::refuse_flags_for_bots(&typed)?,
        Command::Check(args) => files.add_entrants(&args.entrants)?,
        Command::Tournament(args) => files.add_entrants(&args.entrants)?,
        Command::Ladder(args) => files.add_entrants(&args.entrants)?,
        Command::Autograde(args) => {
            files.add_entrants(&args.entrants)?;
            // A file of entrants can name the rubric and the results folder.
            if let Command::Autograde(args) = Cli::try_parse_from(files.inserted_in(words))?.command
                && let Some(rubric) = &args.rubric
            {
                files.add_rubric(rubric, args.out.as_deref())?;
            }
        }
        // Only `autograde` plays by a rubric's settings, but a mistake in them is always refused.
        Command::Grade(grade::Args { grading, .. })
        | Command::Bundle(bundle::Args { grading, .. }) => {
            if let Some(rubric) = &grading.rubric {
                files.add_rubric(rubric, None)?;
            }
            return Ok(cli);
        }
        _ => return Ok(cli),
    }
    Ok(Cli::try_parse_from(files.inserted_in(words))?)
}

/// The parser reports a request for help as an error. This gives it the layout that was asked for.
fn with_our_help(cause: clap::Error, words: &[OsString]) -> clap::Error {
    let asks_for_all = || words.iter().all(|word| word != "-h");
    let layout = match cause.kind() {
        ErrorKind::DisplayHelp if asks_for_all() => help::grouped,
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => help::brief,
        _ => return cause,
    };
    layout(Cli::command()).try_get_matches_from(words).err().unwrap_or(cause)
}

/// The arguments that `autograde` has when it is given only this rubric.
fn autograde_by(rubric: &str) -> Result<autograde::Args> {
    let words = ["testgame", "autograde", &format!("--rubric={rubric}")].map(OsString::from);
    match parse(&words)?.command {
        Command::Autograde(args) => Ok(*args),
        _ => unreachable!("the command is given"),
    }
}

fn run(words: Vec<OsString>) -> Result<ExitCode> {
    let cli = parse(&words)?;
    start_tracing(cli.verbose);
    // A board may be printed to stdout or to stderr, so it has colours only if both take them.
    console::set_colors_enabled(console::colors_enabled() && console::colors_enabled_stderr());
    match cli.command {
        Command::Check(args) => return check::run(args),
        Command::Play(args) => play::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Tournament(args) => tournament::run(*args),
        Command::Autograde(args) => autograde::run(*args),
        Command::Gradescope(args) => {
            autograde_by(&args.rubric).and_then(|graded_as| gradescope::run(args, graded_as))
        }
        Command::Ladder(args) => ladder::run(*args),
        Command::Standings(args) => standings::run(args),
        Command::Show(args) => show::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Export(args) => export::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Mark(args) => mark::run(args),
        Command::Rule(args) => rule::run(args),
        Command::Withdraw(args) => withdraw::run(args),
        Command::Bundle(args) => bundle::run(args),
        Command::Work(args) => work::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Bot(args) => bot::run(args),
        Command::Init(args) => init::run(args),
        Command::Starter(args) => starter::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => manual::completions(args, Cli::command()),
        Command::Man(_) => manual::man(Cli::command()),
    }
    .map(|()| ExitCode::SUCCESS)
}

/// Inserts `play` if no command is given, so that the Java tool's command lines work as they are.
fn with_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_verbosity = |word: &str| {
        word == "--verbose"
            || word.strip_prefix('-').is_some_and(|rest| rest.chars().all(|c| c == 'v'))
    };
    let Some(first) =
        words.iter().skip(1).map(|word| word.to_string_lossy()).find(|word| !is_verbosity(word))
    else {
        return words;
    };
    if Command::has_subcommand(&first)
        || ["help", "-h", "--help", "-V", "--version"].contains(&&*first)
    {
        return words;
    }
    // A slip in a command's name gets clap's suggestion, unless it is nearer to a usual player.
    let (cli, players) = (Cli::command(), ["player", "human"]);
    let names = players.into_iter().chain(cli.get_subcommands().map(clap::Command::get_name));
    let is_slip = !Path::new(&*first).exists()
        && !first.contains([':', '=', '/', '.'])
        && closest(&first, names).is_some_and(|meant| !players.contains(&meant));
    if !is_slip {
        words.insert(1, "play".into());
    }
    words
}

fn start_tracing(verbosity: u8) {
    let filter = match (verbosity, std::env::var("RUST_LOG").unwrap_or_default().as_str()) {
        (0, "") => return,
        (0, wanted) => match wanted.parse::<Targets>() {
            Ok(filter) => filter,
            // The variable may be meant for another program, so it is no reason to refuse.
            Err(_) => {
                return warn(&format!(
                    "RUST_LOG is not used, since {} is not a filter; write it like debug or testgame=trace",
                    quote(wanted)
                ));
            }
        },
        (1, _) => Targets::new().with_default(LevelFilter::DEBUG),
        _ => Targets::new().with_default(LevelFilter::TRACE),
    };
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(filter).init();
}
