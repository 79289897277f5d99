//! A program that is running in a sandbox: its pipes, its freezing and its end.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::io::ioctl_fionbio;
use rustix::process::{Pid, Signal, getpgid, kill_process, kill_process_group};

use super::control::{KeeperReport, KeeperRequest};
use super::denial::{self, Denial};
use super::lookups::{self, Conduct, Lookups};
use super::meter::Meter;
use super::readings::Member;
use super::usage::{self, Gauge, Usage};
use super::{Channel, Exit, Invocation, LaunchError, Log, Sandbox, os};
use crate::model::Bytes;

pub struct Running {
    /// Each of the three pipes is non-blocking, and is `None` once closed.
    pub stdin: Option<File>,
    pub stdout: Option<File>,
    pub stderr: Option<File>,
    pub log: Log,
    /// Set by [`Running::take_report`].
    pub exit: Option<Exit>,
    pub peak_memory: Bytes,
    /// How long the launch took, during which the program may already have been running.
    pub launch_time: Duration,
    pub(super) meter: Meter,
    gauge: Gauge,
    /// The first process. The keeper leaves it unreaped until the end, so its id is not reused.
    leader: Pid,
    /// Processes that left the leader's group, and so have to be signalled one by one.
    strays: Vec<Pid>,
    frozen: bool,
    was_frozen: bool,
    /// The tree's processor time at the freeze, or at the latest check since the freeze.
    cpu_when_frozen: Duration,
    /// Processor time that the program used while frozen, and has not yet been charged for.
    off_turn: Duration,
    peak_tasks: u32,
    peak_reserved: u64,
    sandbox: Sandbox,
}

/// What is left when every process has gone.
#[derive(Default)]
pub struct Remains {
    pub log: Log,
    pub peak_memory: Bytes,
    /// The most processes and threads in any sample, and the largest address space of one process.
    pub peak_tasks: u32,
    pub peak_reserved: u64,
    pub denials: Vec<Denial>,
    /// The paths that the program looked for. `None` if the keeper did not record them.
    pub lookups: Option<Lookups>,
    /// A writable folder whose disk was nearly full at some time while the program ran.
    pub cramped: Option<PathBuf>,
    /// The sandbox, if the program left no trace in it.
    pub reusable: Option<Sandbox>,
}

impl Remains {
    /// A path that the program looked for, which the host has and the sandbox did not show.
    pub fn outside_path(&self) -> Option<&str> {
        self.denials.iter().find_map(Denial::outside_path)
    }
}

impl Running {
    /// Starts a program. Its memory is counted more exactly once it seems to pass `memory_cap`.
    pub fn launch(
        mut sandbox: Sandbox,
        invocation: Invocation,
        memory_cap: Bytes,
    ) -> Result<Running, LaunchError> {
        let caps = Usage::of(memory_cap, sandbox.spec.processes);
        let gauge = Gauge::new(caps, sandbox.spec.folder.clone());
        let asked = Instant::now();
        let (leader, pipes) = sandbox.spawn(invocation)?;
        let launch_time = asked.elapsed();
        sandbox.group = Some(leader);
        for pipe in &pipes {
            ioctl_fionbio(pipe, true).context("cannot set up a bot's pipes")?;
        }
        let [stdin, stdout, stderr] = pipes.map(|pipe| Some(File::from(pipe)));
        Ok(Running {
            stdin,
            stdout: stdout.filter(|_| sandbox.spec.channel.has_pipes()),
            stderr,
            log: Log::default(),
            exit: None,
            peak_memory: Bytes(0),
            launch_time,
            meter: Meter::new(sandbox.keeper, leader, &sandbox.spec.cores),
            gauge,
            leader,
            strays: Vec::new(),
            frozen: false,
            was_frozen: false,
            cpu_when_frozen: Duration::ZERO,
            off_turn: Duration::ZERO,
            peak_tasks: 0,
            peak_reserved: 0,
            sandbox,
        })
    }

    /// Becomes readable when the program ends, even if a child of it keeps the pipes open.
    pub fn reports(&self) -> BorrowedFd<'_> {
        self.sandbox.socket.as_fd()
    }

    pub fn take_report(&mut self) -> Result<()> {
        match self.sandbox.receive()?.0 {
            KeeperReport::Exited(exit) => self.exit = Some(exit),
            KeeperReport::DiscardsChildren => self.meter.discards_children = true,
            _ => bail!("a keeper sent an unexpected message"),
        }
        Ok(())
    }

    /// Adds the text that is waiting on stderr to the log, and returns that text.
    pub fn read_stderr<'a>(&mut self, buffer: &'a mut [u8]) -> Result<&'a [u8]> {
        let text = read_available(&mut self.stderr, buffer)?;
        self.log.push(text);
        Ok(text)
    }

    pub fn read_stdout<'a>(&mut self, buffer: &'a mut [u8]) -> Result<&'a [u8]> {
        read_available(&mut self.stdout, buffer)
    }

    /// How many cores the program may use.
    pub fn cores(&self) -> u32 {
        self.meter.cores()
    }

    pub fn freeze(&mut self) {
        self.frozen = true;
        self.was_frozen = true;
        self.signal(Signal::STOP);
        self.cpu_when_frozen = self.meter.recent_cpu().unwrap_or_default();
    }

    /// Counts work done while frozen. A bot can undo a freeze, say with a timer that sends SIGCONT.
    fn count_off_turn(&mut self) {
        // A late account of its own turn must not pass for work on its opponent's.
        if self.frozen && os::ABILITIES.has_exact_cpu_times {
            let now = self.meter.recent_cpu().unwrap_or_default();
            self.off_turn += now.saturating_sub(std::mem::replace(&mut self.cpu_when_frozen, now));
        }
    }

    /// The processor time that the program has used while frozen, since the last call.
    pub(super) fn take_off_turn(&mut self) -> Duration {
        self.count_off_turn();
        std::mem::take(&mut self.off_turn)
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen
    }

    pub fn thaw(&mut self) {
        self.count_off_turn();
        if std::mem::take(&mut self.frozen) {
            self.signal(Signal::CONT);
        }
    }

    fn signal(&self, signal: Signal) {
        // A failure means that the processes have ended, which the keeper reports.
        let _ = kill_process_group(self.leader, signal);
        for &stray in &self.strays {
            if usage::descends_from(stray, self.sandbox.keeper) {
                let _ = kill_process(stray, signal);
            }
        }
    }

    /// Lists the program's processes, or enough of them to show that it has too many.
    pub fn members(&self) -> Result<Vec<Member>> {
        os::descendants(self.sandbox.keeper, self.sandbox.spec.processes)
            .context("cannot list a bot's processes")
    }

    /// Measures the whole tree, given its [`Running::members`]. It also freezes or thaws any
    /// process that missed the signal.
    pub fn measure(&mut self, members: &[Member]) -> Result<Usage> {
        let usage = self.gauge.measure(self.sandbox.keeper, members);
        let usage = usage.context("cannot measure a bot's memory")?;
        self.peak_memory = self.peak_memory.max(usage.memory);
        self.peak_tasks = self.peak_tasks.max(usage.tasks);
        self.peak_reserved =
            members.iter().map(|member| member.peak_reserved).fold(self.peak_reserved, u64::max);
        let pids = members.iter().map(|member| member.pid);
        self.strays = pids
            .filter(|&pid| getpgid(Some(pid)).is_ok_and(|group| group != self.leader))
            .collect();
        if self.frozen {
            self.signal(Signal::STOP);
        } else if self.was_frozen && members.iter().any(|member| member.is_stopped) {
            // If a freeze and its thaw both fall within one `fork`, Linux gives the child only the
            // freeze. The program would wait for that child until it lost on time.
            self.signal(Signal::CONT);
        }
        Ok(usage)
    }

    /// Closes stdin, and leaves the program `grace` to end by itself.
    pub fn dismiss(&mut self, grace: Duration) -> Result<()> {
        self.stdin = None;
        if !grace.is_zero() {
            self.thaw();
        }
        self.sandbox.send(&KeeperRequest::End { grace })
    }

    /// Waits for the tree to end, after [`Running::dismiss`]. `last_words` gets the unread stderr.
    pub fn await_end(
        mut self,
        conduct: Conduct,
        mut last_words: impl FnMut(&[u8]),
    ) -> Result<Remains> {
        let aftermath = loop {
            match self.sandbox.receive()? {
                (KeeperReport::Ended(aftermath), _) => break aftermath,
                (KeeperReport::Exited(_) | KeeperReport::DiscardsChildren, _) => {}
                _ => bail!("a keeper sent an unexpected message"),
            }
        };
        self.sandbox.group = None;
        let mut buffer = [0; 1 << 13];
        while let text @ [_, ..] = self.read_stderr(&mut buffer)? {
            last_words(text);
        }
        // The kernel's peak stands in where sampling could not see the program's last moments.
        // Otherwise it is left out, since it includes what the program used after the game.
        let unseen = self.exit.is_some() || self.peak_memory == Bytes(0);
        let kernel_peak =
            self.gauge.without_files(if unseen { aftermath.peak_resident } else { 0 });
        let peak_memory = self.peak_memory.max(kernel_peak);
        // The endpoint of any other channel was handed over for this game, and is gone.
        let reusable = aftermath.untouched && self.sandbox.spec.channel == Channel::Pipes;
        let (log, spec) = (self.log.text(), &self.sandbox.spec);
        let mut denials = denial::add_from_log(aftermath.denials, &log, spec, self.was_frozen);
        if spec.mechanisms.guard_files() {
            let outside = lookups::outside_path(aftermath.lookups.as_ref(), &log, conduct, spec);
            let outside = outside.map(|path| path.to_string_lossy().into_owned());
            // A denied write shows in the log too, and must not be reported twice.
            let is_new = |path: &String| !denials.contains(&Denial::Write(Some(path.clone())));
            denials.extend(outside.filter(is_new).map(Denial::Outside));
        }
        Ok(Remains {
            log: self.log,
            peak_memory,
            peak_tasks: self.peak_tasks,
            peak_reserved: self.peak_reserved,
            denials,
            lookups: aftermath.lookups,
            cramped: aftermath.cramped,
            reusable: reusable.then_some(self.sandbox),
        })
    }
}

/// Reads without waiting, and closes the pipe at its end.
fn read_available<'a>(pipe: &mut Option<File>, buffer: &'a mut [u8]) -> Result<&'a [u8]> {
    let Some(open) = pipe else { return Ok(&[]) };
    match open.read(buffer) {
        Ok(0) => *pipe = None,
        Ok(length) => return Ok(&buffer[..length]),
        Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
        Err(cause) => return Err(cause).context("cannot read a bot's output"),
    }
    Ok(&[])
}
