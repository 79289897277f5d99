//! The last few empty squares, where a solver spends most of its time.
//!
//! Nothing here sorts moves or uses a table, since trying a square is cheaper than either. Margins
//! are whole discs. Every search has a null window: it returns a lower bound if the margin is above
//! `alpha`, and otherwise an upper bound.

use crate::othello::board::{Board, Square};
use crate::othello::eval::QUADRANTS;
use crate::othello::simd::{Cpu, tuned};

/// Below any margin: no move has been found.
pub(crate) const NO_MOVE: i32 = -65;

pub(crate) const CORNERS: u64 = 0x8100_0000_0000_0081;

/// The quadrants with an odd number of empty squares. Whoever starts in one tends to have its last
/// move too, so those squares are tried first.
#[inline(always)]
pub(crate) fn odd_quadrants(empty: u64) -> u64 {
    let mut odd = 0;
    for quadrant in QUADRANTS {
        odd |= quadrant * u64::from((empty & quadrant).count_ones() % 2);
    }
    odd
}

pub struct LastSquares<C> {
    pub cpu: C,
    pub nodes: u64,
}

impl<C: Cpu> LastSquares<C> {
    /// This is correct for any number of empty squares, but quick only for a few.
    #[inline(always)]
    pub fn solve(&mut self, board: Board, alpha: i32) -> i32 {
        self.solve_with(board, self.cpu.moves(board), alpha)
    }

    /// Like [`Self::solve`], for a caller that has already found the board's `moves`.
    pub(crate) fn solve_with(&mut self, board: Board, moves: u64, alpha: i32) -> i32 {
        tuned!(self.cpu, {
            self.nodes += 1;
            if moves == 0 {
                return match self.cpu.moves(board.passed()) {
                    0 => board.final_margin(),
                    _ => -self.solve(board.passed(), -alpha - 1),
                };
            }
            let (odd, empties) = (odd_quadrants(board.empty()), board.empties());
            let mut best = NO_MOVE;
            let mut untried = moves;
            while untried != 0 {
                let square = Square::first_of(prefer(prefer(untried, odd), CORNERS));
                untried ^= square.bit();
                let next = board.with_flips(square, self.cpu.urgent_flips(board, square));
                let margin = match empties {
                    4 => -self.three(next, -alpha - 1),
                    _ => -self.solve(next, -alpha - 1),
                };
                if margin > alpha {
                    return margin;
                }
                best = best.max(margin);
            }
            best
        })
    }

    #[inline(always)]
    fn three(&mut self, board: Board, alpha: i32) -> i32 {
        match self.best_of_three(board, alpha) {
            NO_MOVE => match self.best_of_three(board.passed(), -alpha - 1) {
                NO_MOVE => board.final_margin(),
                margin => -margin,
            },
            margin => margin,
        }
    }

    #[inline(always)]
    fn best_of_three(&mut self, board: Board, alpha: i32) -> i32 {
        self.nodes += 1;
        let empty = board.empty();
        let first = Square::first_of(empty & odd_quadrants(empty));
        let second = Square::first_of(empty ^ first.bit());
        let third = Square::first_of(empty ^ first.bit() ^ second.bit());
        // The three are independent, so the processor computes them in parallel.
        let first_flips = self.cpu.urgent_flips(board, first);
        let second_flips = self.cpu.urgent_flips(board, second);
        let third_flips = self.cpu.urgent_flips(board, third);
        let mut best = NO_MOVE;
        if first_flips != 0 {
            best = -self.two(board.with_flips(first, first_flips), -alpha - 1, second, third);
        }
        if best <= alpha && second_flips != 0 {
            let next = board.with_flips(second, second_flips);
            best = best.max(-self.two(next, -alpha - 1, first, third));
        }
        if best <= alpha && third_flips != 0 {
            let next = board.with_flips(third, third_flips);
            best = best.max(-self.two(next, -alpha - 1, first, second));
        }
        best
    }

    #[inline(always)]
    fn two(&mut self, board: Board, alpha: i32, a: Square, b: Square) -> i32 {
        match self.best_of_two(board, alpha, a, b) {
            NO_MOVE => match self.best_of_two(board.passed(), -alpha - 1, a, b) {
                NO_MOVE => board.final_margin(),
                margin => -margin,
            },
            margin => margin,
        }
    }

    #[inline(always)]
    fn best_of_two(&mut self, board: Board, alpha: i32, a: Square, b: Square) -> i32 {
        self.nodes += 1;
        let mut best = NO_MOVE;
        let (flips_a, flips_b) = (self.cpu.urgent_flips(board, a), self.cpu.urgent_flips(board, b));
        if flips_a != 0 {
            self.nodes += 1;
            best = -one(board.opponent ^ flips_a, b);
        }
        if best <= alpha && flips_b != 0 {
            self.nodes += 1;
            best = best.max(-one(board.opponent ^ flips_b, a));
        }
        best
    }
}

/// The members of `set` that are also in `liked`, or all of them if none is.
#[inline(always)]
pub(crate) fn prefer(set: u64, liked: u64) -> u64 {
    if set & liked != 0 { set & liked } else { set }
}

/// The exact margin when only `last` is empty, so that one side's discs describe the board.
#[inline(always)]
fn one(mover: u64, last: Square) -> i32 {
    let lead = 2 * mover.count_ones() as i32 - 63;
    let flipped = last_flips(mover, last);
    if flipped > 0 {
        return lead + 1 + 2 * flipped;
    }
    match last_flips(!mover, last) {
        0 => lead + lead.signum(),
        flipped => lead - 1 - 2 * flipped,
    }
}

/// How many discs the last move turns. Each line is gathered into a byte by a multiplication.
#[inline(always)]
fn last_flips(mover: u64, last: Square) -> i32 {
    const COLUMN_A: u64 = 0x0101_0101_0101_0101;
    const COLUMN_TO_ROW: u64 = 0x0102_0408_1020_4080;
    let (x, y) = (last.index() % 8, last.index() / 8);
    let top_byte = |set: u64, spread: u64| (set.wrapping_mul(spread) >> 56) as usize;
    let [falling, rising] = DIAGONALS[last.index()];
    i32::from(
        LINE_FLIPS[x][(mover >> (8 * y) & 0xff) as usize]
            + LINE_FLIPS[y][top_byte(mover >> x & COLUMN_A, COLUMN_TO_ROW)]
            + LINE_FLIPS[x][top_byte(mover & falling, COLUMN_A)]
            + LINE_FLIPS[x][top_byte(mover & rising, COLUMN_A)],
    )
}

/// The discs turned along a full line, by the place played and the mover's discs in the line.
static LINE_FLIPS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut case = 0;
    while case < 8 * 256 {
        let (place, line) = (case / 256, case % 256);
        let above = (line >> (place + 1)) as u8;
        let below = (line << (8 - place)) as u8;
        // With no disc on a side, there are 8 zeros and nothing turns.
        counts[place][line] = (above.trailing_zeros() % 8 + below.leading_zeros() % 8) as u8;
        case += 1;
    }
    counts
};

static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (a, b) = (pair / 64, pair % 64);
        diagonals[a][0] |= ((a % 8 + b / 8 == b % 8 + a / 8) as u64) << b;
        diagonals[a][1] |= ((a % 8 + a / 8 == b % 8 + b / 8) as u64) << b;
        pair += 1;
    }
    diagonals
};
