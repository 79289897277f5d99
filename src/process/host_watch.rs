//! Asks whether the host can have caused a program's failure, before its team is blamed.
//!
//! A program's own words are never enough, since it could print anything. The host must also be
//! seen to lack what the words say that it lacks.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Resource, getrlimit};

use super::host::{USUAL_DESCRIPTORS, USUAL_STACK, available_memory};
use super::{Exit, os, tools};
use crate::model::units::Bytes;
use crate::support::files::free_space;
use crate::support::remedy::Remedy;

pub const NEARLY_FULL: u64 = 1 << 20;

/// What C, C++, Python, Java and Rust programs print when they run out of each thing.
const OUT_OF_SPACE: [&str; 2] = ["No space left on device", "Disk quota exceeded"];
const OUT_OF_MEMORY: [&str; 9] = [
    "Cannot allocate memory",
    "bad_alloc",
    "MemoryError",
    "out of memory",
    "memory exhausted",
    "memory allocation of",
    "insufficient memory",
    "Could not reserve",
    "initialization of VM",
];
const OUT_OF_TASKS: [&str; 4] =
    ["Resource temporarily unavailable", "Cannot fork", "start new thread", "create native thread"];

/// A program that has failed, and what it was due.
pub struct Failure<'a> {
    /// `None` if it was still running.
    pub exit: Option<Exit>,
    /// What it printed.
    pub output: &'a str,
    /// The folders that it could write to on a real disk.
    pub folders: &'a [&'a Path],
    pub memory: Bytes,
    pub disk: Bytes,
    pub processes: u32,
}

/// Remembers the machine as it was when a game or a build's command began.
pub struct HostWatch {
    out_of_memory_kills: u64,
}

impl HostWatch {
    pub fn begin() -> HostWatch {
        // Reading the count is a large part of a quick game, and an old one can only void a game.
        HostWatch { out_of_memory_kills: out_of_memory_kills(Duration::from_secs(1)) }
    }

    /// Fails, with the way out, if the host is in a state that would explain the failure.
    pub fn rule_out(&self, failure: &Failure) -> Result<()> {
        let was_killed = failure.exit.is_some_and(Exit::is_kill) || failure.says(&["Killed"]);
        ensure!(
            !was_killed || out_of_memory_kills(Duration::ZERO) == self.out_of_memory_kills,
            "the machine ran out of memory and killed a program; {}",
            Remedy::UseFewerJobs
        );
        tools::require_those_missed_in(failure.output)?;
        failure.rule_out_ulimits(was_killed)?;
        failure.folders.iter().try_for_each(|folder| failure.rule_out_disk(folder))?;
        failure.rule_out_shortages()
    }
}

impl Failure<'_> {
    fn says(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.output.contains(sign))
    }

    fn rule_out_ulimits(&self, was_killed: bool) -> Result<()> {
        // These explain any death, since programs seldom say that they have met them.
        let has_died = self.exit.is_some();
        let is_out_of_memory = self.says(&OUT_OF_MEMORY);
        let limits = [
            (Resource::Nofile, 'n', "open files", USUAL_DESCRIPTORS, has_died),
            (Resource::Stack, 's', "bytes of stack", USUAL_STACK, has_died),
            (Resource::Fsize, 'f', "bytes in a file", self.disk.0, has_died),
            (Resource::Nproc, 'u', "processes", self.processes.into(), has_died),
            (Resource::Cpu, 't', "seconds", u64::MAX, was_killed),
            (Resource::As, 'v', "bytes of address space", u64::MAX, is_out_of_memory),
            (Resource::Data, 'd', "bytes of data", u64::MAX, is_out_of_memory),
        ];
        for (resource, letter, unit, due, fits) in limits {
            if let Some(limit) = getrlimit(resource).current.filter(|&limit| fits && limit < due) {
                bail!(
                    "ulimit -{letter} gives a program only {limit} {unit}, which may be why one failed; have it lifted"
                );
            }
        }
        Ok(())
    }

    fn rule_out_disk(&self, folder: &Path) -> Result<()> {
        ensure_free_space(
            folder,
            if self.says(&OUT_OF_SPACE) { self.disk.0 } else { NEARLY_FULL },
        )?;
        let is_over_quota =
            self.says(&["Disk quota exceeded"]) && !is_within_quota(folder, self.disk.0);
        ensure!(!is_over_quota, "the quota on {} is used up; free some space", folder.display());
        Ok(())
    }

    fn rule_out_shortages(&self) -> Result<()> {
        let remedy = Remedy::UseFewerJobs;
        let lacks_memory = || available_memory().is_some_and(|free| free < self.memory);
        ensure!(
            !(self.says(&OUT_OF_MEMORY) && lacks_memory()),
            "the machine is short of memory; {remedy}"
        );
        let spare = || os::spare_tasks(getrlimit(Resource::Nproc).current);
        let lacks_tasks = || spare().is_some_and(|spare| spare < self.processes.into());
        let no_tasks = || format!("this user has run out of processes; {remedy}");
        ensure!(!(self.says(&OUT_OF_TASKS) && lacks_tasks()), no_tasks());
        let _ = std::thread::Builder::new().spawn(|| ()).with_context(no_tasks)?.join();
        Ok(())
    }
}

pub fn ensure_free_space(folder: &Path, needed: u64) -> Result<()> {
    let is_full = free_space(folder).is_some_and(|free| free < needed);
    ensure!(!is_full, "the disk that holds {} is full; free some space", folder.display());
    Ok(())
}

/// A quota does not show in a disk's free space, so this reserves the bytes for a moment.
fn is_within_quota(folder: &Path, bytes: u64) -> bool {
    let reserve = |file| rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, bytes);
    tempfile::tempfile_in(folder).is_ok_and(|file| reserve(file).is_ok())
}

/// The machine's count, as this thread read it less than `age` ago.
fn out_of_memory_kills(age: Duration) -> u64 {
    thread_local!(static LATEST: Cell<Option<(Instant, u64)>> = const { Cell::new(None) });
    let recent = LATEST.get().filter(|(at, _)| at.elapsed() < age);
    let (at, kills) = recent.unwrap_or_else(|| (Instant::now(), os::out_of_memory_kills()));
    LATEST.set(Some((at, kills)));
    kills
}
