//! Stable discs, which can never be flipped. The opponent's give an upper bound on the margin.

use std::hint::black_box;

use crate::othello::board::Board;

const SIDE_COLUMNS: u64 = 0x8181_8181_8181_8181;
const END_ROWS: u64 = 0xff00_0000_0000_00ff;
const RIM: u64 = SIDE_COLUMNS | END_ROWS;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;

/// A bound on the mover's final margin, if stable discs show that it is at most `alpha` discs.
#[inline(always)]
pub fn ceiling(board: Board, alpha: i32) -> Option<i32> {
    // Counting seldom pays unless the opponent has discs to spare and the board is nearly full.
    let spare_discs = board.opponent.count_ones() as i32 - (64 - alpha) / 2;
    if spare_discs < 5 || alpha < 2 * board.empties() as i32 - 6 {
        return None;
    }
    let ceiling = 64 - 2 * stable_opponent_discs(board).count_ones() as i32;
    (ceiling <= alpha).then_some(ceiling)
}

/// A disc is safe along a line that is full, or where the edge or a stable disc of its colour is
/// beside it. It is stable when it is safe along all four. This finds most stable discs, and never
/// an unstable one.
#[inline(always)]
fn stable_opponent_discs(board: Board) -> u64 {
    let empty = board.empty();
    let (rows, columns) = (full_rows(!empty) | SIDE_COLUMNS, full_columns(!empty) | END_ROWS);
    let rising = !along_diagonals(empty, 7, !COLUMN_A) | RIM;
    let falling = !along_diagonals(empty, 9, !(COLUMN_A << 7)) | RIM;
    let mut stable = board.opponent & rows & columns & rising & falling;
    loop {
        let along = |safe: u64, step: u32| safe | stable << step | stable >> step;
        // Without `black_box` the compiler puts the four lines in a vector, which is slower here.
        let straight = black_box(board.opponent & along(rows, 1) & along(columns, 8));
        let grown = straight & along(rising, 7) & along(falling, 9);
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

#[inline(always)]
fn full_rows(mut filled: u64) -> u64 {
    for distance in [1, 2, 4] {
        filled &= filled >> distance;
    }
    (filled & COLUMN_A) * 0xff
}

#[inline(always)]
fn full_columns(mut filled: u64) -> u64 {
    for distance in [8, 16, 32] {
        filled &= filled.rotate_right(distance);
    }
    filled
}

/// Spreads a set both ways along diagonals. `can_rise` is where a step up stays on the board.
#[inline(always)]
fn along_diagonals(mut set: u64, mut step: u32, mut can_rise: u64) -> u64 {
    for _ in 0..3 {
        set |= (set & can_rise) << step | (set >> step) & can_rise;
        can_rise &= can_rise >> step;
        step *= 2;
    }
    set
}
