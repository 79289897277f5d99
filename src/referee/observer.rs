//! How a terminal or a browser follows a game, and how a person takes part in one.

use bots::game::Seat;

use crate::model::{GameSoFar, GameSpec, MoveRecord, Turn};

#[derive(Clone, Copy)]
pub enum GameEvent<'a> {
    Started {
        spec: &'a GameSpec,
        /// The game so far, which is the opening's moves.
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
    /// The person in this seat is asked a question.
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
    Note(String),
    Warning(String),
    /// The moves that a person may play in a custom game, and what only that person may see.
    Choices {
        seat: Seat,
        moves: Vec<Choice>,
        view: String,
    },
    /// What only the person in this seat may see now, whoever is to move.
    View {
        seat: Seat,
        view: String,
    },
    /// A seat is about to be asked for its move.
    Turn(Turn),
    /// The bot in this seat has been waited for so long that it may need [`FLUSHING_HINT`].
    NoReply {
        seat: Seat,
    },
    /// A fault was excused. Spectators may know its reason, but not its details.
    Excused(String),
}

pub const FLUSHING_HINT: &str = "A bot must end and flush each line; -vv shows what arrives.";

#[derive(Clone)]
pub struct Choice {
    pub notation: String,
    /// The cells of the board that are clicked for the move, in order, if there are any.
    pub cells: Vec<usize>,
}

pub enum PersonAnswer {
    NotYet,
    Given(String),
    Left,
}

/// The referee calls this on the timing path, so slow work must be handed to another thread.
pub trait Observer {
    fn notice(&self, event: GameEvent);

    /// What the person in this seat has said to the last prompt.
    fn answer(&self, _seat: Seat) -> PersonAnswer {
        PersonAnswer::Left
    }
}

pub struct Unobserved;

impl Observer for Unobserved {
    fn notice(&self, _: GameEvent) {}
}
