//! The side of `os` that a Mac uses: process groups, and the kernel's account of each process. There
//! is no isolation.
//!
//! Only `kernel` differs between systems. It is `macos.rs` on a Mac. On Linux the feature `portable`
//! selects this back end with `stand_in.rs`, so that all the rest can be tested there.
//!
//! Whatever cannot be measured here is left uncounted, so that no bot is blamed for it.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod stand_in;

#[cfg(target_os = "macos")]
use macos as kernel;
#[cfg(target_os = "linux")]
use stand_in as kernel;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("testgame runs on Linux and macOS; on Windows, use WSL 2");

use std::io;
use std::net::TcpListener;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use rustix::process::Pid;

use super::readings::{
    Abilities, Core, CoreTimes, Footprint, Member, SharedMemory, ThreadTimes, Totals,
};
use super::spec::SpawnSpec;
use super::storage::Storage;
use super::{Denial, Lookups, SandboxSpec, unix};

pub use kernel::{children, forbids_programs, full_speed_cores, parent};

pub const ABILITIES: Abilities = Abilities {
    isolates: false,
    adopts_orphans: false,
    // A Mac refuses a limit below what the process has reserved already, which is many gigabytes.
    limits_address_space: false,
    // A Mac may add a running thread's time to its account only when its time slice ends.
    has_exact_cpu_times: false,
};

/// There is no filter to inherit, so the keeper starts its programs on its one thread.
pub struct Starter;

impl Starter {
    pub fn run_beside(self, keeper: impl FnOnce()) -> Result<std::convert::Infallible> {
        keeper();
        std::process::exit(0)
    }
}

pub struct Confinement;

impl Confinement {
    pub fn spawn(&self, program: &SpawnSpec) -> io::Result<Pid> {
        // Only a bot that was rehearsed on Linux asks for this limit. Its game has to wait for one.
        if program.address_space.is_some() {
            return Err(rustix::io::Errno::NOTSUP.into());
        }
        let [stdin, stdout, stderr] = program.streams.map(|stream| stream.try_clone_to_owned());
        let mut command = Command::new(program.file);
        command.arg0(program.arguments[0]).args(&program.arguments[1..]).process_group(0);
        command.env_clear().envs(&program.environment);
        command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
        Ok(Pid::from_child(&command.spawn()?))
    }

    pub fn listen(&mut self, _port: u16) -> io::Result<TcpListener> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn calls(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    pub fn supervise(&mut self) -> Result<()> {
        Ok(())
    }

    pub fn answer_call(&mut self) {}

    pub fn take_discards_children(&mut self) -> bool {
        false
    }

    pub fn finish(&mut self) -> (Vec<Denial>, Option<Lookups>) {
        (Vec::new(), None)
    }
}

/// Files that are open and have no name are not counted here.
pub fn unlinked_bytes(_folders: &[PathBuf], _task_cap: u32) -> u64 {
    0
}

pub fn enter(spec: &SandboxSpec) -> Result<(Storage, Confinement, Starter)> {
    Ok((Storage::copied(spec)?, Confinement, Starter))
}

/// A Mac gives the path as it was typed, which may be a link or may start from the working folder.
/// So it is resolved, once.
pub fn own_executable() -> io::Result<PathBuf> {
    static FOUND: OnceLock<PathBuf> = OnceLock::new();
    if let Some(found) = FOUND.get() {
        return Ok(found.clone());
    }
    let found = std::env::current_exe()?.canonicalize()?;
    Ok(FOUND.get_or_init(|| found).clone())
}

/// The words that a process was started with, split at every space. There are none if it has gone.
/// `ps` is too slow for anything that is asked during a game, but this is asked once for each build.
pub fn command_line(pid: Pid) -> Vec<String> {
    let id = pid.as_raw_nonzero().to_string();
    let listed = Command::new("/bin/ps").args(["-ww", "-o", "args=", "-p", &id]).output();
    let words = listed.map(|listed| listed.stdout).unwrap_or_default();
    String::from_utf8_lossy(&words).split_whitespace().map(String::from).collect()
}

/// Lists the processes below `root`, and stops once there are more than `task_cap`. A process whose
/// parent has ended is no longer below `root`. Each process stands for all of its threads.
pub fn descendants(root: Pid, task_cap: u32) -> io::Result<Vec<Member>> {
    let (mut members, mut unvisited) = (Vec::new(), children(root)?);
    while let Some(pid) = unvisited.pop().filter(|_| members.len() <= task_cap as usize) {
        let Some(account) = kernel::account(pid) else { continue };
        unvisited.extend(children(pid)?);
        members.push(Member {
            pid,
            threads: vec![pid],
            anonymous: account.private,
            shared: 0,
            mapped: account.resident.saturating_sub(account.private),
            peak_resident: account.peak_private,
            peak_reserved: 0,
            discards_children: false,
            is_stopped: false,
        });
    }
    Ok(members)
}

/// Shared pages cannot be told apart here, so a bot that forks gets the benefit of the doubt.
pub fn footprint(members: &[Member]) -> Footprint {
    Footprint {
        private: members.iter().map(|member| member.anonymous).max().unwrap_or(0),
        shared: 0,
    }
}

pub fn shared_memory(_: &[Member]) -> SharedMemory {
    SharedMemory::default()
}

pub fn shared_memory_in_use() -> u64 {
    0
}

pub fn allocatable_memory() -> Option<u64> {
    None
}

pub fn reserve(_: &std::fs::File, _bytes: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn instruction_set() -> String {
    std::env::consts::ARCH.into()
}

pub fn process_cpu_time(pid: Pid) -> Option<Duration> {
    kernel::account(pid).map(|account| account.times.ran)
}

pub fn totals(pid: Pid) -> Totals {
    let children_cpu = kernel::account(pid).map(|account| account.children_cpu).unwrap_or_default();
    Totals { children_cpu, ..Totals::default() }
}

/// The times of the whole process, which [`descendants`] lists as a single thread.
pub fn thread_times(pid: Pid, _thread: Pid) -> Option<ThreadTimes> {
    kernel::account(pid).map(|account| account.times)
}

/// The waits of a single thread are not known, so the referee's own count as none. `None` would say
/// that no waits are known, and a bot would then be charged for the time that others kept it waiting.
pub fn own_wait() -> Option<Duration> {
    Some(Duration::ZERO)
}

pub fn is_runnable(member: &Member) -> bool {
    kernel::is_runnable(member.pid)
}

pub fn core_times(_: &[usize]) -> Option<CoreTimes> {
    None
}

pub fn current_core() -> usize {
    0
}

pub struct CoreClaim;

pub fn allowed_cores() -> Vec<Core> {
    Vec::new()
}

pub fn claim(_core: usize) -> Option<CoreClaim> {
    None
}

pub fn is_claimed(_core: usize) -> bool {
    false
}

pub fn pin_this_thread(_cores: &[usize]) {}

pub fn yield_to_everyone() {
    unix::take_lowest_priority();
}

pub fn available_memory() -> Option<u64> {
    None
}

pub fn out_of_memory_kills() -> u64 {
    0
}

pub fn landlock_guards_signals() -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::process::Stdio;

    use rustix::process::{Signal, getpid, kill_process_group};

    use super::*;

    /// On a Mac this is the quickest test of `macos.rs`.
    #[test]
    fn a_child_and_its_own_child_are_listed_with_their_memory_and_their_work() {
        let script = "sleep 30 & i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; echo; wait";
        let began = std::time::Instant::now();
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).stdout(Stdio::piped()).process_group(0);
        let mut shell = shell.spawn().unwrap();
        shell.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let pid = Pid::from_child(&shell);
        let (below, ran) = (descendants(pid, 100).unwrap(), process_cpu_time(pid));
        let parents = [parent(pid), below.first().and_then(|sleeper| parent(sleeper.pid))];
        kill_process_group(pid, Signal::KILL).unwrap();
        shell.wait().unwrap();

        assert_eq!((below.len(), parents), (1, [Some(getpid()), Some(pid)]));
        assert!((1..64 << 20).contains(&below[0].anonymous), "{below:?}");
        let tick = Duration::from_millis(10);
        assert!((2 * tick..began.elapsed() + tick).contains(&ran.unwrap()), "{ran:?}");
    }
}
