//! How the outside follows a game, and how a person takes part in one.

use crate::game::Seat;
use crate::record::MoveRecord;
use crate::spec::GameSpec;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Started {
        spec: &'a GameSpec,
    },
    Moved {
        seat: Seat,
        played: &'a MoveRecord,
    },
    Stderr {
        seat: Seat,
        text: &'a [u8],
    },
    /// A person is to answer.
    Prompt {
        seat: Seat,
        text: &'a str,
    },
}

pub enum Answer {
    NotYet,
    Given(String),
    Left,
}

/// Called on the timing path, so it must hand anything slow to another thread.
pub trait Observer {
    fn notice(&self, event: Event);

    /// What the person in this seat has said to the last prompt.
    fn answer(&self, _seat: Seat) -> Answer {
        Answer::Left
    }
}

pub struct Unobserved;

impl Observer for Unobserved {
    fn notice(&self, _: Event) {}
}
