//! `testgame tournament`: plans a results folder and plays what it lacks.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::engine::EngineFlags;
use super::flags::SubmissionFlags;
use super::serve::ServerFlags;
use super::settings::SettingFlags;
use crate::entrants::{Change, Reader, enrol};
use crate::model::tournament::{Entrant, MAX_ENTRANTS, Tournament};
use crate::report;
use crate::runner::{self, Application, Run, cluster, signals};
use crate::standings::Standings;
use crate::store::{Folder, Ledger};
use crate::support::error::refuse;
use crate::support::files;
use crate::support::output::{note, print};
use crate::support::text::{list, quote};
use crate::web::Server;

const EXAMPLES: &str = "\
Examples:
  testgame tournament class/ BetterPlayer --out results/final
  testgame tournament --out results/final                  play what is missing
  testgame tournament --out results/final --rerun alpha    replay one team after a fix
  testgame tournament new/ old/ --sprt --clock 2s --openings balanced --out results/new";

/// Build the entrants and play a tournament, or go on with one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A player as for `play`, or many: a folder or zip of submissions, a CSV roster, a TOML file
    #[arg(value_name = "ENTRANT")]
    pub entrants: Vec<String>,

    /// The results folder: a new one, or a tournament to go on with
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Build this team again and replay its games; NAME=PATH takes it from a new place
    #[arg(long, value_name = "NAME")]
    rerun: Vec<String>,

    /// Build the entrants and fix the plan, for `testgame work` to play
    #[arg(long)]
    plan_only: bool,

    /// On Ctrl-C or SIGTERM, finish the games in play first. SIGUSR1 always does
    #[arg(long)]
    drain: bool,

    /// Show the standings and the games in the browser as they go
    #[arg(long, conflicts_with = "plan_only")]
    serve: bool,

    #[command(flatten)]
    settings: SettingFlags,

    #[command(flatten)]
    submissions: SubmissionFlags,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    server: ServerFlags,
}

pub fn run(args: Args) -> Result<()> {
    let Some(out) = &args.out else {
        refuse!("there is nowhere to put the results; add --out DIR")
    };
    signals::listen(args.drain)?;
    let stored = Folder::peek(out)?;
    let before = stored.as_ref().map(|stored| &stored.settings);
    let (game, rules) =
        args.settings.game.game(before.map(|before| (before.game.as_str(), &before.rules)))?;
    let mut reader = Reader::new(game.clone(), &rules, args.submissions.deadline.clone());
    let mut enrolled = stored.as_ref().map(|stored| stored.entrants.clone()).unwrap_or_default();
    let changes = changes(&args, out, stored.as_ref(), &mut enrolled, &mut reader)?;
    let settings = args.settings.settings(
        &*game,
        &rules,
        headcount(out, stored.as_ref(), &changes)?,
        before,
    )?;

    let listener = args.server.open_if(args.serve, "--serve")?;

    let is_new = !out.exists();
    let (folder, lock) = Folder::claim(out)?;
    if Folder::peek(out)? != stored {
        refuse!("another testgame has just changed {}; run this again", out.display());
    }
    let prepared = args.engine.cluster(&folder.path, &settings).and_then(|cluster| {
        let jobs = match &cluster {
            Some(cluster) => cluster.slots(),
            None if args.plan_only => args.engine.jobs.unwrap_or(1),
            None => {
                runner::fitting_jobs(args.engine.jobs, settings.cores_per_game, &settings.limits)?
            }
        };
        let build_limit = args.submissions.build_limit.duration();
        runner::plan(&folder, Application { game, settings, enrolled, changes, build_limit })?;
        Ok((cluster, jobs))
    });
    let (cluster, jobs) =
        prepared.inspect_err(|_| _ = is_new.then(|| files::remove_folder(&folder.path)))?;
    drop(reader);

    let mut ledger = Ledger::read(folder)?;
    let jobs = if cluster.is_some() { jobs } else { runner::jobs_for_ports(&ledger, jobs)? };
    runner::announce(&ledger, jobs);
    if args.plan_only {
        note(&format!(
            "Planned. Play it in N shares with: testgame work {} --shard I/N",
            typable(out)
        ));
        return ledger.folder.write_standings(&Standings::of(&ledger));
    }
    let server =
        listener.map(|listener| listener.show_tournament(Ledger::read(ledger.folder.clone())?));
    let server = server.transpose()?;
    let played = match cluster {
        Some(mut cluster) => cluster::play_missing(&mut ledger, cluster.as_mut()),
        None => runner::play_missing(&mut ledger, Run { jobs, shard: None }),
    };
    played.inspect_err(|_| {
        note(&format!(
            "Stopped. Finished games are kept; go on with: testgame tournament --out {}",
            typable(out)
        ))
    })?;
    print(&report::standings::text(&Standings::of(&ledger), &ledger.tournament))?;
    drop(lock);
    server.into_iter().for_each(Server::linger);
    Ok(())
}

fn typable(path: &Path) -> String {
    let path = path.to_string_lossy();
    crate::support::text::printable(&shlex::try_quote(&path).unwrap_or_default())
}

/// The late entrants and the reruns. Any other change to an entrant is refused.
fn changes(
    args: &Args,
    out: &Path,
    stored: Option<&Tournament>,
    enrolled: &mut [Entrant],
    reader: &mut Reader,
) -> Result<Vec<Change>> {
    let (mut arguments, mut rerun_names) = (args.entrants.clone(), Vec::new());
    for typed in &args.rerun {
        let is_a_name = stored.is_some_and(|stored| stored.position(typed).is_some());
        let moved = typed.split_once('=').filter(|_| !is_a_name);
        rerun_names.push(moved.map_or(typed.as_str(), |(name, _)| name));
        arguments.extend(moved.map(|_| typed.clone()));
    }
    let submissions = reader.read_all(&arguments)?;
    if let Some(who) = submissions.iter().find_map(|submission| submission.source.attended()) {
        refuse!("{who} cannot enter a tournament; use `testgame play`");
    }
    let Some(stored) = stored else {
        if !args.rerun.is_empty() {
            refuse!("{} holds no tournament to rerun a team in; check --out", out.display());
        }
        return enrol(enrolled, submissions, &[]);
    };
    let reruns = rerun_names.iter().map(|name| stored.find(name)).collect::<Result<Vec<_>>>()?;
    let mut changes = enrol(enrolled, submissions, &reruns)?;
    let is_replaced =
        |changes: &[Change], at| changes.iter().any(|change| change.replaces == Some(at));
    for &at in &reruns {
        if !is_replaced(&changes, at) {
            changes.extend(enrol(
                enrolled,
                vec![reader.read_again(&stored.entrants[at])?],
                &reruns,
            )?);
        }
    }
    let kept = stored.entrants.iter().enumerate().filter(|(at, _)| !is_replaced(&changes, *at));
    kept.map(|(_, entrant)| entrant).try_for_each(Entrant::check_unchanged)?;
    if !reruns.is_empty() {
        let ledger = Ledger::open(out)?;
        changes.retain(|change| !is_under_way(change, &ledger));
    }
    Ok(changes)
}

/// The same command goes on with a rerun that was interrupted, and does not begin another.
fn is_under_way(change: &Change, ledger: &Ledger) -> bool {
    let Some((at, entrant)) = change.replaces.map(|at| (at, &ledger.tournament.entrants[at]))
    else {
        return false;
    };
    let is_same = entrant.problem().is_none()
        && entrant.origin.fingerprint == change.submission.origin.fingerprint;
    let plan = ledger.field().plan();
    is_same
        && entrant.revision > 0
        && plan
            .fixtures()
            .any(|game| game.pair.contains(&at) && !ledger.results.contains_key(&game))
}

/// How many entrants there will be.
fn headcount(out: &Path, stored: Option<&Tournament>, changes: &[Change]) -> Result<usize> {
    let late: Vec<_> = changes
        .iter()
        .filter(|change| change.replaces.is_none())
        .map(|change| quote(&change.submission.name))
        .collect();
    let entrants = stored.map_or(0, |stored| stored.entrants.len()) + late.len();
    match stored {
        Some(stored) if !late.is_empty() && !stored.settings.schedule.takes_late_entrants() => {
            refuse!(
                "{} cannot join, since that would change everyone's pairings; give another --out",
                list(late)
            )
        }
        _ if entrants == 0 => refuse!(
            "there are no entrants, and no tournament in {} to go on with; name the entrants",
            out.display()
        ),
        _ if entrants == 1 => refuse!(
            "{} is the only entrant, and a tournament needs two; add another, such as SimplePlayer",
            late[0]
        ),
        _ if entrants > MAX_ENTRANTS => refuse!(
            "there are more than {MAX_ENTRANTS} entrants, which is the limit; split the class"
        ),
        _ => Ok(entrants),
    }
}
