//! Tells a student what the sandbox refused, and what to do instead.

use std::fmt;

use crate::process::Denial;

/// A whole sentence, to follow the one about the fault.
impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Denial::Write => "The sandbox refused a write outside its own folders; use $TMPDIR.",
            Denial::InterruptedWait => {
                "The sandbox freezes a bot on its opponent's turn, which makes epoll_wait fail with EINTR; call it again then."
            }
        })
    }
}
