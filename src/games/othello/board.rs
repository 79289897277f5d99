//! The discs as two 64-bit sets: bit 0 is a1, bit 7 is h1 and bit 63 is h8.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in column `x` and row `y`, both from 0, if that is on the board.
    pub fn at(x: i64, y: i64) -> Option<Square> {
        ((0..8).contains(&x) && (0..8).contains(&y)).then(|| Square((y * 8 + x) as u8))
    }

    pub fn column(self) -> u8 {
        self.0 % 8
    }

    pub fn row(self) -> u8 {
        self.0 / 8
    }

    pub fn bit(self) -> u64 {
        1 << self.0
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row() + 1)
    }
}

/// The members of a set, from a1 to h8.
pub fn squares(mut set: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| Square(set.trailing_zeros() as u8));
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The board as the side to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub mover: u64,
    pub waiter: u64,
}

/// A disc on the a or h file cannot be flanked sideways; masking them stops shifts from wrapping.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// The shift for each line through a square, and the discs that can be flanked along it.
const LINES: [(u32, u64); 4] =
    [(1, INNER_COLUMNS), (8, !0), (7, INNER_COLUMNS), (9, INNER_COLUMNS)];

impl Board {
    pub const START: Board = Board { mover: 1 << 28 | 1 << 35, waiter: 1 << 27 | 1 << 36 };

    /// The squares where the mover may place a disc.
    pub fn moves(self) -> u64 {
        let mut moves = 0;
        for (shift, flankable) in LINES {
            let (up, down) = runs(self.mover, self.waiter & flankable, shift);
            moves |= up << shift | down >> shift;
        }
        moves & !(self.mover | self.waiter)
    }

    /// The discs that a disc placed on `square` would turn.
    pub fn flips(self, square: Square) -> u64 {
        let mut flips = 0;
        for (shift, flankable) in LINES {
            let (up, down) = runs(square.bit(), self.waiter & flankable, shift);
            flips |= if up << shift & self.mover != 0 { up } else { 0 };
            flips |= if down >> shift & self.mover != 0 { down } else { 0 };
        }
        flips
    }

    pub fn played(self, square: Square) -> Board {
        let flips = self.flips(square);
        Board { mover: self.waiter ^ flips, waiter: self.mover | flips | square.bit() }
    }

    pub fn passed(self) -> Board {
        Board { mover: self.waiter, waiter: self.mover }
    }
}

/// The unbroken runs of `through` that start next to `from`, in both directions of a line.
fn runs(from: u64, through: u64, shift: u32) -> (u64, u64) {
    (0..6).fold((0, 0), |(up, down), _| {
        ((up | from) << shift & through, (down | from) >> shift & through)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves(board: Board, depth: u32) -> u64 {
        match board.moves() {
            _ if depth == 0 => 1,
            0 if board.passed().moves() == 0 => 1,
            0 => leaves(board.passed(), depth - 1),
            moves => squares(moves).map(|square| leaves(board.played(square), depth - 1)).sum(),
        }
    }

    #[test]
    fn the_game_tree_has_the_published_numbers_of_leaves() {
        let counts: Vec<_> = (1..=9).map(|depth| leaves(Board::START, depth)).collect();
        assert_eq!(counts, [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288]);
    }
}
