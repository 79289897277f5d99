//! How the outside follows a game, and how a person takes part in one.

use std::net::SocketAddr;

use bots::game::Seat;

use crate::model::record::{GameSoFar, MoveRecord, Reason};
use crate::model::spec::GameSpec;
use crate::model::units::Millis;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Started {
        spec: &'a GameSpec,
        /// With the opening's moves.
        so_far: GameSoFar<'a>,
    },
    /// Both bots have started, and the clocks begin.
    Ready,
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
    Notice(&'a Notice),
}

/// News for the person who runs the game.
pub enum Notice {
    /// This bot passed the memory limit, and the game starts again with its address space limited.
    StartingAgain {
        name: String,
    },
    AwaitingClients {
        clients: usize,
        address: SocketAddr,
        patience: Millis,
    },
    /// What a person may play in a course's own game, and what that person alone may see.
    Choices {
        moves: Vec<Choice>,
        view: String,
    },
    /// A fault was excused. Its reason is all that anyone watching may know.
    Warned {
        name: String,
        reason: Reason,
    },
    /// Something connected that does not speak the protocol.
    CallerDropped {
        sent: String,
        expected: String,
    },
}

#[derive(Clone)]
pub struct Choice {
    pub notation: String,
    /// The cell of the board that it is played on, if it has one.
    pub cell: Option<usize>,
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
