//! The referee's handle on a keeper, and on the surroundings that it has made for one program.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};

use super::control::{self, Report, Request};
use super::{Channel, Endpoint, Mechanisms, Port, Running, keeper, os, wait_for_any};
use crate::model::spec::Access;
use crate::model::units::Bytes;
use crate::support::interrupt;

/// Enough to copy the largest submission over a slow network.
const KEEPER_PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SandboxSpec {
    /// The working directory. Like every path here, it is absolute and free of links.
    pub folder: PathBuf,
    pub access: Access,
    /// Out of the program's sight, but for `folder` and `shown`.
    pub hidden: Vec<PathBuf>,
    pub shown: Vec<PathBuf>,
    /// Empty for any core.
    pub cores: Vec<usize>,
    pub mechanisms: Mechanisms,
    pub disk: Option<Bytes>,
    pub processes: u32,
    pub channel: Channel,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Invocation {
    pub words: Vec<String>,
    pub environment: Vec<(String, String)>,
}

/// Runs one program at a time. Dropping it ends whatever still runs there.
pub struct Sandbox {
    pub spec: SandboxSpec,
    /// For a channel that the keeper opens.
    pub endpoint: Option<Endpoint>,
    socket: UnixStream,
    child: Child,
    /// The parent of the programs: `child`, or its child inside a PID namespace.
    keeper: Pid,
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
        let mut sandbox =
            Sandbox { spec, endpoint: None, socket, keeper: Pid::from_child(&child), child };
        control::send(&sandbox.socket, &sandbox.spec, &[])
            .context("cannot reach a keeper process")?;
        let (Report::Ready, mut opened) = sandbox.receive()? else {
            bail!("a keeper spoke out of turn")
        };
        if sandbox.spec.mechanisms.namespaces {
            sandbox.keeper = first_child(sandbox.keeper)?;
        }
        let mut endpoint = || opened.pop().context("too many open files");
        sandbox.endpoint = match sandbox.spec.channel {
            Channel::Pipes | Channel::SharedPort => None,
            Channel::Folder => Some(Endpoint::Folder(endpoint()?)),
            Channel::Port(_) => {
                let keeper = PathBuf::from(format!("/proc/{}", sandbox.keeper.as_raw_pid()));
                Some(Endpoint::Port(Port::new(endpoint()?.into(), &keeper)?))
            }
        };
        Ok(sandbox)
    }

    /// The inner error is the program's own fault.
    pub fn launch(self, invocation: Invocation) -> Result<Result<Running, String>> {
        tracing::debug!(words = ?invocation.words, folder = ?self.spec.folder, "launching");
        let asked = Instant::now();
        self.send(&Request::Launch(invocation))?;
        match self.receive()? {
            (Report::Launched { pid }, pipes) => {
                // The keeper's number for it means nothing outside the keeper's namespace.
                let leader = match self.spec.mechanisms.namespaces {
                    true => first_child(self.keeper)?,
                    false => Pid::from_raw(pid).context("a keeper gave no process id")?,
                };
                let pipes = pipes.try_into().ok().context("too many open files")?;
                Running::new(self, leader, pipes, asked.elapsed()).map(Ok)
            }
            (Report::Unlaunchable(cause), _) => Ok(Err(cause)),
            _ => bail!("a keeper spoke out of turn"),
        }
    }

    pub(super) fn keeper(&self) -> Pid {
        self.keeper
    }

    pub(super) fn reports(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub(super) fn send(&self, request: &Request) -> Result<()> {
        control::send(&self.socket, request, &[]).context("a keeper process was killed")
    }

    pub(super) fn receive(&self) -> Result<(Report, Vec<OwnedFd>)> {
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
            (Report::Failed(cause), _) => bail!(cause),
            report => Ok(report),
        }
    }
}

fn first_child(parent: Pid) -> Result<Pid> {
    os::children(parent)?.first().copied().context("a keeper process was killed")
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        // A bot that is not isolated can have stopped its parent.
        let _ = kill_process(Pid::from_child(&self.child), Signal::CONT);
        // One that is stuck on a dead file server must not hold up the way out.
        let deadline = Instant::now() + Duration::from_secs(1);
        let mut nap = Duration::from_micros(100);
        while matches!(self.child.try_wait(), Ok(None)) {
            if interrupt::check().is_err() && Instant::now() > deadline {
                return;
            }
            std::thread::sleep(nap);
            nap = (nap * 3 / 2).min(Duration::from_millis(20));
        }
    }
}
