//! The rules of a two-player game: no I/O, no grid, and no promise that turns alternate.

use std::fmt::{Debug, Display};
use std::ops::{Index, IndexMut};

/// Which of the two players this is. Each game has its own names for the seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    First,
    Second,
}

impl Seat {
    pub const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    pub fn other(self) -> Seat {
        match self {
            Seat::First => Seat::Second,
            Seat::Second => Seat::First,
        }
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// How a game that was played out ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(Seat),
    Drawn,
}

impl Outcome {
    pub fn winner(self) -> Option<Seat> {
        match self {
            Outcome::Won(seat) => Some(seat),
            Outcome::Drawn => None,
        }
    }
}

/// A position, with all that decides what may happen next.
pub trait Game: Clone + Send + 'static {
    /// Displays in the game's notation, which [`Game::parse_move`] reads back.
    type Move: Copy + Eq + Debug + Display + Send;

    /// The move that a side makes when it has no other, in games that have one.
    const PASS: Option<Self::Move> = None;

    fn to_move(&self) -> Seat;

    /// Empty exactly when the game is over.
    fn legal_moves(&self) -> Vec<Self::Move>;

    fn is_legal(&self, candidate: Self::Move) -> bool {
        self.legal_moves().contains(&candidate)
    }

    /// The rule that an illegal move breaks, where the list of legal ones does not show it.
    fn objection(&self, _illegal: Self::Move) -> Option<&'static str> {
        None
    }

    /// Makes a move that is known to be legal.
    fn play(&mut self, legal: Self::Move);

    /// Makes the move if it is legal, and says whether it was.
    #[must_use]
    fn try_play(&mut self, candidate: Self::Move) -> bool {
        let legal = self.is_legal(candidate);
        if legal {
            self.play(candidate);
        }
        legal
    }

    /// `None` while the game goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// What each side has on the board; the difference breaks ties in the standings.
    fn scores(&self) -> [i32; 2];

    /// Reads a move in either letter case. It need not be legal anywhere.
    fn parse_move(text: &str) -> Option<Self::Move>;
}
