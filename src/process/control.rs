//! What the referee and a keeper say to each other: JSON messages that may carry descriptors.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::denial::Denial;
use super::exit::{Exit, Unlaunchable};
use super::lookups::Lookups;
use super::spec::Invocation;

const MAX_DESCRIPTORS: usize = 4;

/// A request from the referee. Requests follow the opening message, which is the `SandboxSpec`.
#[derive(Debug, Serialize, Deserialize)]
pub enum KeeperRequest {
    Launch(Invocation),
    /// Kill the whole tree, once the program has ended by itself or had `grace` to do so.
    End {
        grace: Duration,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum KeeperReport {
    /// The sandbox is set up. If the channel is a folder or a port, its descriptor is attached.
    Ready,
    /// The program has started. Its stdin, stdout and stderr are attached.
    Launched {
        pid: i32,
    },
    /// The program is to blame: it is missing, say, or not executable.
    Unlaunchable(Unlaunchable),
    /// The program has asked the kernel to reap its children, so their processor time is lost.
    DiscardsChildren,
    Exited(Exit),
    /// No process is left.
    Ended(Aftermath),
    /// The keeper or the host is to blame.
    Failed(String),
}

/// What the keeper knows of a program that has ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct Aftermath {
    /// The kernel's high-water mark for the largest process, with mapped files.
    pub peak_resident: u64,
    /// Whether the program wrote nothing, so that the sandbox can serve another game.
    pub untouched: bool,
    /// A writable folder whose disk was nearly full at some time while the program ran.
    pub cramped: Option<PathBuf>,
    pub denials: Vec<Denial>,
    /// The paths that the program looked for. `None` if the keeper did not record them.
    pub lookups: Option<Lookups>,
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let frame = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
    let sent = send_bytes(socket, &frame, descriptors)?;
    socket.write_all(&frame[sent..])
}

/// Returns how many bytes were sent.
fn send_bytes(
    socket: &UnixStream,
    bytes: &[u8],
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let parts = [IoSlice::new(bytes)];
    Ok(retry_on_intr(|| sendmsg(socket, &parts, &mut attached, SendFlags::empty()))?)
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let (received, descriptors) = receive_bytes(socket, &mut length)?;
    socket.read_exact(&mut length[received..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}

/// Returns how many bytes arrived, and the descriptors that were attached to them.
fn receive_bytes(socket: &UnixStream, bytes: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(bytes)], &mut attached, RecvFlags::empty())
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
    Ok((received.bytes, descriptors))
}
