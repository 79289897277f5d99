//! Asks whether the host can have caused a program's failure, before its team is blamed.
//!
//! Only the host's own state is evidence. The program's output and exit status are not looked at,
//! because a team controls them.

use std::cell::Cell;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::RwLock;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Resource, getrlimit};

use super::host::{USUAL_DESCRIPTORS, USUAL_STACK};
use super::storage::LITTLE_ROOM;
use super::{Cores, Remains, os};
use crate::model::Bytes;
use crate::support::files::free_space;

pub const NEARLY_FULL: u64 = 1 << 20;

/// A program may have wanted this many more threads than it was seen to have.
const SPARE_TASKS: u32 = 32;

/// A program that has failed, and the resources that it was entitled to.
pub struct FailedProgram<'a> {
    pub remains: &'a Remains,
    /// False if the program was still running when the referee gave up on it.
    pub has_died: bool,
    /// False if the program failed during start-up, which is when runtimes reserve address space.
    pub had_started: bool,
    /// The folders on a real disk that the program could write to.
    pub folders: &'a [&'a Path],
    /// The most memory that the program could count on getting in one allocation.
    pub memory: Bytes,
    pub disk: Bytes,
}

/// Remembers the machine as it was when a game or a build's command began.
pub struct HostWatch {
    began: Instant,
    out_of_memory_kills: u64,
}

impl HostWatch {
    pub fn begin() -> HostWatch {
        // Reading the count is a large part of a quick game's cost, so a recent reading is reused.
        // A stale count can void a game, but can never blame a team.
        let out_of_memory_kills = out_of_memory_kills(Duration::from_secs(1));
        HostWatch { began: Instant::now(), out_of_memory_kills }
    }

    /// Fails, with the way out, if the host is in a state that would explain the failure.
    pub fn rule_out(&self, failure: &FailedProgram) -> Result<()> {
        ensure!(
            !failure.has_died || out_of_memory_kills(Duration::ZERO) == self.out_of_memory_kills,
            "the machine ran out of memory and killed a program; use fewer --jobs"
        );
        ensure!(
            os::allocatable_memory().is_none_or(|most| most >= failure.memory.0),
            "the machine is short of memory; use fewer --jobs"
        );
        self.rule_out_ulimits(failure)?;
        if let Some(folder) = &failure.remains.cramped {
            let folder = folder.parent().unwrap_or(folder).display();
            bail!("the disk that holds {folder} is full; free some space, or use another TMPDIR");
        }
        failure.folders.iter().try_for_each(|folder| ensure_within_quota(folder))?;
        ensure_spare_tasks(failure.remains.peak_tasks + SPARE_TASKS)
    }

    fn rule_out_ulimits(&self, failure: &FailedProgram) -> Result<()> {
        let could_reserve = if failure.had_started {
            failure.remains.peak_reserved + failure.memory.0
        } else {
            u64::MAX
        };
        let cores = Cores::allowed().len().max(Cores::capacity());
        let could_have_run = self.began.elapsed().as_secs_f64() * cores as f64;
        let limits = [
            (Resource::Nofile, 'n', "open files", USUAL_DESCRIPTORS),
            (Resource::Stack, 's', "bytes of stack", USUAL_STACK),
            (Resource::Fsize, 'f', "bytes in a file", failure.disk.0),
            (Resource::Cpu, 't', "seconds", could_have_run.ceil() as u64),
            (Resource::As, 'v', "bytes of address space", could_reserve),
            (Resource::Data, 'd', "bytes of data", could_reserve),
        ];
        for (resource, letter, unit, due) in limits {
            let applies = failure.has_died || !failure.had_started && due == u64::MAX;
            if let Some(limit) = getrlimit(resource).current.filter(|&limit| applies && limit < due)
            {
                bail!(
                    "ulimit -{letter} gives a program only {limit} {unit}, which may be why one failed; have it lifted"
                );
            }
        }
        Ok(())
    }
}

/// Keeps `count` threads alive at once, which tests every limit on tasks that the host may have.
pub fn ensure_spare_tasks(count: u32) -> Result<()> {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _shut = gate.write();
        let waiting = || thread::Builder::new().stack_size(64 << 10);
        (0..count).try_for_each(|_| waiting().spawn_scoped(scope, || drop(gate.read())).map(drop))
    })
    .context("this user has run out of processes; use fewer --jobs")
}

pub fn ensure_free_space(folder: &Path, needed: u64) -> Result<()> {
    let is_full = free_space(folder).is_some_and(|free| free < needed);
    ensure!(!is_full, "the disk that holds {} is full; free some space", folder.display());
    Ok(())
}

/// A quota does not show in a disk's free space, so this briefly reserves some space to test it.
fn ensure_within_quota(folder: &Path) -> Result<()> {
    let reserved = tempfile::tempfile_in(folder).and_then(|file| os::reserve(&file, LITTLE_ROOM));
    let is_over = reserved.is_err_and(|cause| cause.kind() == ErrorKind::QuotaExceeded);
    ensure!(!is_over, "the quota on {} is used up; free some space", folder.display());
    Ok(())
}

/// How many processes the kernel has killed for memory. Reuses a reading younger than `age`.
fn out_of_memory_kills(age: Duration) -> u64 {
    thread_local!(static LATEST: Cell<Option<(Instant, u64)>> = const { Cell::new(None) });
    let recent = LATEST.get().filter(|(at, _)| at.elapsed() < age);
    let (at, kills) = recent.unwrap_or_else(|| (Instant::now(), os::out_of_memory_kills()));
    LATEST.set(Some((at, kills)));
    kills
}
