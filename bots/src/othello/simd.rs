//! Move generation with the best instructions that this processor has, chosen at run time.
//!
//! Code that is generic over [`Cpu`] is compiled for any machine, for AVX2 and for AVX-512.
//! [`on_best_cpu!`] picks a copy, so that nothing is decided again inside a search.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod lines;
#[cfg(target_arch = "x86_64")]
mod rays;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::mem::MaybeUninit;

use crate::othello::board::{Board, Square};

pub trait Cpu: Copy + Send + Sync + 'static {
    /// Runs `work` in a function that may use this processor's instructions: see [`tuned!`].
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Gives the same result as [`Board::moves`].
    fn moves(self, board: Board) -> u64;

    /// Gives the same result as [`Board::flips`].
    fn flips(self, board: Board, square: Square) -> u64;

    /// Gives the same result as [`Cpu::flips`], for a caller that has nothing else to do until it
    /// has the answer.
    #[inline(always)]
    fn urgent_flips(self, board: Board, square: Square) -> u64 {
        self.flips(board, square)
    }

    #[inline(always)]
    fn played(self, board: Board, square: Square) -> Board {
        board.with_flips(square, self.flips(board, square))
    }
}

/// Compiles a function's body for `$cpu`. Only what is inlined into the body benefits, which is
/// why the engine's small functions are `#[inline(always)]`.
#[macro_export]
macro_rules! tuned {
    ($cpu:expr, $body:expr) => {
        $crate::othello::simd::Cpu::enter(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}

/// Evaluates `$body` with `$cpu` bound to the fastest [`Cpu`] here.
#[macro_export]
macro_rules! on_best_cpu {
    (|$cpu:ident| $body:expr) => {
        if let Some($cpu) = $crate::othello::simd::Fastest::detect() {
            $body
        } else if let Some($cpu) = $crate::othello::simd::Fast::detect() {
            $body
        } else {
            let $cpu = $crate::othello::simd::Portable;
            $body
        }
    };
}

pub use {on_best_cpu, tuned};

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
pub use x86::{Avx2 as Fast, Avx512 as Fastest};
#[cfg(not(target_arch = "x86_64"))]
pub use {Portable as Fast, Portable as Fastest};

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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::othello::board::squares;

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
                    prop_assert_eq!(on_best_cpu!(|cpu| cpu.urgent_flips(board, square)), flips);
                    #[cfg(target_arch = "x86_64")]
                    if let Some(cpu) = Fast::detect() {
                        prop_assert_eq!((cpu.moves(board), cpu.flips(board, square)), (board.moves(), flips));
                        prop_assert_eq!(cpu.flips_by_counting(board, square), flips);
                        // SAFETY: a `Fast` processor has BMI2.
                        prop_assert_eq!(unsafe { lines::flips(board, square) }, flips);
                    }
                    prop_assert_eq!(flips != 0, board.moves() & square.bit() != 0);
                }
            }
        }
    }
}
