//! The ways in which a player forfeits. A fault is a value and not an error, since it is a result.

use std::time::Duration;

use crate::model::{Bytes, Reason};

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    LaunchFailed {
        cause: String,
    },
    InitTimeout,
    /// The clock ran out. `left` was on it when the bot was asked.
    Timeout {
        left: Duration,
    },
    MoveTimeout,
    /// The clock counts processor time, and the bot went too long without using any.
    Idle,
    /// `how` goes after the bot's name: "exited with status 3".
    Crash {
        how: String,
        /// Whether `how` is text from the bot's sandbox, which public pages must not show.
        is_quoted: bool,
    },
    Memory {
        peak: Bytes,
        /// Whether most of the peak is shared memory.
        is_shared: bool,
    },
    Processes,
    IllegalMove {
        played: String,
        /// The move in the game's notation. If `None`, `played` and `objection` may quote the bot.
        notation: Option<String>,
        objection: Option<String>,
        /// The legal moves. The list is empty if they are unknown or secret.
        legal: Vec<String>,
    },
    /// `sent` is already in quotation marks. `expected` goes after "instead of".
    BadReply {
        sent: String,
        expected: String,
    },
    /// The game has an opening, and the bot gave no sign that it can start from one.
    NoOpenings {
        how_to_opt_in: &'static str,
    },
    Resigned,
}

/// When a fault happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Starting,
    /// `unasked` is true if the bot sent the offending line before it had read the request.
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

    /// Whether a game that gives warnings can go on after this fault.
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
