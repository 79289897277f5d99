//! Tells a student what the sandbox refused, and what to do instead.

use std::fmt;

use crate::process::Denial;
use crate::support::text::{quote, quote_path};

/// A whole sentence, to follow the one about the fault.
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
