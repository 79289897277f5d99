//! What the sandbox kept a program from doing, so that a verdict can say so.

use std::fmt;
use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::spec::{Mechanisms, SandboxSpec};
use crate::model::Access;
use crate::support::{quote, quote_path};

/// An action that works outside the sandbox, and that failed inside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Denial {
    /// A write outside the places where the program may write, with the path if it is known.
    Write(Option<String>),
    /// A file or folder of the host's that the program looked for, and was not given.
    Outside(String),
    /// A write past the disk limit, which the kernel refused.
    Space,
    /// A freeze made a wait such as `epoll_wait` fail with EINTR.
    InterruptedWait,
    /// A socket for the Internet protocols, even one for this machine only.
    Network,
    /// A Unix socket of another kind than a stream.
    DatagramSocket,
    /// A Unix socket at this address, which is not in the program's own folders.
    ForeignSocket(String),
    /// Any Unix socket with an address, on a host where the keeper cannot check addresses.
    NamedSocket,
    /// More System V shared memory than the limit.
    SharedMemory,
    /// System V semaphores, or message queues.
    MessageQueue,
    Priority,
    /// Tracing or signalling another process, setting its limits, or making namespaces.
    ProcessControl,
    /// The log shows a denied call, on a host where the keeper cannot see which call it was.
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

/// A denial is worded as a whole sentence, which follows the sentence about the bot's fault.
impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, way_out) = match self {
            Denial::InterruptedWait => {
                return f.write_str(
                    "The sandbox freezes a bot on its opponent's turn, which makes epoll_wait fail with EINTR; call it again then.",
                );
            }
            Denial::Outside(path) => {
                return write!(
                    f,
                    "It looked for {}, which the sandbox does not show; hand that in with the bot, or the staff can give it with --share.",
                    quote_path(path)
                );
            }
            Denial::Unidentified => (
                "a call, if the error in its log does not also come without isolation".into(),
                "write only in $TMPDIR, and use pipes in place of sockets and System V objects",
            ),
            Denial::Write(None) => ("a write outside its own folders".into(), "use $TMPDIR"),
            Denial::Write(Some(path)) => {
                (format!("a write to {}, outside its own folders", quote(path)), "use $TMPDIR")
            }
            Denial::Space => {
                ("a write past the limit on bytes written to disk".into(), "write less")
            }
            Denial::Network => (
                "a network socket".into(),
                "between its own processes, use pipes or a Unix socket in $TMPDIR",
            ),
            Denial::DatagramSocket => ("a datagram socket".into(), "use SOCK_STREAM"),
            Denial::ForeignSocket(address) => (
                format!("the socket {}, which is outside its own folders", quote(address)),
                "put it in $TMPDIR",
            ),
            Denial::NamedSocket => (
                "a Unix socket, whose address it cannot check on this machine".into(),
                "use pipes or socketpair",
            ),
            Denial::SharedMemory => (
                "more System V shared memory than the disk limit".into(),
                "use mmap with MAP_SHARED",
            ),
            Denial::MessageQueue => {
                ("a message queue or a System V semaphore".into(), "use pipes or sem_open")
            }
            Denial::Priority => ("a change of scheduling priority".into(), "leave that call out"),
            Denial::ProcessControl => (
                "a call that controls or signals another process, or makes a namespace".into(),
                "run without debuggers, leak checkers and containers",
            ),
        };
        write!(f, "The sandbox refused {what}; {way_out}.")
    }
}
