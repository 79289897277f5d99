//! A game's place in a tournament, and its result.

use serde::{Deserialize, Serialize};

/// The games of one pair in one round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// The round is 0 in a schedule without rounds.
    pub round: u32,
    pub pair: [usize; 2],
    pub games: u32,
}

/// One game of a match. The pair change seats from each game to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fixture {
    pub round: u32,
    pub pair: [usize; 2],
    pub number: u32,
}

/// A game's result as the standings need it. The arrays are by seat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub half_points: [u8; 2],
    pub forfeited: [bool; 2],
    /// The first seat's lead.
    pub margin: i32,
    /// A hash of the moves and the result, to find games that repeat another.
    pub moves_hash: u64,
}

impl Match {
    pub fn fixture(self, number: u32) -> Fixture {
        Fixture { round: self.round, pair: self.pair, number }
    }

    pub fn fixtures(self) -> impl Iterator<Item = Fixture> {
        (0..self.games).map(move |number| self.fixture(number))
    }
}

impl Fixture {
    /// The seat, as 0 or 1, of an entrant that plays in this game.
    pub fn seat_of(self, entrant: usize) -> usize {
        usize::from(self.seats()[0] != entrant)
    }

    /// The fixture in which these entrants had these seats.
    pub fn seated(round: u32, number: u32, seats: [usize; 2]) -> Fixture {
        Fixture { round, number, pair: Fixture { round, number, pair: seats }.seats() }
    }

    pub fn seats(self) -> [usize; 2] {
        let [one, other] = self.pair;
        if self.number.is_multiple_of(2) { [one, other] } else { [other, one] }
    }
}
