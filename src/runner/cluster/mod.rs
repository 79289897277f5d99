//! Hands the missing games to a cluster's own cluster, as shards for `testgame work`.
//!
//! Only the journals say what is done: an cluster's exit codes do not.

mod parallel;
mod slurm;

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail};

use super::signals;
use super::standings_writer::StandingsWriter;
use crate::store::Ledger;
use crate::support::error::bad_input;
use crate::support::files::{extension, visible_entries};
use crate::support::interrupt::{self, Interrupted};
use crate::support::output::note;
use crate::support::text::{count, printable};

pub use parallel::Parallel;
pub use slurm::Slurm;

/// So many submissions running that add no game mean that more would be no use.
const FRUITLESS_SUBMISSIONS: u32 = 3;
const TICK: Duration = Duration::from_millis(100);
/// A shared folder can take this long to show what a worker wrote.
const FILE_SERVER_LAG: Duration = Duration::from_secs(2);
const LOGS: &str = "cluster";

pub trait Cluster {
    /// How many games it plays at once, as far as that is known.
    fn slots(&self) -> usize;
    /// How many shards to cut so many games into.
    fn shards(&self, games: usize) -> usize;
    /// Starts a worker for each of `indices`, and says what it has started.
    fn submit(&mut self, indices: &BTreeSet<usize>, of: usize) -> Result<String>;
    /// Whether a submission for this folder is still at work, ours or an earlier run's.
    fn is_busy(&mut self) -> Result<bool>;
    fn cancel(&mut self) -> Result<()>;
}

/// How a worker is started. Every machine must see both paths.
pub struct Worker {
    pub executable: PathBuf,
    pub results: PathBuf,
}

impl Worker {
    /// As a shell reads it, up to the shard.
    fn command(&self) -> Result<String> {
        let [executable, results] =
            [&self.executable, &self.results].map(|path| path.to_string_lossy());
        Ok(shlex::try_join([&executable, "work", &results])?)
    }

    fn logs(&self) -> Result<PathBuf> {
        let logs = self.results.join(LOGS);
        fs::create_dir_all(&logs).with_context(|| format!("cannot write to {}", logs.display()))?;
        Ok(logs)
    }
}

pub fn play_missing(ledger: &mut Ledger, cluster: &mut dyn Cluster) -> Result<()> {
    let mut writer = StandingsWriter::new(ledger, true)?;
    let played = drive(ledger, cluster, &mut writer);
    match &played {
        Err(_) if signals::has_hung_up() => {
            note("The workers go on; the same command attaches to them again.")
        }
        _ => signals::undisturbed(|| cluster.cancel())?,
    }
    played.and(writer.finish(ledger))
}

fn drive(
    ledger: &mut Ledger,
    cluster: &mut dyn Cluster,
    writer: &mut StandingsWriter,
) -> Result<()> {
    if cluster.is_busy()? {
        writer.progress.say("Attached to the workers that are already at work.");
        await_workers(ledger, cluster, writer)?;
    }
    let (mut fruitless, mut submissions) = (0, 0);
    while let missing @ [_, ..] = &missing_places(ledger)[..] {
        if signals::is_stopping() {
            return Err(Interrupted.into());
        } else if fruitless == FRUITLESS_SUBMISSIONS {
            bail!(
                "{} are still missing after {fruitless} submissions that played none: {}",
                count(missing.len(), "game"),
                diagnosis(ledger)
            );
        }
        // What one lost shard left lies at even steps, which a cut one smaller spreads out.
        let most = cluster.shards(missing.len());
        let cuts = [most.saturating_sub(1).max(1), most]
            .map(|of| (missing.iter().map(|place| place % of).collect::<BTreeSet<_>>(), of));
        let (indices, of) =
            cuts.into_iter().max_by_key(|(indices, _)| indices.len()).unwrap_or_default();
        let started = cluster.submit(&indices, of)?;
        let which = if submissions == 0 { "" } else { " still missing" };
        writer.progress.say(&format!(
            "Submitted {}{which} as {} ({started}).",
            count(missing.len(), "game"),
            count(indices.len(), "shard")
        ));
        let before = ledger.results.len();
        await_workers(ledger, cluster, writer)?;
        fruitless = if ledger.results.len() == before { fruitless + 1 } else { 0 };
        submissions += 1;
    }
    Ok(())
}

/// Where the playable games without a result stand in the plan.
fn missing_places(ledger: &Ledger) -> Vec<usize> {
    let plan = ledger.field().plan();
    plan.fixtures()
        .enumerate()
        .filter(|(_, fixture)| !ledger.results.contains_key(fixture))
        .map(|(place, _)| place)
        .collect()
}

/// Returns when every game is played, or no worker is left.
fn await_workers(
    ledger: &mut Ledger,
    cluster: &mut dyn Cluster,
    writer: &mut StandingsWriter,
) -> Result<()> {
    let (began, mut seen) = (Instant::now(), None);
    let mut next_question = began;
    let mut idle_since = None;
    loop {
        interrupt::check()?;
        writer.keep_current(ledger)?;
        if seen.replace(ledger.changes) != Some(ledger.changes) && missing_places(ledger).is_empty()
        {
            return Ok(());
        }
        if idle_since.is_none() && Instant::now() >= next_question {
            idle_since = (!cluster.is_busy()?).then(Instant::now);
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

/// The last error that a worker logged.
fn diagnosis(ledger: &Ledger) -> String {
    let folder = &ledger.folder;
    let mut logs = visible_entries(&folder.path.join(LOGS)).unwrap_or_default();
    logs.retain(|log| extension(log) == "log");
    logs.sort_by_key(|log| log.metadata().and_then(|log| log.modified()).ok());
    let last_line = |log: &Path| {
        let text = String::from_utf8_lossy(&fs::read(log).ok()?).into_owned();
        let line = text
            .lines()
            .rfind(|line| line.contains("error: "))
            .or(text.lines().rfind(|line| !line.trim().is_empty()))?;
        Some(format!(
            "{} says \"{}\"",
            folder.shown.join(LOGS).join(log.file_name()?).display(),
            printable(line)
        ))
    };
    let heard =
        logs.iter().rev().find_map(|log| last_line(log)).unwrap_or("no worker wrote a log".into());
    format!(
        "{heard}; check that every machine can see {} and this version of testgame",
        folder.path.display()
    )
}

/// The inner error is what the tool said when it refused.
fn ask(command: &mut Command) -> Result<Result<String, String>> {
    let output =
        command.stdin(Stdio::null()).output().map_err(|cause| cannot_start(command, &cause))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    Ok(if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(printable(&text(&output.stderr).replace('\n', "; ")))
    })
}

fn cannot_start(command: &Command, cause: &std::io::Error) -> anyhow::Error {
    let tool = command.get_program().display();
    match cause.kind() {
        ErrorKind::NotFound => bad_input!(
            "there is no {tool} on the PATH; run this where it is installed, or use --cluster local"
        ),
        _ => anyhow::anyhow!("cannot start {tool}: {cause}"),
    }
}
