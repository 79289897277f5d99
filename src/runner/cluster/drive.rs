//! Submits the missing games and waits, again and again until none is missing.
//!
//! Only the journals say what is done: a scheduler's exit codes do not.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, bail};

use super::interface::Cluster;
use super::pieces::{Batch, LOGS, TimeLimits};
use crate::model::Millis;
use crate::runner::capacity::longest_game;
use crate::runner::event::Reporter;
use crate::runner::play::standings_writer::StandingsWriter;
use crate::runner::signals;
use crate::runner::time_budget::TimeBudget;
use crate::schedule::Fixture;
use crate::store::Ledger;
use crate::support::files::{extension, visible_entries};
use crate::support::interrupt::{self, Interrupted};
use crate::support::{count, printable};

/// The run gives up after this many batches in a row that add no game.
const FRUITLESS_SUBMISSIONS: u32 = 3;
const TICK: Duration = Duration::from_millis(100);
/// A shared folder can take this long to show what a worker wrote.
const FILE_SERVER_LAG: Duration = Duration::from_secs(2);
/// How long workers have to leave at the end of a budget.
const LEAVING: Duration = Duration::from_secs(10);

/// The workers stop by themselves at the end of a `budget`, and the caller has to stop this then.
pub fn play_missing(
    ledger: &mut Ledger,
    cluster: &mut dyn Cluster,
    budget: Option<TimeBudget>,
    reporter: &dyn Reporter,
) -> Result<()> {
    let mut writer = StandingsWriter::new(ledger, true, reporter)?;
    let played = drive(ledger, cluster, budget, &mut writer, reporter);
    match &played {
        Err(_) if signals::has_hung_up() => {
            reporter.note("The workers go on; the same command attaches to them again.")
        }
        _ => signals::undisturbed(|| cluster.cancel())?,
    }
    if let Some(budget) = budget.filter(|budget| budget.left().is_zero()) {
        // The standings should have the games that the workers store as they leave.
        while budget.end.elapsed() < LEAVING
            && !interrupt::is_raised()
            && cluster.is_busy(reporter)?
        {
            thread::sleep(TICK * 5);
        }
    }
    writer.finish(ledger, played)
}

fn drive(
    ledger: &mut Ledger,
    cluster: &mut dyn Cluster,
    budget: Option<TimeBudget>,
    writer: &mut StandingsWriter,
    reporter: &dyn Reporter,
) -> Result<()> {
    if cluster.is_busy(reporter)? {
        reporter.note("Attached to the workers that are already at work.");
        await_workers(ledger, cluster, writer, reporter)?;
    }
    if let Some((game, limit)) = longest_game(ledger).zip(cluster.time_limit())
        && limit < game.duration()
    {
        let limit = Millis(limit.as_millis() as u64);
        reporter.warn(&format!(
            "Slurm ends each task after {limit}, and a game can take {game}, so one that long would never finish; ask for more with --sbatch \"--time=...\", or choose another partition"
        ));
    }
    let (mut fruitless, mut submissions) = (0, 0);
    while let missing @ [_, ..] = &missing_games(ledger)[..] {
        if signals::is_stopping() {
            return Err(Interrupted.into());
        } else if fruitless == FRUITLESS_SUBMISSIONS {
            bail!(
                "{} are still missing after {fruitless} submissions that played none: {}",
                count(missing.len(), "game"),
                diagnosis(ledger)
            );
        }
        let (workers, most_pieces) = cluster.capacity();
        let limits = TimeLimits::new(budget, cluster.time_limit());
        let batch = Batch::new(&ledger.folder().path, missing, workers, most_pieces, limits)?;
        let job = cluster.submit(&batch)?;
        let (games, pieces) = (count(missing.len(), "game"), count(batch.pieces(), "piece"));
        let still = if submissions > 0 { " still missing" } else { "" };
        reporter.note(&format!("Submitted {games}{still} as {pieces} ({job})."));
        let before = ledger.results().len();
        await_workers(ledger, cluster, writer, reporter)?;
        fruitless = if ledger.results().len() == before { fruitless + 1 } else { 0 };
        submissions += 1;
    }
    Ok(())
}

fn missing_games(ledger: &Ledger) -> Vec<Fixture> {
    ledger.plan().fixtures().filter(|&fixture| ledger.is_missing(fixture)).collect()
}

/// Returns when every game is played, or no worker is left.
fn await_workers(
    ledger: &mut Ledger,
    cluster: &mut dyn Cluster,
    writer: &mut StandingsWriter,
    reporter: &dyn Reporter,
) -> Result<()> {
    let (began, mut seen) = (Instant::now(), None);
    let mut next_question = began;
    let mut idle_since = None;
    loop {
        interrupt::check()?;
        writer.keep_current(ledger)?;
        if seen.replace(ledger.changes()) != Some(ledger.changes())
            && missing_games(ledger).is_empty()
        {
            return Ok(());
        }
        if idle_since.is_none() && Instant::now() >= next_question {
            idle_since = (!cluster.is_busy(reporter)?).then(Instant::now);
            // A shared scheduler must not be pestered all night.
            next_question =
                Instant::now() + (began.elapsed() / 20).clamp(TICK * 5, Duration::from_secs(30));
        }
        if idle_since.is_some_and(|since| since.elapsed() > FILE_SERVER_LAG) {
            return ledger.refresh();
        }
        thread::sleep(TICK);
    }
}

/// Says why the workers played nothing, by quoting the newest of their logs.
fn diagnosis(ledger: &Ledger) -> String {
    let folder = ledger.folder();
    let mut logs = visible_entries(&folder.path.join(LOGS)).unwrap_or_default();
    logs.retain(|log| extension(log) == "log");
    logs.sort_by_key(|log| log.metadata().and_then(|log| log.modified()).ok());
    let last_line = |log: &Path| {
        let text = String::from_utf8_lossy(&fs::read(log).ok()?).into_owned();
        let error = text.lines().rfind(|line| line.contains("error: "));
        let line = error.or(text.lines().rfind(|line| !line.trim().is_empty()))?;
        let shown = folder.shown.join(LOGS).join(log.file_name()?);
        Some(format!("{} says \"{}\"", shown.display(), printable(line)))
    };
    let heard =
        logs.iter().rev().find_map(|log| last_line(log)).unwrap_or("no worker wrote a log".into());
    format!(
        "{heard}; check that every machine can see {} and this version of testgame",
        folder.path.display()
    )
}
