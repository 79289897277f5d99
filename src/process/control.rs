//! What the referee and a keeper say to each other: JSON messages that may carry descriptors.

use std::fmt;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::sandbox::Invocation;

const MAX_DESCRIPTORS: usize = 4;

/// Follows the opening message, which is the `SandboxSpec`.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    Launch(Invocation),
    /// Kill the whole tree, once the program has ended by itself or had `grace` to do so.
    End {
        grace: Duration,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// Comes with the referee's end of a folder or a port.
    Ready,
    /// Comes with the program's stdin, stdout and stderr.
    Launched {
        pid: i32,
    },
    /// The program is to blame: it is missing, say, or not executable.
    Unlaunchable(String),
    Exited(Exit),
    /// No process is left. A sandbox that is `untouched` can serve another game.
    Ended {
        peak_memory: u64,
        untouched: bool,
    },
    /// The keeper or the host is to blame.
    Failed(String),
}

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    DiskLimit,
}

impl Exit {
    /// Shells and JVMs pass a fatal signal on as a status of 128 more.
    fn signal(self) -> Option<i32> {
        match self {
            Exit::Signal(signal) => Some(signal),
            Exit::Status(status @ 129..160) => Some(status - 128),
            Exit::Status(_) | Exit::DiskLimit => None,
        }
    }

    /// Whether it was a signal that a user, a cluster or the kernel sends to stop programs.
    pub fn may_come_from_outside(self) -> bool {
        matches!(self.signal(), Some(libc::SIGTERM | libc::SIGKILL | libc::SIGINT | libc::SIGHUP))
    }

    pub fn is_kill(self) -> bool {
        self.signal() == Some(libc::SIGKILL)
    }
}

fn describe(signal: i32) -> String {
    let (name, meaning) = match signal {
        libc::SIGSEGV => ("SIGSEGV", ": a bad pointer or index, or a stack overflow"),
        libc::SIGABRT => ("SIGABRT", ": a failed assertion or an uncaught exception"),
        libc::SIGFPE => ("SIGFPE", ": an integer division by zero"),
        libc::SIGILL => ("SIGILL", ": a missing return, or code built for another processor"),
        libc::SIGBUS => ("SIGBUS", ": a bad memory access"),
        libc::SIGTRAP => ("SIGTRAP", ": a breakpoint or a failed check"),
        libc::SIGKILL => ("SIGKILL", ""),
        libc::SIGTERM => ("SIGTERM", ""),
        libc::SIGINT => ("SIGINT", ""),
        libc::SIGHUP => ("SIGHUP", ""),
        libc::SIGPIPE => ("SIGPIPE", ""),
        libc::SIGALRM => ("SIGALRM", ""),
        _ => return format!("signal {signal}"),
    };
    format!("signal {signal} ({name}{meaning})")
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self, self.signal()) {
            (Exit::Signal(signal), _) => write!(f, "was killed by {}", describe(signal)),
            (Exit::Status(status), None) => write!(f, "exited with status {status}"),
            (Exit::Status(status), Some(signal)) => {
                write!(f, "exited with status {status}, the mark of {}", describe(signal))
            }
            (Exit::DiskLimit, _) => f.write_str("went over the limit on bytes written to disk"),
        }
    }
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let frame = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let parts = [IoSlice::new(&frame)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut attached, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut attached, RecvFlags::empty())
    })?;
    let mut descriptors = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    for descriptor in &descriptors {
        fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}
