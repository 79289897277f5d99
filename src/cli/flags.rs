//! The flags that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, ValueEnum, value_parser};

use crate::entrants::Deadline;
use crate::entrants::read::platform_names;
use crate::games;
use crate::model::{Bytes, Charge, ClassSettings, Given, IsolationChoices, LimitChoices, Millis};
use crate::process::{View, without_dots};
use crate::runner::GameChoices;
use crate::support::files::resolved;
use crate::support::output::note;
use crate::support::refuse;

/// The limit on `--share` and on `--pass-env`. Each shared path costs a mount in every sandbox.
const MOST_GIVEN: usize = 200;

/// Every flag here is optional, so that a resumed tournament keeps the settings that were not
/// typed.
#[derive(Args)]
#[command(next_help_heading = "The game and its limits")]
pub struct GameFlags {
    #[arg(long, help = game_help())]
    game: Option<String>,

    /// One of the game's own settings, such as stones=200 for Nim
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    rule: Vec<(String, String)>,

    /// Each side's time for the whole game: 960000 (milliseconds), 500ms, 30s, 16m, or none
    #[arg(long, value_name = "TIME", value_parser = clock)]
    pub clock: Option<TimeLimit>,

    /// The time for one move, or none [default: the game's own]
    #[arg(long, value_name = "TIME")]
    move_limit: Option<TimeLimit>,

    /// Added to the clock after each move
    #[arg(long, value_name = "TIME", value_parser = increment)]
    increment: Option<TimeLimit>,

    /// Tell bots that their clock is this short, so that they play faster; only --clock is enforced
    #[arg(long, value_name = "TIME")]
    pace: Option<TimeLimit>,

    /// What a clock counts: elapsed time, or the processor time of a bot's whole tree [default: wall]
    #[arg(long, value_name = "wall|cpu")]
    charge: Option<Charge>,

    /// The time to get ready, which is not taken from the clock [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = Millis::of_bot_limit)]
    init_limit: Option<Millis>,

    /// Resident memory, over all of a bot's processes [default: 768M]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,

    /// A bot's processes and threads at one time [default: 1024]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    processes: Option<u32>,

    /// What a bot may write to files in one game [default: 1G]
    #[arg(long, value_name = "SIZE")]
    disk: Option<Bytes>,

    /// Repeats the built-in players' random choices, and any dice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    isolation: IsolationFlags,
}

impl GameFlags {
    pub fn choices(&self) -> Result<GameChoices> {
        let isolation = &self.isolation;
        if isolation.share.len().max(isolation.pass_env.len()) > MOST_GIVEN {
            refuse!(
                "--share and --pass-env may each be given {MOST_GIVEN} times; share the folder that holds the files"
            );
        }
        let game = self.game.as_deref().map(games::find).transpose()?;
        if let Some(game) = &game {
            game.prepare_runtime(&note)?;
        }
        Ok(GameChoices {
            game,
            rules: self.rule.iter().cloned().collect(),
            limits: LimitChoices {
                clock: self.clock.map(|limit| limit.0),
                move_limit: self.move_limit.map(|limit| limit.0),
                increment: self.increment.map(|limit| limit.0),
                pace: self.pace.map(|limit| limit.0),
                charge: self.charge,
                init_limit: self.init_limit,
                memory: self.memory,
                processes: self.processes,
                disk: self.disk,
            },
            isolation: IsolationChoices {
                isolate: isolation.isolate.or(isolation.no_isolate.map(|off| !off)),
                ponder: isolation.ponder,
                cores_per_game: isolation.cores_per_game,
                // Only `tournament` has this flag, and sets it there.
                keep_files: None,
            },
            given: Given { share: isolation.share.clone(), pass_env: isolation.pass_env.clone() },
            seed: self.seed,
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Submissions")]
pub struct SubmissionFlags {
    /// How a download is laid out, where that cannot be told
    #[arg(long, ignore_case = true, value_parser = platform())]
    platform: Option<String>,

    /// A CSV of who is in which team, for a download that names only one of each
    #[arg(long, value_name = "FILE")]
    members: Option<PathBuf>,

    #[command(flatten)]
    build: BuildFlags,

    /// Take each git repository as it stood then, as in "2026-03-09 17:00"
    #[arg(long, value_name = "WHEN")]
    deadline: Option<Deadline>,

    /// Commits up to this long after the deadline play, and the grades show the hours late
    #[arg(long, value_name = "TIME")]
    grace: Option<Millis>,

    /// The time for each command of a build [default: 5m]
    #[arg(long, value_name = "TIME")]
    build_limit: Option<Millis>,
}

impl SubmissionFlags {
    pub fn choices(&self) -> Result<ClassSettings> {
        Ok(ClassSettings {
            platform: self.platform.clone(),
            members: self.members.as_deref().map(resolved).transpose()?,
            deadline: self.deadline.clone().map(|deadline| deadline.0),
            grace: self.grace,
            build_limit: self.build_limit,
            ..self.build.choices()?
        })
    }
}

/// The flags for submissions that a single game needs too.
#[derive(Args)]
#[command(next_help_heading = "Submissions")]
pub struct BuildFlags {
    /// The command that builds every submission; a team's own row wins
    #[arg(long, value_name = "CMD")]
    build: Option<String>,

    /// The command that runs every submission; a team's own row wins
    #[arg(long, value_name = "CMD")]
    run: Option<String>,

    /// The staff's files, laid over every submission before it is built
    #[arg(long, value_name = "DIR")]
    overlay: Option<PathBuf>,
}

impl BuildFlags {
    pub fn choices(&self) -> Result<ClassSettings> {
        Ok(ClassSettings {
            build: self.build.clone(),
            run: self.run.clone(),
            overlay: self.overlay.as_deref().map(resolved).transpose()?,
            ..ClassSettings::default()
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Isolation")]
struct IsolationFlags {
    /// Keep bots from other files, other processes and the network (the default, but for one game)
    #[arg(long, overrides_with = "no_isolate", switch())]
    isolate: Option<bool>,

    /// Turn that off
    #[arg(long, switch())]
    no_isolate: Option<bool>,

    /// A file or folder that every submission may read, such as a library or a data set
    #[arg(long, value_name = "PATH", value_parser = shared_path)]
    share: Vec<PathBuf>,

    /// A variable that every submission gets
    #[arg(long, value_name = "NAME", value_parser = variable_name)]
    pass_env: Vec<String>,

    /// Let bots think on their opponent's turn
    #[arg(long, switch())]
    ponder: Option<bool>,

    /// The cores that the two bots of a game share [default: 1]
    #[arg(long, value_name = "N", value_parser = count)]
    cores_per_game: Option<usize>,
}

/// Adds `switch()` to the attributes of `#[arg]`.
pub trait SwitchArg {
    /// Makes a flag that is on when given alone. It also takes `=false`, so that it can be a TOML key.
    fn switch(self) -> Self;
}

impl SwitchArg for Arg {
    fn switch(self) -> Arg {
        let flag = self.num_args(0..=1).require_equals(true).default_missing_value("true");
        flag.value_name("BOOL").value_parser(BoolishValueParser::new())
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TableFormat {
    Table,
    Json,
    Csv,
}

/// A limit as it was typed, which holds `None` for `none`.
#[derive(Clone, Copy)]
pub struct TimeLimit(pub Option<Millis>);

impl FromStr for TimeLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The Java tool writes "no limit" as -1.
        let is_none = ["none", "-1"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
        Ok(TimeLimit(if is_none { None } else { Some(Millis::of_bot_limit(text)?) }))
    }
}

/// Parses a number of jobs, cores, groups or the like.
pub fn count(text: &str) -> Result<usize, String> {
    const MOST: usize = 10_000;
    text.trim()
        .parse()
        .ok()
        .filter(|count| (1..=MOST).contains(count))
        .ok_or(format!("give a whole number from 1 to {MOST}"))
}

/// Parses `--share`. Symbolic links stay unresolved, because bots will use the path as it was
/// typed.
fn shared_path(text: &str) -> Result<PathBuf, String> {
    let real = resolved(Path::new(text)).map_err(|cause| cause.to_string())?;
    if !View::can_show(&real) {
        return Err(
            "each submission has its own of that; name the folder in it that they need".into()
        );
    }
    let named = std::path::absolute(text).map(|path| without_dots(&path)).ok();
    Ok(named.filter(|named| resolved(named).is_ok_and(|same| same == real)).unwrap_or(real))
}

fn variable_name(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match text {
        "HOME" | "TMPDIR" => {
            Err("each submission has its own; give the files that it needs with --share")
        }
        _ if is_name => Ok(text.into()),
        _ => Err("give only a variable's name, and set its value in your shell"),
    }
}

/// A bare number is milliseconds, as in the Java tool. But whoever writes `--clock 10` means seconds or
/// minutes, and a class would forfeit on time.
fn clock(text: &str) -> Result<TimeLimit, String> {
    match text.trim().parse::<f64>() {
        Ok(number @ 1.0..100.0) => Err(format!(
            "a bare number is milliseconds; write {number}s, {number}m or, if you mean it, {number}ms"
        )),
        _ => text.parse(),
    }
}

fn increment(text: &str) -> Result<TimeLimit, String> {
    if ["0", "0s", "0ms"].contains(&text.trim()) { Ok(TimeLimit(None)) } else { text.parse() }
}

fn platform() -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(platform_names()).map(|name| name.to_lowercase())
}

fn game_help() -> String {
    let names: Vec<_> = games::all().iter().map(|game| game.info().name.to_owned()).collect();
    format!(
        "The game to play: {}, a course's own as ./DIR, or openspiel:NAME [default: {}]",
        names.join(", "),
        names[0]
    )
}

fn key_and_value(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in stones=200")?;
    Ok((rule_key(key), value.trim().into()))
}

/// The one spelling of a rule's name.
pub fn rule_key(typed: &str) -> String {
    typed.trim().to_lowercase().replace('-', "_")
}

/// Parses the staff's reason for changing a result or a mark.
pub fn reason(text: &str) -> Result<String, String> {
    const MOST_CHARS: usize = 2000;
    let fits = (1..=MOST_CHARS).contains(&text.trim().chars().count());
    fits.then(|| text.trim().into()).ok_or(format!("say why, in at most {MOST_CHARS} characters"))
}
