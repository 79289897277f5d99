//! The evaluation's patterns: small groups of squares, each read as one number in base 3.
//!
//! A square's digit is 0 for the opponent's disc, 1 if it is empty and 2 for the mover's. A move
//! then only adds to the numbers, and changing sides subtracts each from its highest value.

use std::array;
use std::hint::black_box;

use crate::othello::board::{Board, Square, squares, transformed};

/// Each shape stands for all of its rotations and reflections, which share their weights. The
/// squares that change most come first, because as low digits they keep a search in few cache
/// lines.
const SHAPES: [&str; 11] = [
    "d1 e1 c1 f1 b2 g2 b1 g1 a1 h1", // An edge, and its two X-squares.
    "e2 d2 c2 e1 d1 c1 b2 a2 b1 a1", // Two rows out of a corner.
    "c2 b3 d1 a4 c1 a3 b2 b1 a2 a1", // A corner's triangle.
    "c3 c2 b3 c1 a3 b2 b1 a2 a1",    // A corner's block.
    "d2 e2 c2 f2 b2 g2 a2 h2",
    "d3 e3 c3 f3 b3 g3 a3 h3",
    "d4 e4 c4 f4 b4 g4 a4 h4",
    "d4 e5 c3 f6 b2 g7 a1 h8",
    "e4 d3 f5 c2 g6 b1 h7",
    "e3 f4 d2 g5 c1 h6",
    "f3 e2 g4 d1 h5",
];

/// The number of distinct rotations and reflections of all the shapes.
pub const PLACEMENTS: usize = 46;

/// Room for the placements in a whole number of vector registers.
const LANES: usize = PLACEMENTS.next_multiple_of(16);

/// The number of ways to fill a shape with discs, summed over the shapes.
pub(crate) const FILLINGS: usize = LAYOUT.fillings;

/// Where the weights of each placement's shape start.
const OFFSETS: [usize; PLACEMENTS] = LAYOUT.offsets;

/// The base-3 number of each placement on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub struct Patterns([u16; LANES]);

static PLACE_VALUES: [Patterns; 64] = LAYOUT.place_values;

impl Patterns {
    #[inline(always)]
    pub fn of(board: Board) -> Patterns {
        let mut patterns = Patterns([0; LANES]);
        for square in squares(board.mover) {
            patterns.add(square, 2);
        }
        for square in squares(board.empty()) {
            patterns.add(square, 1);
        }
        patterns
    }

    #[inline(always)]
    pub fn played(mut self, square: Square, flips: u64) -> Patterns {
        self.add(square, 1);
        for flipped in squares(flips) {
            self.add(flipped, 2);
        }
        self.passed()
    }

    #[inline(always)]
    pub fn passed(mut self) -> Patterns {
        for lane in 0..LANES {
            self.0[lane] = LAYOUT.highest.0[lane].wrapping_sub(self.0[lane]);
        }
        self
    }

    /// Calls `visit` with each placement, and the index of its filling among all [`FILLINGS`].
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize)) {
        // Numbers are quicker to read from memory than to pick out of vector registers.
        let numbers = &black_box(self).0;
        // The compiler unrolls short loops only, and only then are the offsets constants.
        macro_rules! unrolled {
            ($($range:expr),*) => {$(
                for lane in $range {
                    visit(lane, OFFSETS[lane] + usize::from(numbers[lane]));
                }
            )*};
        }
        unrolled!(0..8, 8..16, 16..24, 24..32, 32..40, 40..PLACEMENTS);
    }

    #[inline(always)]
    fn add(&mut self, square: Square, digit: u16) {
        let place_values = &PLACE_VALUES[square.index()];
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(place_values.0[lane].wrapping_mul(digit));
        }
    }
}

/// For every filling of every shape, its mirror image, or itself if the shape has no symmetry.
pub(crate) fn mirror_images() -> Vec<usize> {
    let mut images = Vec::with_capacity(FILLINGS);
    for shape in SHAPES {
        let cells: Vec<u64> = (0..length(shape)).map(|digit| cell(shape, digit, 0)).collect();
        let own = |&symmetry: &usize| covered(shape, symmetry) == covered(shape, 0);
        let moves_cells = |&symmetry: &usize| cells.iter().any(|&c| transformed(c, symmetry) != c);
        let mirror = (0..8).filter(own).find(moves_cells).unwrap_or(0);

        // Each further digit triples the list: it may be 0, 1 or 2.
        let mut shape_images = vec![images.len()];
        for &from in &cells {
            let to = cells.iter().position(|&to| to == transformed(from, mirror));
            let place_value = 3_usize.pow(to.expect("the mirror keeps the shape") as u32);
            let thirds: [Vec<_>; 3] = array::from_fn(|digit| {
                shape_images.iter().map(|image| image + digit * place_value).collect()
            });
            shape_images = thirds.concat();
        }
        images.extend(shape_images);
    }
    images
}

struct Layout {
    /// For each square, its base-3 place value in every pattern, or 0 where a pattern does not
    /// cover it.
    place_values: [Patterns; 64],
    highest: Patterns,
    offsets: [usize; PLACEMENTS],
    fillings: usize,
}

const LAYOUT: Layout = {
    let zeros = Patterns([0; LANES]);
    let mut layout =
        Layout { place_values: [zeros; 64], highest: zeros, offsets: [0; PLACEMENTS], fillings: 0 };
    let (mut shape, mut lane) = (0, 0);
    while shape < SHAPES.len() {
        let mut symmetry = 0;
        while symmetry < 8 {
            if !repeats_a_placement(SHAPES[shape], symmetry) {
                layout.place(SHAPES[shape], symmetry, lane);
                lane += 1;
            }
            symmetry += 1;
        }
        layout.fillings += 3_usize.pow(length(SHAPES[shape]) as u32);
        shape += 1;
    }
    assert!(lane == PLACEMENTS);
    // The spare lanes are never read, but zeros there make the compiler treat them separately.
    while lane < LANES {
        layout.highest.0[lane] = 2;
        lane += 1;
    }
    layout
};

impl Layout {
    const fn place(&mut self, shape: &str, symmetry: usize, lane: usize) {
        self.offsets[lane] = self.fillings;
        let mut digit = 0;
        while digit < length(shape) {
            let square = cell(shape, digit, symmetry).trailing_zeros() as usize;
            let place_value = 3_u16.pow(digit as u32);
            self.place_values[square].0[lane] = place_value;
            self.highest.0[lane] += 2 * place_value;
            digit += 1;
        }
    }
}

const fn length(shape: &str) -> usize {
    shape.len().div_ceil(3)
}

const fn cell(shape: &str, digit: usize, symmetry: usize) -> u64 {
    let (column, row) = (shape.as_bytes()[3 * digit], shape.as_bytes()[3 * digit + 1]);
    transformed(1 << ((row - b'1') * 8 + (column - b'a')), symmetry)
}

const fn covered(shape: &str, symmetry: usize) -> u64 {
    let (mut set, mut digit) = (0, 0);
    while digit < length(shape) {
        set |= cell(shape, digit, symmetry);
        digit += 1;
    }
    set
}

const fn repeats_a_placement(shape: &str, symmetry: usize) -> bool {
    let mut earlier = 0;
    while covered(shape, earlier) != covered(shape, symmetry) {
        earlier += 1;
    }
    earlier < symmetry
}
