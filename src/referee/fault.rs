//! The ways to lose without the game being played out, and how each is put to a student.

use std::time::Duration;

use crate::model::record::{FaultRecord, Reason};
use crate::model::spec::Limits;
use crate::model::units::{Bytes, as_ms, readable_ms};
use crate::support::text::list;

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
    /// `how` goes after the bot's name: "exited with status 3".
    Crash {
        how: String,
    },
    Memory {
        peak: Bytes,
    },
    Processes,
    IllegalMove {
        played: String,
        objection: Option<&'static str>,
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
    pub fn reason(&self) -> Reason {
        match self {
            Fault::LaunchFailed { .. } => Reason::LaunchFailed,
            Fault::InitTimeout => Reason::InitTimeout,
            Fault::Timeout { .. } | Fault::MoveTimeout => Reason::Timeout,
            Fault::Crash { .. } => Reason::Crash,
            Fault::Memory { .. } => Reason::Memory,
            Fault::Processes => Reason::Processes,
            Fault::IllegalMove { .. } => Reason::IllegalMove,
            Fault::BadReply { .. } | Fault::NoOpenings { .. } => Reason::BadReply,
            Fault::Resigned => Reason::Resigned,
        }
    }

    /// `advice` takes the place of the usual way out.
    pub fn explain(
        &self,
        name: &str,
        moment: Moment,
        limits: &Limits,
        advice: Option<&str>,
    ) -> FaultRecord {
        let (when, unasked) = match moment {
            Moment::Starting => ("before it was ready".to_owned(), false),
            Moment::Move { number, unasked } => (format!("at move {number}"), unasked),
        };
        let shown = |limit: Option<_>| limit.as_ref().map(ToString::to_string).unwrap_or_default();
        let what = match self {
            Fault::LaunchFailed { cause } => format!("could not be started: {cause}"),
            Fault::InitTimeout => format!("was not ready within {}", limits.init_limit),
            Fault::Timeout { left } => format!(
                "ran out of time {when}: it had {} left of its {} clock and sent no reply",
                readable_ms(as_ms(*left)),
                shown(limits.clock)
            ),
            Fault::MoveTimeout => format!(
                "ran out of time {when}: it sent no reply within the {} allowed for a move",
                shown(limits.move_limit)
            ),
            Fault::Crash { how } => format!("{how} {when}"),
            Fault::Memory { peak } => {
                format!("used {peak} of memory {when}, over the limit of {}", limits.memory)
            }
            Fault::Processes => format!(
                "had more than the {} processes and threads allowed {when}",
                limits.processes
            ),
            Fault::IllegalMove { played, objection, legal } => {
                let why = objection.map(|why| format!(" ({why})")).unwrap_or_default();
                format!(
                    "played {played} {when}, which is not legal{why}; it could play {}",
                    list(legal)
                )
            }
            Fault::BadReply { sent, expected } => {
                format!("sent {sent} {when} instead of {expected}")
            }
            Fault::NoOpenings { how_to_opt_in } => {
                format!("does not accept openings; {how_to_opt_in}")
            }
            Fault::Resigned => format!("resigned {when}"),
        };
        let advice =
            advice.or(self.usual_advice()).map(|way| format!("; {way}")).unwrap_or_default();
        let note = match self {
            Fault::IllegalMove { .. } | Fault::BadReply { .. } if unasked => {
                " (that line came unasked: print exactly one line for each request)"
            }
            _ => "",
        };
        FaultRecord { reason: self.reason(), detail: format!("{name} {what}{advice}{note}.") }
    }

    fn usual_advice(&self) -> Option<&'static str> {
        match self {
            Fault::InitTimeout => Some(
                "it must say that it is ready, and flush its output, before it waits for input",
            ),
            Fault::Timeout { .. } => {
                Some("check that it watches the clock, and ends and flushes each reply")
            }
            Fault::BadReply { .. } => Some("debug output belongs on stderr"),
            _ => None,
        }
    }
}
