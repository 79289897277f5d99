//! Othello as CS2 plays it: a pass is a move, and empty squares count for nobody.

use std::cmp::Ordering;
use std::fmt;

use super::board::{Board, Square, squares};
use crate::game::{Game, Outcome, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Place(Square),
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(square) => square.fmt(f),
            Move::Pass => f.write_str("pass"),
        }
    }
}

/// A position of Othello. Black has the first seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Othello {
    pub board: Board,
    pub to_move: Seat,
}

impl Othello {
    pub const START: Othello = Othello { board: Board::START, to_move: Seat::First };

    pub fn discs(&self, seat: Seat) -> u64 {
        if seat == self.to_move { self.board.mover } else { self.board.opponent }
    }
}

impl Game for Othello {
    type Move = Move;

    const PASS: Option<Move> = Some(Move::Pass);

    fn to_move(&self) -> Seat {
        self.to_move
    }

    /// Lists the moves column by column, the order in which the course's players break ties.
    fn legal_moves(&self) -> Vec<Move> {
        let mut placements: Vec<Square> = squares(self.board.moves()).collect();
        if placements.is_empty() && self.is_legal(Move::Pass) {
            return vec![Move::Pass];
        }
        placements.sort_by_key(|square| square.column());
        placements.into_iter().map(Move::Place).collect()
    }

    fn is_legal(&self, candidate: Move) -> bool {
        match candidate {
            Move::Place(square) => self.board.moves() & square.bit() != 0,
            Move::Pass => self.board.moves() == 0 && self.board.passed().moves() != 0,
        }
    }

    fn objection(&self, illegal: Move) -> Option<&'static str> {
        let Move::Place(at) = illegal else { return None };
        Some(if self.board.empty() & at.bit() == 0 {
            "the square is taken"
        } else {
            "it flips nothing"
        })
    }

    fn play(&mut self, legal: Move) {
        self.board = match legal {
            Move::Place(square) => self.board.played(square),
            Move::Pass => self.board.passed(),
        };
        self.to_move = self.to_move.other();
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.board.moves() != 0 || self.board.passed().moves() != 0 {
            return None;
        }
        let [black, white] = self.scores();
        Some(match black.cmp(&white) {
            Ordering::Greater => Outcome::Won(Seat::First),
            Ordering::Less => Outcome::Won(Seat::Second),
            Ordering::Equal => Outcome::Drawn,
        })
    }

    fn scores(&self) -> [i32; 2] {
        Seat::BOTH.map(|seat| self.discs(seat).count_ones() as i32)
    }

    fn parse_move(text: &str) -> Option<Move> {
        match *text.as_bytes() {
            _ if ["pa", "pass"].iter().any(|pass| pass.eq_ignore_ascii_case(text)) => {
                Some(Move::Pass)
            }
            [column, row] => {
                let column = column.to_ascii_lowercase();
                let (x, y) =
                    (i64::from(column) - i64::from(b'a'), i64::from(row) - i64::from(b'1'));
                Square::at(x, y).map(Move::Place)
            }
            _ => None,
        }
    }
}
