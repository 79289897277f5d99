//! What the web server has to tell the person who started it, and the words for that.

use std::fmt;

pub enum ServerEvent<'a> {
    /// The pages are at `link`. `key` is the secret that lets a person move, if one is playing.
    Serving { link: &'a str, key: Option<&'a str> },
    /// A single game is waiting for its page to be opened.
    AwaitingFirstVisit,
    /// The games are over. The pages stay up until Ctrl-C, or else until nobody has one open.
    Lingering { until_interrupted: bool },
    /// The results folder could not be read again.
    RefreshFailed { cause: &'a str },
}

impl ServerEvent<'_> {
    pub fn is_warning(&self) -> bool {
        matches!(self, ServerEvent::RefreshFailed { .. })
    }
}

impl fmt::Display for ServerEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            ServerEvent::Serving { link, key: None } => write!(f, "Watch at {link}"),
            ServerEvent::Serving { link, key: Some(key) } => {
                write!(f, "Play at {link}#key={key}\nOthers can watch at {link}")
            }
            ServerEvent::AwaitingFirstVisit => {
                f.write_str("The game starts when the page is opened.")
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
