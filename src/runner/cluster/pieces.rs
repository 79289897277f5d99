//! Says which games each worker on a cluster plays.
//!
//! A [`Batch`] is a few waves of pieces, with one piece for each worker in each wave. The scheduler
//! starts them in order. The first worker to start in a wave shares out that wave's games, so that
//! it can use the games so far. Each worker then orders its own piece by everyone's results.
//! Only the journals say what is done, so a piece that is lost or played twice does no harm.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};

use super::split::{Wave, longest_first, split};
use crate::model::now_ms;
use crate::runner::order::{Outlook, Priorities, by_rating};
use crate::runner::time_budget::TimeBudget;
use crate::schedule::Fixture;
use crate::store::Ledger;
use crate::support::files::remove_folder;

const MOST_WAVES: usize = 4;
/// The folder of the workers' logs, within the results folder.
pub const LOGS: &str = "cluster";
const FOLDER: &str = "pieces";

/// The pieces that are submitted to the scheduler together.
#[derive(Clone, Copy)]
pub struct Batch {
    id: usize,
    /// How many pieces run at once.
    pub workers: usize,
    waves: usize,
    /// A round that opens after this one is left to the next batch.
    last_round: usize,
    limits: TimeLimits,
}

/// When a batch's workers stop, whether or not the command that submitted them is still there. In
/// both fields 0 stands for no limit.
#[derive(Clone, Copy)]
pub struct TimeLimits {
    /// The end of the run's budget, in milliseconds since 1970.
    end_ms: u64,
    /// How long the scheduler lets each worker run.
    task_seconds: u64,
}

impl TimeLimits {
    pub fn new(budget: Option<TimeBudget>, task: Option<Duration>) -> TimeLimits {
        // The run that submits the workers stops them on time. Their own end comes a little later,
        // so that a machine whose clock is fast does not leave before it.
        let with_margin = |left: Duration| left + (left / 100).min(Duration::from_secs(60));
        TimeLimits {
            end_ms: budget
                .map_or(0, |budget| now_ms() + with_margin(budget.left()).as_millis() as u64),
            task_seconds: task.map_or(0, |task| task.as_secs()),
        }
    }

    fn budget(self) -> Option<TimeBudget> {
        let left = Duration::from_millis(self.end_ms.saturating_sub(now_ms()));
        (self.end_ms > 0).then(|| TimeBudget::from_now(left))
    }
}

#[derive(Clone, Copy)]
pub struct Piece {
    batch: Batch,
    pub index: usize,
}

impl Batch {
    /// `missing` must not be empty. The scheduler takes at most `most_pieces` in one batch.
    pub fn new(
        results: &Path,
        missing: &[Fixture],
        workers: usize,
        most_pieces: usize,
        limits: TimeLimits,
    ) -> Result<Batch> {
        let workers = workers.min(missing.len()).max(1);
        let waves = missing.len().div_ceil(workers).min(most_pieces / workers).clamp(1, MOST_WAVES);
        let last_round = missing.iter().map(|game| game.round).max().unwrap_or(0) as usize;
        let folder = results.join(LOGS).join(FOLDER);
        _ = remove_folder(&folder);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        Ok(Batch { id: rand::random::<u32>() as usize, workers, waves, last_round, limits })
    }

    pub fn pieces(&self) -> usize {
        self.workers * self.waves
    }

    /// The flag that gives a worker the piece `index`, which may be a shell variable.
    pub fn argument(&self, index: impl Display) -> String {
        let Batch { id, workers, waves, last_round, limits: TimeLimits { end_ms, task_seconds } } =
            self;
        format!("--piece {id}/{workers}/{waves}/{last_round}/{end_ms}/{task_seconds}/{index}")
    }

    fn file(&self, results: &Path, wave: usize) -> PathBuf {
        results.join(LOGS).join(FOLDER).join(format!("{}-{wave}.json", self.id))
    }

    /// Whether a wave's workers have had nearly all the time that the scheduler gives them. The
    /// games that they leave may be the ones that tell most, so later waves take those over.
    fn has_lapsed(&self, results: &Path, wave: usize) -> bool {
        let cut_at = fs::metadata(self.file(results, wave)).and_then(|file| file.modified());
        let age = cut_at.ok().and_then(|at| at.elapsed().ok()).unwrap_or_default();
        let limit = Duration::from_secs(self.limits.task_seconds);
        !limit.is_zero() && age > limit - limit / 20
    }

    fn wave_after(&self, earlier: &[Wave], ledger: &Ledger) -> Result<Wave> {
        let file = self.file(&ledger.folder().path, earlier.len());
        let stored = || serde_json::from_slice(&fs::read(&file).ok()?).ok();
        if let Some(wave) = stored() {
            return Ok(wave);
        }
        let is_live = |&(wave, _): &(usize, _)| !self.has_lapsed(&ledger.folder().path, wave);
        let live = earlier.iter().enumerate().filter(is_live).flat_map(|(_, wave)| wave);
        let dealt: HashSet<_> = live.flat_map(|(_, games)| games).collect();
        let is_left = |game: &Fixture| {
            game.round as usize <= self.last_round
                && ledger.is_missing(*game)
                && !dealt.contains(game)
        };
        let left: Vec<_> = ledger.plan().fixtures().filter(is_left).collect();
        let in_play: Vec<_> =
            dealt.into_iter().copied().filter(|&game| ledger.is_missing(game)).collect();
        let priorities = Priorities::of(ledger);
        let outlook = Outlook { slots: self.workers, budget: self.limits.budget() };
        let left = match by_rating(ledger, &left, &in_play, outlook, &priorities) {
            Some(order) => order.collect(),
            None => longest_first(left, &priorities),
        };
        let is_last = earlier.len() + 1 >= self.waves;
        let wave = split(left, earlier, self.workers, is_last, &priorities);
        let mut draft = tempfile::Builder::new();
        let mut draft = draft
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(file.with_file_name(""))?;
        draft.write_all(&serde_json::to_vec(&wave)?)?;
        // If another worker has stored this wave meanwhile, its version stands.
        Ok(draft.persist_noclobber(&file).err().and_then(|_| stored()).unwrap_or(wave))
    }
}

impl Piece {
    /// What is left of the time budget of the run that submitted this piece, if that had one.
    pub fn budget(&self) -> Option<TimeBudget> {
        self.batch.limits.budget()
    }

    pub fn games(&self, ledger: &Ledger) -> Result<Vec<Fixture>> {
        let (mut waves, workers) = (Vec::new(), self.batch.workers);
        while waves.len() <= self.index / workers {
            let wave = self.batch.wave_after(&waves, ledger);
            waves.push(wave.context("cannot share out the games")?);
        }
        Ok(waves[self.index / workers].swap_remove(self.index % workers).1)
    }
}

impl FromStr for Piece {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Piece, &'static str> {
        let numbers: Vec<usize> = text.split('/').map_while(|number| number.parse().ok()).collect();
        match numbers[..] {
            [
                id,
                workers @ ..=1_000_000,
                waves @ ..=MOST_WAVES,
                last_round,
                end_ms,
                task_seconds,
                index,
            ] if index < workers * waves => {
                let limits =
                    TimeLimits { end_ms: end_ms as u64, task_seconds: task_seconds as u64 };
                Ok(Piece { batch: Batch { id, workers, waves, last_round, limits }, index })
            }
            _ => Err("testgame writes this itself; give --shard"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workers_budget_ends_up_to_a_minute_after_its_runs_and_only_if_that_has_one() {
        for (seconds, margin) in [(1_000, 10), (8 * 3600, 60)] {
            let run = TimeBudget::from_now(Duration::from_secs(seconds));
            let worker = TimeLimits::new(Some(run), None).budget().unwrap();
            assert_eq!((worker.end - run.end).as_secs_f64().round(), f64::from(margin));
        }
        assert!(TimeLimits::new(None, None).budget().is_none());
    }
}
