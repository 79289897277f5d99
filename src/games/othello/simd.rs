//! Move generation with the best instructions that this processor has, chosen at run time.
//!
//! Code that is generic over [`Cpu`] is compiled twice: once for any machine, and once for AVX2.
//! [`on_best_cpu!`] picks a copy, so that nothing is decided again inside a search.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::board::{Board, Square};

pub trait Cpu: Copy + Send + Sync + 'static {
    /// Runs `work` in a function that may use this processor's instructions: see [`tuned!`].
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// As [`Board::moves`].
    fn moves(self, board: Board) -> u64;

    /// As [`Board::flips`].
    fn flips(self, board: Board, square: Square) -> u64;

    #[inline(always)]
    fn played(self, board: Board, square: Square) -> Board {
        board.with_flips(square, self.flips(board, square))
    }
}

/// Compiles a function's body for `$cpu`. Only what is inlined into the body benefits, which is
/// why the engine's small functions are `#[inline(always)]`.
macro_rules! tuned {
    ($cpu:expr, $body:expr) => {
        $crate::games::othello::simd::Cpu::enter(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}

/// Evaluates `$body` with `$cpu` bound to the fastest [`Cpu`] here.
macro_rules! on_best_cpu {
    (|$cpu:ident| $body:expr) => {
        match $crate::games::othello::simd::Fast::detect() {
            Some($cpu) => $body,
            None => {
                let $cpu = $crate::games::othello::simd::Portable;
                $body
            }
        }
    };
}

pub(crate) use {on_best_cpu, tuned};

/// Plain 64-bit arithmetic.
#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        board.moves()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        board.flips(square)
    }
}

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2 as Fast;
#[cfg(not(target_arch = "x86_64"))]
pub type Fast = Portable;

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    pub fn detect() -> Option<Portable> {
        Some(Portable)
    }
}

/// Starts loading `data` into the cache, for use a moment later.
#[inline(always)]
pub fn prefetch<T>(data: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(data).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = data;
}

/// An empty vector with room for `capacity` items, in 2 MiB pages if the system agrees. Random
/// reads of a large table otherwise spend much of their time translating addresses.
pub fn in_huge_pages<T>(capacity: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(capacity);
    advise_huge_pages(items.spare_capacity_mut());
    items
}

#[cfg(target_os = "linux")]
fn advise_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `memory`, and this advice never changes its contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages<T>(_: &mut [MaybeUninit<T>]) {}

/// Each of a vector's four lanes follows one line through a square: row, column, two diagonals.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add,
        _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_castsi256_si128,
        _mm256_cmpeq_epi64 as equal, _mm256_extracti128_si256, _mm256_or_si256 as or,
        _mm256_set1_epi64x, _mm256_setr_epi64x, _mm256_sllv_epi64 as up, _mm256_srlv_epi64 as down,
    };

    use super::{Board, Cpu, Square};
    use crate::games::othello::board::INNER_COLUMNS;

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
            unsafe { flips(board, square) }
        }
    }

    const STEPS: [u64; 4] = [1, 8, 7, 9];

    /// The squares seen from one square along each line, towards h8 and towards a1.
    #[derive(Clone, Copy)]
    #[repr(align(64))]
    struct Rays {
        rising: [u64; 4],
        falling: [u64; 4],
    }

    static RAYS: [Rays; 64] = {
        let mut rays = [Rays { rising: [0; 4], falling: [0; 4] }; 64];
        let mut square = 0;
        while square < 64 {
            rays[square] = Rays { rising: rays_from(square, 1), falling: rays_from(square, -1) };
            square += 1;
        }
        rays
    };

    const fn rays_from(square: usize, way: i32) -> [u64; 4] {
        [ray(square, way, 0), ray(square, 0, way), ray(square, -way, way), ray(square, way, way)]
    }

    const fn ray(square: usize, dx: i32, dy: i32) -> u64 {
        match (square as i32 % 8 + dx, square as i32 / 8 + dy) {
            (x @ 0..8, y @ 0..8) => 1 << (y * 8 + x) | ray((y * 8 + x) as usize, dx, dy),
            _ => 0,
        }
    }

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
    /// if the mover has a disc on it.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn flips(board: Board, square: Square) -> u64 {
        let (mover, opponent, none) = (all(board.mover), all(board.opponent), all(0));
        let rays = &RAYS[square.index()];

        // Subtracting 1 changes every bit up to the lowest stop.
        let ray = lanes(rays.rising);
        let stops = not_and(opponent, ray);
        let borrowed = add(stops, all(!0));
        let anchor = not_and(borrowed, and(mover, ray));
        let rising = not_and(equal(anchor, none), and(borrowed, and(opponent, ray)));

        // Nothing carries downwards, so the highest stop is smeared over all that is behind it.
        let (ray, step) = (lanes(rays.falling), lanes(STEPS));
        let double_step = add(step, step);
        let mut hidden = not_and(opponent, ray);
        hidden = or(hidden, down(hidden, step));
        hidden = or(hidden, down(hidden, double_step));
        hidden = or(hidden, down(hidden, add(double_step, double_step)));
        let anchor = not_and(down(hidden, step), and(mover, ray));
        let falling = not_and(equal(anchor, none), not_and(hidden, ray));

        union(or(rising, falling))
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
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::games::othello::board::squares;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_fast_path_equals_the_portable_one([a, b, c, d]: [u64; 4]) {
            // From scattered discs to long runs of one colour.
            for (filled, colour) in [(a, c), (a | b, c), (a | b, c & d), (a | b | d, c & b & a)] {
                let board = Board { mover: filled & colour, opponent: filled & !colour };
                prop_assert_eq!(on_best_cpu!(|cpu| cpu.moves(board)), Portable.moves(board));
                for square in squares(board.empty()) {
                    let flips = on_best_cpu!(|cpu| cpu.flips(board, square));
                    prop_assert_eq!(flips, Portable.flips(board, square));
                    prop_assert_eq!(flips != 0, board.moves() & square.bit() != 0);
                }
            }
        }
    }
}
