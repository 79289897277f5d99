//! Othello's bitboards, one for each side: bit 0 is a1, bit 7 is h1 and bit 63 is h8.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in column `x` and row `y`, both from 0, if that is on the board.
    pub fn at(x: i64, y: i64) -> Option<Square> {
        ((0..8).contains(&x) && (0..8).contains(&y)).then(|| Square((y * 8 + x) as u8))
    }

    /// The inverse of [`Square::index`], from the low six bits.
    #[inline(always)]
    pub(crate) fn from_index(index: u8) -> Square {
        Square(index & 63)
    }

    /// The lowest member of a set that is not empty.
    #[inline(always)]
    pub fn first_of(set: u64) -> Square {
        Square(set.trailing_zeros() as u8)
    }

    /// The square's number, from 0 to 63. The mask lets the compiler drop bounds checks on tables.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0 & 63)
    }

    pub fn column(self) -> u8 {
        self.0 % 8
    }

    pub fn row(self) -> u8 {
        self.0 / 8
    }

    #[inline(always)]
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
#[inline(always)]
pub fn squares(set: u64) -> Squares {
    Squares(set)
}

pub struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let lowest = Square::first_of(self.0);
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

/// A set under one of the board's eight rotations and reflections; 0 leaves it as it is.
pub(crate) const fn transformed(mut set: u64, symmetry: usize) -> u64 {
    if symmetry & 1 != 0 {
        set = set.reverse_bits().swap_bytes();
    }
    if symmetry & 2 != 0 {
        set = set.swap_bytes();
    }
    if symmetry & 4 != 0 {
        // Transpose: swap blocks of 4x4, then 2x2, then single squares.
        set = swap_bits(set, 0x0f0f_0f0f_0000_0000, 28);
        set = swap_bits(set, 0x3333_0000_3333_0000, 14);
        set = swap_bits(set, 0x5500_5500_5500_5500, 7);
    }
    set
}

/// Exchanges the bits under `mask` with those `distance` below them.
const fn swap_bits(set: u64, mask: u64, distance: u32) -> u64 {
    let differing = (set ^ set << distance) & mask;
    set ^ differing ^ differing >> distance
}

/// The board as the side to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub mover: u64,
    pub opponent: u64,
}

/// A disc on the a or h file cannot be flanked sideways; masking them stops shifts from wrapping.
pub(crate) const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// The shift for each line through a square, and the discs that can be flanked along it.
const LINES: [(u32, u64); 4] =
    [(1, INNER_COLUMNS), (8, !0), (7, INNER_COLUMNS), (9, INNER_COLUMNS)];

impl Board {
    pub const START: Board = Board { mover: 1 << 28 | 1 << 35, opponent: 1 << 27 | 1 << 36 };

    /// The squares where the mover may place a disc.
    pub fn moves(self) -> u64 {
        let mut moves = 0;
        for (shift, flankable) in LINES {
            let (up, down) = runs(self.mover, self.opponent & flankable, shift);
            moves |= up << shift | down >> shift;
        }
        moves & !(self.mover | self.opponent)
    }

    /// The discs that a disc placed on `square` would turn.
    pub fn flips(self, square: Square) -> u64 {
        let mut flips = 0;
        for (shift, flankable) in LINES {
            let (up, down) = runs(square.bit(), self.opponent & flankable, shift);
            flips |= if up << shift & self.mover != 0 { up } else { 0 };
            flips |= if down >> shift & self.mover != 0 { down } else { 0 };
        }
        flips
    }

    pub fn played(self, square: Square) -> Board {
        self.with_flips(square, self.flips(square))
    }

    #[inline(always)]
    pub fn with_flips(self, square: Square, flips: u64) -> Board {
        Board { mover: self.opponent ^ flips, opponent: self.mover | flips | square.bit() }
    }

    #[inline(always)]
    pub fn passed(self) -> Board {
        Board { mover: self.opponent, opponent: self.mover }
    }

    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.mover | self.opponent)
    }

    #[inline(always)]
    pub fn empties(self) -> u32 {
        self.empty().count_ones()
    }

    /// How many discs the mover is ahead.
    #[inline(always)]
    pub fn lead(self) -> i32 {
        self.mover.count_ones() as i32 - self.opponent.count_ones() as i32
    }

    /// The mover's margin in a finished game as solvers count it: empty squares go to the winner.
    #[inline(always)]
    pub fn final_margin(self) -> i32 {
        self.lead() + self.lead().signum() * self.empties() as i32
    }

    pub fn transformed(self, symmetry: usize) -> Board {
        let [mover, opponent] = [self.mover, self.opponent].map(|set| transformed(set, symmetry));
        Board { mover, opponent }
    }

    /// One representative of this board's eight rotations and reflections.
    pub fn canonical(self) -> Board {
        (1..8).map(|symmetry| self.transformed(symmetry)).fold(self, Board::min)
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
