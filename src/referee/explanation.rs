//! The sentence that tells a student why a bot forfeited. It is stored in the game's record.

use std::fmt;

use super::fault::{Fault, Moment};
use crate::model::{Limits, Reason, as_ms, readable_ms};
use crate::process::{ABILITIES, Denial, Spent};
use crate::support::list;

/// A fault with all that is needed to explain it.
pub struct Explanation<'a> {
    pub name: &'a str,
    pub fault: &'a Fault,
    pub moment: Moment,
    pub limits: &'a Limits,
    /// The protocol's own advice, which replaces the general advice.
    pub advice: Option<String>,
    /// The bot's time in the last move if it broke the limit on a move, or else in the whole game.
    pub spent: Spent,
    /// What the sandbox refused the bot in this game.
    pub denials: &'a [Denial],
    pub is_person: bool,
    /// Whether to leave out all text that came from the bot or from the host.
    pub is_public: bool,
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explanation { name, fault, moment, limits, spent, is_person, is_public, .. } = *self;
        let (when, unasked) = match moment {
            Moment::Starting => ("before it was ready".to_owned(), false),
            Moment::Move { number, unasked } => (format!("at move {number}"), unasked),
        };
        let shown = |limit: Option<_>| limit.as_ref().map(ToString::to_string).unwrap_or_default();
        if is_person && fault.reason() == Reason::Timeout {
            let limit = match fault {
                Fault::MoveTimeout => format!("a move may take {}", shown(limits.move_limit)),
                _ => format!("the clock was {}", shown(limits.clock)),
            };
            return write!(f, "{name} ran out of time {when}: {limit}.");
        }
        let what = match fault {
            Fault::LaunchFailed { .. } if is_public => "could not be started".into(),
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
            Fault::Idle => format!(
                "ran out of time {when}: it sent no reply, and had been idle for {} longer than its time allows",
                Limits::IDLE_MARGIN
            ),
            Fault::Crash { is_quoted: true, .. } if is_public => format!("crashed {when}"),
            Fault::Crash { how, .. } => format!("{how} {when}"),
            Fault::Memory { peak, .. } => {
                format!("used {peak} of memory {when}, over the limit of {}", limits.memory)
            }
            Fault::Processes => format!(
                "had more than the {} processes and threads allowed {when}",
                limits.processes
            ),
            Fault::IllegalMove { played, notation, objection, legal } => {
                let played =
                    if is_public { notation.as_deref().unwrap_or("a move") } else { played };
                let objection = objection.as_ref().filter(|_| !is_public || notation.is_some());
                let why = objection.map(|why| format!(" ({why})")).unwrap_or_default();
                let choice = if legal.is_empty() { "" } else { "; it could play " };
                format!("played {played} {when}, which is not legal{why}{choice}{}", some_of(legal))
            }
            Fault::BadReply { sent, expected } => {
                let sent = if is_public { "something else" } else { sent };
                format!("sent {sent} {when} instead of {expected}")
            }
            Fault::NoOpenings { how_to_opt_in } => {
                format!("does not accept openings; {how_to_opt_in}")
            }
            Fault::Resigned => format!("resigned {when}"),
        };
        // A protocol's advice may quote the bot.
        let advice = self.advice.as_deref().filter(|_| !is_public).or(general_advice(fault));
        let advice = advice.map(|way| format!("; {way}")).unwrap_or_default();
        let note = match fault {
            Fault::IllegalMove { .. } | Fault::BadReply { .. } if unasked => {
                " (that line came unasked: print exactly one line for each request)"
            }
            _ => "",
        };
        write!(f, "{name} {what}{advice}{note}.")?;
        if let Some(cpu) = spent.cpu.filter(|_| fault.reason() == Reason::Timeout) {
            let span = if *fault == Fault::MoveTimeout { "that move" } else { "its moves" };
            write!(f, " In {span} it had {} of processor time", readable_ms(as_ms(cpu)))?;
            match spent.starved.map(|starved| readable_ms(as_ms(starved))) {
                Some(starved) => write!(
                    f,
                    "; other programs kept it waiting for {starved}, which was not charged."
                )?,
                None => write!(
                    f,
                    "; this machine does not tell whether other programs kept it waiting."
                )?,
            }
        }
        if fault.reason() == Reason::Timeout && !spent.off_turn.is_zero() {
            let time = readable_ms(as_ms(spent.off_turn));
            write!(
                f,
                " It took {time} on its opponent's turns, when it was meant to be frozen, and was charged for that."
            )?;
        }
        if fault.reason() == Reason::Timeout && !spent.unaccounted.is_zero() {
            let time = readable_ms(as_ms(spent.unaccounted));
            write!(
                f,
                " It ignores SIGCHLD, which hides its children's time, so {time} of other work on its core counted as theirs; wait for children instead."
            )?;
        }
        if matches!(fault, Fault::Memory { .. }) && !ABILITIES.limits_address_space {
            f.write_str(
                " On Linux, a bot that asks for less memory until it gets some has a second try, which this machine cannot give.",
            )?;
        }
        if is_public && !self.denials.is_empty() {
            return f.write_str(" The sandbox refused it something; the staff can see what.");
        }
        self.denials.iter().try_for_each(|denial| write!(f, " {denial}"))
    }
}

/// As many of the legal moves as fit on a line, and then how many more there are.
fn some_of(legal: &[String]) -> String {
    const MOST_CHARS: usize = 80;
    let shown = (2..=legal.len()).find(|&count| list(&legal[..count]).len() > MOST_CHARS);
    match shown.map(|too_many| too_many - 1) {
        Some(shown) => format!("{} and {} more", list(&legal[..shown]), legal.len() - shown),
        None => list(legal),
    }
}

fn general_advice(fault: &Fault) -> Option<&'static str> {
    match fault {
        Fault::InitTimeout => {
            Some("it must say that it is ready, and flush its output, before it waits for input")
        }
        Fault::Timeout { .. } => {
            Some("check that it watches the clock, and ends and flushes each reply")
        }
        Fault::Idle => Some("check that it ends and flushes each reply"),
        Fault::BadReply { .. } => Some("debug output belongs on stderr"),
        _ => None,
    }
}
