//! The course's table of squares, which gives a disc a fixed worth on each square.

use crate::othello::board::Board;

/// What a disc is worth, and where. The ring inside the edge is worth nothing.
const WORTHS: [(i32, u64); 4] = [
    (51, 0x8100_0000_0000_0081), // The corners.
    (10, 0x4281_0000_0000_8142), // Beside them.
    (11, 0x3c00_8181_8181_003c), // The rest of the edges.
    (1, 0x0000_3c3c_3c3c_0000),  // The middle sixteen.
];

/// Each corner, and the square diagonally next to it.
const CORNERS: [(u32, u32); 4] = [(0, 9), (7, 14), (56, 49), (63, 54)];

/// The worth of a disc that is diagonally next to a corner which its side does not hold.
const EXPOSED: i32 = -5;

pub fn sum(discs: u64) -> i32 {
    let placed: i32 =
        WORTHS.iter().map(|(worth, set)| worth * (discs & set).count_ones() as i32).sum();
    let holds = |square: u32| discs >> square & 1 == 1;
    let exposed = CORNERS.iter().filter(|&&(corner, next)| holds(next) && !holds(corner)).count();
    placed + EXPOSED * exposed as i32
}

/// How far the side to move is ahead by the course's table of squares.
pub fn lead(board: Board) -> i32 {
    sum(board.mover) - sum(board.opponent)
}
