//! The state of the machine, so that its troubles are not blamed on a bot.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Exit, os};
use crate::model::units::Bytes;
use crate::support::remedy::Remedy;

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub fn available_memory() -> Option<Bytes> {
    os::available_memory().map(Bytes)
}

/// Raises the limit on open files toward `wanted`, and gives what it then is.
pub fn raise_descriptor_limit(wanted: u64) -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(u64::MAX);
    let raised = wanted.min(maximum.unwrap_or(u64::MAX)).max(current);
    setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum })
        .map_or(current, |()| raised)
}

pub fn ensure_free_space(folder: &Path) -> Result<()> {
    const NEARLY_FULL: u64 = 1 << 20;
    let space = rustix::fs::statvfs(folder);
    let full = space
        .is_ok_and(|space| space.f_blocks > 0 && space.f_bavail * space.f_frsize < NEARLY_FULL);
    ensure!(!full, "the disk that holds {} is full; free some space", folder.display());
    Ok(())
}

/// Lifts, as far as we may, the `ulimit`s that bots would inherit and die of. Gives what is left
/// of those on memory and on processor seconds.
pub fn lift_inherited_limits() -> (Option<Bytes>, Option<u64>) {
    let [address_space, data, seconds] =
        [Resource::As, Resource::Data, Resource::Cpu].map(|resource| {
            let maximum = getrlimit(resource).maximum;
            let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
            maximum
        });
    (address_space.into_iter().chain(data).min().map(Bytes), seconds)
}

/// Remembers the machine as it was when a game began.
pub struct HostWatch {
    out_of_memory_kills: u64,
}

impl HostWatch {
    pub fn begin() -> HostWatch {
        // Reading the count is a large part of a quick game, and an old one can only void a game.
        HostWatch { out_of_memory_kills: out_of_memory_kills(Duration::from_secs(1)) }
    }

    /// Fails if the machine is in a state that would explain the end of a program that writes
    /// to `folder`.
    pub fn rule_out(&self, exit: Exit, folder: &Path) -> Result<()> {
        let culled =
            exit.is_kill() && out_of_memory_kills(Duration::ZERO) > self.out_of_memory_kills;
        ensure!(
            !culled,
            "the machine ran out of memory and killed a bot; {}",
            Remedy::UseFewerJobs
        );
        ensure_free_space(folder)?;
        let spare = std::thread::Builder::new().spawn(|| ());
        let _ = spare
            .with_context(|| {
                format!("this user has run out of processes; {}", Remedy::UseFewerJobs)
            })?
            .join();
        Ok(())
    }
}

/// The machine's count, as this thread read it less than `age` ago.
fn out_of_memory_kills(age: Duration) -> u64 {
    thread_local!(static LATEST: Cell<Option<(Instant, u64)>> = const { Cell::new(None) });
    let recent = LATEST.get().filter(|(at, _)| at.elapsed() < age);
    let (at, kills) = recent.unwrap_or_else(|| (Instant::now(), os::out_of_memory_kills()));
    LATEST.set(Some((at, kills)));
    kills
}
