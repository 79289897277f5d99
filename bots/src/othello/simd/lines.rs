//! Flips by table: each line through a square is gathered into a byte, looked up and spread again.
//!
//! This takes more instructions than the vectors do, but the answer comes sooner, because the
//! board never has to move between the two kinds of register.

use std::arch::x86_64::{_pdep_u64 as spread, _pext_u64 as gather};

use super::rays::RAYS;
use crate::othello::board::{Board, Square};

/// The tables for a move at one place in a line. Each entry is a set of the line's squares.
struct Place {
    /// By the opponent's discs: the nearest square on each side that does not hold one of them.
    stops: [u8; 256],
    /// By the stops that hold the mover's discs: the squares between them and the move.
    between: [u8; 256],
}

static PLACES: [Place; 8] = {
    let mut places = [const { Place { stops: [0; 256], between: [0; 256] } }; 8];
    let mut case = 0;
    while case < 8 * 256 {
        let (place, set) = (case / 256, case as u8);
        let (above, below) = (0xfe << place, !(0xff << place));
        places[place].stops[set as usize] = lowest(above & !set) | highest(below & !set);
        let up = lowest(above & set).saturating_sub(1) & above;
        let down = highest(below & set).wrapping_neg() << 1 & below;
        places[place].between[set as usize] = up | down;
        case += 1;
    }
    places
};

const fn lowest(set: u8) -> u8 {
    set & set.wrapping_neg()
}

const fn highest(set: u8) -> u8 {
    lowest(set.reverse_bits()).reverse_bits()
}

/// The four lines through a square, each with the tables for that square's place in it.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lines([(u64, &'static Place); 4]);

static LINES: [Lines; 64] = {
    let mut lines = [Lines([(0, &PLACES[0]); 4]); 64];
    let mut case = 0;
    while case < 64 * 4 {
        let (square, line) = (case / 4, case % 4);
        let (rising, falling) = (RAYS[square].rising[line], RAYS[square].falling[line]);
        lines[square].0[line] =
            (rising | 1 << square | falling, &PLACES[falling.count_ones() as usize]);
        case += 1;
    }
    lines
};

#[target_feature(enable = "bmi2")]
#[inline]
pub fn flips(board: Board, square: Square) -> u64 {
    let mut flips = 0;
    for (line, place) in LINES[square.index()].0 {
        let stops = place.stops[usize::from(gather(board.opponent, line) as u8)];
        let anchors = u64::from(stops) & gather(board.mover, line);
        flips |= spread(place.between[anchors as usize].into(), line);
    }
    flips
}
