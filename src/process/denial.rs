//! What the sandbox kept a program from doing, so that a verdict can say so.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::spec::{Mechanisms, SandboxSpec};
use crate::model::Access;
use crate::support::{quote, quote_path};

/// An action that works outside the sandbox, and that failed inside it.
/// A denial is worded as a whole sentence, which follows the sentence about the bot's fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Denial {
    /// A write outside the places where the program may write, with the path if it is known.
    #[error("The sandbox refused a write {}; use $TMPDIR.", outside_own_folders(.0))]
    Write(Option<String>),
    /// A file or folder of the host's that the program looked for, and was not given.
    #[error("It looked for {}, which the sandbox does not show; hand that in with the bot, or the staff can give it with --share.", quote_path(.0))]
    Outside(String),
    /// A write past the disk limit, which the kernel refused.
    #[error("The sandbox refused a write past the limit on bytes written to disk; write less.")]
    Space,
    /// A freeze made a wait such as `epoll_wait` fail with EINTR.
    #[error(
        "The sandbox freezes a bot on its opponent's turn, which makes epoll_wait fail with EINTR; call it again then."
    )]
    InterruptedWait,
    /// A socket for the Internet protocols, even one for this machine only.
    #[error(
        "The sandbox refused a network socket; between its own processes, use pipes or a Unix socket in $TMPDIR."
    )]
    Network,
    /// A Unix socket of another kind than a stream.
    #[error("The sandbox refused a datagram socket; use SOCK_STREAM.")]
    DatagramSocket,
    /// A Unix socket at this address, which is not in the program's own folders.
    #[error("The sandbox refused the socket {}, which is outside its own folders; put it in $TMPDIR.", quote(.0))]
    ForeignSocket(String),
    /// Any Unix socket with an address, on a host where the keeper cannot check addresses.
    #[error(
        "The sandbox refused a Unix socket, whose address it cannot check on this machine; use pipes or socketpair."
    )]
    NamedSocket,
    /// More System V shared memory than the limit.
    #[error(
        "The sandbox refused more System V shared memory than the disk limit; use mmap with MAP_SHARED."
    )]
    SharedMemory,
    /// System V semaphores, or message queues.
    #[error("The sandbox refused a message queue or a System V semaphore; use pipes or sem_open.")]
    MessageQueue,
    #[error("The sandbox refused a change of scheduling priority; leave that call out.")]
    Priority,
    /// Tracing or signalling another process, setting its limits, or making namespaces.
    #[error(
        "The sandbox refused a call that controls or signals another process, or makes a namespace; run without debuggers, leak checkers and containers."
    )]
    ProcessControl,
    /// The log shows a denied call, on a host where the keeper cannot see which call it was.
    #[error(
        "The sandbox refused a call, if the error in its log does not also come without isolation; write only in $TMPDIR, and use pipes in place of sockets and System V objects."
    )]
    Unidentified,
}

impl Denial {
    pub fn outside_path(&self) -> Option<&str> {
        let Denial::Outside(path) = self else { return None };
        Some(path)
    }
}

/// Keeps the latest denial of each kind, which is the likeliest to explain a program's end.
pub fn note(denials: &mut Vec<Denial>, denial: Denial) {
    denials.retain(|earlier| discriminant(earlier) != discriminant(&denial));
    denials.push(denial);
}

/// Adds what a program's own error messages show to the denials that its keeper saw.
pub fn add_from_log(
    mut denials: Vec<Denial>,
    log: &str,
    spec: &SandboxSpec,
    was_frozen: bool,
) -> Vec<Denial> {
    const REFUSALS: [&str; 4] = [
        "Permission denied",
        "Operation not permitted",
        "Function not implemented",
        "Invalid cross-device link",
    ];
    let Mechanisms { namespaces, supervisor, .. } = spec.mechanisms;
    let write_is_named = denials.iter().any(|denial| matches!(denial, Denial::Write(_)));
    if namespaces && !write_is_named && log.contains("Read-only file system") {
        denials.push(Denial::Write(None));
    }
    // The keeper can miss a full disk, because deleted files are freed when the program ends.
    if namespaces && spec.access != Access::Writable && log.contains("No space left on device") {
        denials.push(Denial::Space);
    }
    if spec.mechanisms.any() && !supervisor && REFUSALS.iter().any(|text| log.contains(text)) {
        denials.push(Denial::Unidentified);
    }
    if log.contains("Interrupted system call") {
        note(&mut denials, Denial::InterruptedWait);
    }
    // The keeper only sees that a program uses epoll. That matters only if the program was frozen.
    denials.retain(|denial| was_frozen || *denial != Denial::InterruptedWait);
    denials
}

fn outside_own_folders(path: &Option<String>) -> String {
    let target = path.as_ref().map(|path| format!("to {}, ", quote(path)));
    format!("{}outside its own folders", target.unwrap_or_default())
}
