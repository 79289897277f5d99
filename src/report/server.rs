//! What the web server has to tell the person who started it, and the words for that.

use std::fmt;

pub enum ServerEvent<'a> {
    Serving {
        link: &'a str,
    },
    /// A single game is waiting for its page to be opened with `key`, which also lets a person
    /// move.
    AwaitingStart {
        link: &'a str,
        key: &'a str,
        has_person: bool,
    },
    /// The games are over. The pages stay up until Ctrl-C, or else until nobody has one open.
    Lingering {
        until_interrupted: bool,
    },
    /// The results folder could not be read again.
    RefreshFailed {
        cause: &'a str,
    },
}

impl ServerEvent<'_> {
    pub fn is_warning(&self) -> bool {
        matches!(self, ServerEvent::RefreshFailed { .. })
    }
}

impl fmt::Display for ServerEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            ServerEvent::Serving { link } => write!(f, "Watch at {link}"),
            ServerEvent::AwaitingStart { link, key, has_person } => {
                let verb = if has_person { "Play" } else { "Watch" };
                write!(
                    f,
                    "{verb} at {link}#key={key}\nThe game starts when that link is opened. Others can watch at {link}"
                )
            }
            ServerEvent::Lingering { until_interrupted } => {
                let until = if until_interrupted { "Ctrl-C" } else { "the last one is closed" };
                write!(f, "The pages stay up until {until}.")
            }
            ServerEvent::RefreshFailed { cause } => {
                write!(f, "the pages may be out of date: {cause}")
            }
        }
    }
}
