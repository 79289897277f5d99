//! Moves and flips with AVX2 and with AVX-512.
//!
//! Each of a vector's four lanes follows one line through a square: row, column, two diagonals.

use std::arch::x86_64::{
    __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add,
    _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_castsi256_si128,
    _mm256_cmpeq_epi64 as equal, _mm256_extracti128_si256, _mm256_lzcnt_epi64,
    _mm256_or_si256 as or, _mm256_set1_epi64x, _mm256_setr_epi64x, _mm256_sllv_epi64 as up,
    _mm256_srlv_epi64 as down,
};

use super::lines;
use super::rays::RAYS;
use crate::othello::board::INNER_COLUMNS;
use crate::othello::simd::{Board, Cpu, Square};

/// Proof that the processor has AVX2 and the bit instructions of the same generation.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: only `detect` makes an `Avx2`, and it found these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        // SAFETY: only `detect` makes an `Avx2`, and it found AVX2.
        unsafe { moves(board) }
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: only `detect` makes an `Avx2`, and it found AVX2.
        unsafe { flips(board, square, |stops| smeared(stops)) }
    }
}

/// Proof that the processor also has AVX-512. The vectors stay 256 bits wide, but there are twice
/// as many registers, three can be combined at once, and leading zeros can be counted.
#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512cd");
        Avx2::detect().filter(|_| present).map(Avx512)
    }
}

impl Cpu for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512cd")]
        #[inline]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: only `detect` makes an `Avx512`, and it found these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        self.0.moves(board)
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: only `detect` makes an `Avx512`, and it found AVX-512.
        unsafe { flips_by_counting(board, square) }
    }

    /// [`Avx2`] does not do this, because AMD's first processors with AVX2 gather bits very slowly.
    #[inline(always)]
    fn urgent_flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: only `detect` makes an `Avx512`, and it found BMI2.
        unsafe { lines::flips(board, square) }
    }
}

const STEPS: [u64; 4] = [1, 8, 7, 9];

#[target_feature(enable = "avx2")]
#[inline]
fn moves(board: Board) -> u64 {
    let (step, mover) = (lanes(STEPS), all(board.mover));
    let double_step = add(step, step);
    let flankable =
        and(all(board.opponent), lanes([INNER_COLUMNS, !0, INNER_COLUMNS, INNER_COLUMNS]));
    let rising_pairs = and(flankable, up(flankable, step));
    let falling_pairs = down(rising_pairs, step);

    // Runs of the opponent's discs grow from the mover's: by one, one, two and two squares.
    let mut rising = and(flankable, up(mover, step));
    let mut falling = and(flankable, down(mover, step));
    rising = or(rising, and(flankable, up(rising, step)));
    falling = or(falling, and(flankable, down(falling, step)));
    for _ in 0..2 {
        rising = or(rising, and(rising_pairs, up(rising, double_step)));
        falling = or(falling, and(falling_pairs, down(falling, double_step)));
    }
    union(or(up(rising, step), down(falling, step))) & board.empty()
}

/// A ray's stop is its first square without an opponent's disc. The discs before the stop flip
/// if the mover has a disc on it. `hide` spreads the highest stop over all of the ray below it.
///
/// # Safety
///
/// The processor must have AVX2.
#[inline(always)]
unsafe fn flips(board: Board, square: Square, hide: impl Fn(__m256i) -> __m256i) -> u64 {
    // SAFETY: the caller has found AVX2.
    unsafe {
        let (mover, opponent, none) = (all(board.mover), all(board.opponent), all(0));
        let rays = &RAYS[square.index()];

        // Subtracting 1 changes every bit up to the lowest stop.
        let ray = lanes(rays.rising);
        let stops = not_and(opponent, ray);
        let borrowed = add(stops, all(!0));
        let anchor = not_and(borrowed, and(mover, ray));
        let rising = not_and(equal(anchor, none), and(borrowed, and(opponent, ray)));

        // A borrow only runs upwards, so the falling rays need `hide`.
        let (ray, step) = (lanes(rays.falling), lanes(STEPS));
        let hidden = hide(not_and(opponent, ray));
        let anchor = not_and(down(hidden, step), and(mover, ray));
        let falling = not_and(equal(anchor, none), not_and(hidden, ray));

        union(or(rising, falling))
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn smeared(mut stops: __m256i) -> __m256i {
    let mut step = lanes(STEPS);
    for _ in 0..3 {
        stops = or(stops, down(stops, step));
        step = add(step, step);
    }
    stops
}

#[target_feature(enable = "avx2,avx512f,avx512vl,avx512cd")]
#[inline]
fn flips_by_counting(board: Board, square: Square) -> u64 {
    // SAFETY: this function requires AVX2.
    unsafe { flips(board, square, |stops| down(all(!0), _mm256_lzcnt_epi64(stops))) }
}

#[target_feature(enable = "avx2")]
#[inline]
fn all(set: u64) -> __m256i {
    _mm256_set1_epi64x(set as i64)
}

#[target_feature(enable = "avx2")]
#[inline]
fn lanes([a, b, c, d]: [u64; 4]) -> __m256i {
    _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64)
}

#[target_feature(enable = "avx2")]
#[inline]
fn union(sets: __m256i) -> u64 {
    let two = _mm_or_si128(_mm256_castsi256_si128(sets), _mm256_extracti128_si256::<1>(sets));
    _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))) as u64
}

#[cfg(test)]
impl Avx2 {
    /// The way that [`Avx512`] finds flips, with its one new instruction done by hand.
    pub fn flips_by_counting(self, board: Board, square: Square) -> u64 {
        // SAFETY: only `detect` makes an `Avx2`, and a vector is four 64-bit numbers.
        unsafe {
            let zeros = |stops| {
                std::mem::transmute::<__m256i, [u64; 4]>(stops)
                    .map(|lane| lane.leading_zeros().into())
            };
            flips(board, square, |stops| down(all(!0), lanes(zeros(stops))))
        }
    }
}
