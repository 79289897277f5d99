//! The ways to lose without the game being played out.

use std::time::Duration;

use crate::model::record::Reason;
use crate::model::units::Bytes;

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    LaunchFailed {
        cause: String,
    },
    InitTimeout,
    /// `left` was on its clock when it was asked.
    Timeout {
        left: Duration,
    },
    MoveTimeout,
    /// Its clock counts processor time, and it went too long without using any.
    Idle,
    /// `how` goes after the bot's name: "exited with status 3".
    Crash {
        how: String,
        /// Whether `how` came out of the bot's sandbox.
        is_quoted: bool,
    },
    Memory {
        peak: Bytes,
        /// Whether most of it is shared memory.
        is_shared: bool,
    },
    Processes,
    IllegalMove {
        played: String,
        /// The move in the game's own notation. Without it, `played` and `objection` may quote the bot.
        notation: Option<String>,
        objection: Option<String>,
        /// Empty if they are unknown, or secret.
        legal: Vec<String>,
    },
    /// `sent` is quoted, and `expected` goes after "instead of".
    BadReply {
        sent: String,
        expected: String,
    },
    /// It gave no sign that it can start from the opening that was asked for.
    NoOpenings {
        how_to_opt_in: &'static str,
    },
    Resigned,
}

/// When a fault happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Starting,
    /// `unasked` if the line at fault was sent before its request was read.
    Move {
        number: usize,
        unasked: bool,
    },
}

impl Fault {
    /// Whether a call that the sandbox refused could have led to this.
    pub fn may_follow_a_denial(&self) -> bool {
        !matches!(
            self.reason(),
            Reason::Memory | Reason::Processes | Reason::IllegalMove | Reason::Resigned
        )
    }

    /// Whether a game that gives warnings can go on after it.
    pub fn is_excusable(&self) -> bool {
        use Fault::*;
        matches!(self, MoveTimeout | Idle | Crash { .. } | IllegalMove { .. } | BadReply { .. })
    }

    pub fn reason(&self) -> Reason {
        match self {
            Fault::LaunchFailed { .. } => Reason::LaunchFailed,
            Fault::InitTimeout => Reason::InitTimeout,
            Fault::Timeout { .. } | Fault::MoveTimeout | Fault::Idle => Reason::Timeout,
            Fault::Crash { .. } => Reason::Crash,
            Fault::Memory { .. } => Reason::Memory,
            Fault::Processes => Reason::Processes,
            Fault::IllegalMove { .. } => Reason::IllegalMove,
            Fault::BadReply { .. } | Fault::NoOpenings { .. } => Reason::BadReply,
            Fault::Resigned => Reason::Resigned,
        }
    }
}
