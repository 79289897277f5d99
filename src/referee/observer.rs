//! How a terminal or a browser follows a game, and how a person takes part in one.

use bots::game::Seat;

use crate::model::{GameSoFar, GameSpec, MoveRecord};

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
        moves: Vec<Choice>,
        view: String,
    },
    /// A fault was excused. Spectators may know its reason, but not its details.
    Excused(String),
}

#[derive(Clone)]
pub struct Choice {
    pub notation: String,
    /// The cell of the board that the move is played on, if there is one.
    pub cell: Option<usize>,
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
