//! The referee's handle on a sandbox: a keeper process, and the isolation that it has set up.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::control::{self, KeeperReport, KeeperRequest};
use super::endpoint::{Endpoint, Port};
use super::exit::LaunchError;
use super::spec::{Channel, Invocation, SandboxSpec};
use super::unix::wait_for_any;
use super::{keeper, os};
use crate::support::interrupt;

/// This is long enough for a keeper to copy the largest submission over a slow network.
const KEEPER_PATIENCE: Duration = Duration::from_secs(300);

/// A sandbox runs one program at a time. Dropping it ends whatever still runs there.
pub struct Sandbox {
    pub spec: SandboxSpec,
    /// The referee's end of the channel, if that is a folder or a port that the keeper opened.
    pub endpoint: Option<Endpoint>,
    pub(super) socket: UnixStream,
    child: Child,
    /// The parent of the programs: `child`, or its child inside a PID namespace.
    pub(super) keeper: Pid,
    /// The process group of the program that is running, if one is.
    pub(super) group: Option<Pid>,
}

/// A path that starts this program again, even after a rebuild has replaced its file.
pub fn own_executable() -> Result<PathBuf> {
    os::own_executable().context("cannot find testgame's own executable")
}

impl Sandbox {
    pub fn open(spec: SandboxSpec) -> Result<Sandbox> {
        let (socket, far_end) = UnixStream::pair().context("cannot open a socket to a keeper")?;
        let child = Command::new(own_executable()?)
            .arg0("testgame")
            .arg(keeper::COMMAND)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a process")?;
        let keeper = Pid::from_child(&child);
        let mut sandbox = Sandbox { spec, endpoint: None, socket, keeper, child, group: None };
        control::send(&sandbox.socket, &sandbox.spec, &[])
            .context("cannot reach a keeper process")?;
        let (KeeperReport::Ready, mut opened) = sandbox.receive()? else {
            bail!("a keeper sent an unexpected message")
        };
        if sandbox.spec.mechanisms.namespaces {
            sandbox.keeper = first_child(sandbox.keeper)?;
        }
        let mut endpoint = || opened.pop().context("too many open files");
        sandbox.endpoint = match sandbox.spec.channel {
            Channel::Pipes | Channel::SharedPort => None,
            Channel::Folder | Channel::PipesInFolder => Some(Endpoint::Folder(endpoint()?)),
            Channel::Port(_) => {
                let keeper = PathBuf::from(format!("/proc/{}", sandbox.keeper.as_raw_pid()));
                Some(Endpoint::Port(Port::new(endpoint()?.into(), &keeper)?))
            }
        };
        Ok(sandbox)
    }

    /// Starts a program, and returns its id and its stdin, stdout and stderr.
    pub(super) fn spawn(&self, invocation: Invocation) -> Result<(Pid, [OwnedFd; 3]), LaunchError> {
        tracing::debug!(words = ?invocation.words, folder = ?self.spec.folder, "launching");
        self.send(&KeeperRequest::Launch(invocation))?;
        match self.receive()? {
            (KeeperReport::Launched { pid }, pipes) => {
                // The id that the keeper reports means nothing outside the keeper's namespace.
                let leader = if self.spec.mechanisms.namespaces {
                    first_child(self.keeper)?
                } else {
                    Pid::from_raw(pid).context("a keeper gave no process id")?
                };
                Ok((leader, pipes.try_into().ok().context("too many open files")?))
            }
            (KeeperReport::Unlaunchable(cause), _) => Err(LaunchError::Program(cause)),
            _ => Err(anyhow!("a keeper sent an unexpected message").into()),
        }
    }

    /// Tells the keeper to end. Dropping the sandbox does so too, and then waits until it has.
    pub fn close(&self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
    }

    pub(super) fn send(&self, request: &KeeperRequest) -> Result<()> {
        control::send(&self.socket, request, &[]).context("a keeper process was killed")
    }

    pub(super) fn receive(&self) -> Result<(KeeperReport, Vec<OwnedFd>)> {
        const STEP: Duration = Duration::from_millis(200);
        let mut waited = Duration::ZERO;
        while !wait_for_any(&mut [PollFd::new(&self.socket, PollFlags::IN)], STEP)? {
            interrupt::check()?;
            waited += STEP;
            if waited > KEEPER_PATIENCE {
                bail!("a keeper process has stopped answering");
            }
        }
        match control::receive(&self.socket).context("a keeper process was killed")? {
            (KeeperReport::Failed(cause), _) => bail!(cause),
            report => Ok(report),
        }
    }
}

fn first_child(parent: Pid) -> Result<Pid> {
    os::children(parent)?.first().copied().context("a keeper process was killed")
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.close();
        // A bot that is not isolated can have stopped its parent.
        let _ = kill_process(Pid::from_child(&self.child), Signal::CONT);
        // After Ctrl-C, a keeper that is stuck on a dead file server must not block our exit.
        let deadline = Instant::now() + Duration::from_secs(1);
        let mut nap = Duration::from_micros(100);
        while matches!(self.child.try_wait(), Ok(None)) {
            if interrupt::check().is_err() && Instant::now() > deadline {
                return;
            }
            std::thread::sleep(nap);
            nap = (nap * 3 / 2).min(Duration::from_millis(20));
        }
        // A keeper that was killed has ended nothing. Without a PID namespace, the kernel ends at
        // most the program's first process along with it.
        let was_killed = matches!(self.child.try_wait(), Ok(Some(end)) if end.code().is_none());
        if let Some(group) = self.group.filter(|_| was_killed) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}
