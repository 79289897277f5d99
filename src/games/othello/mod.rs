//! Othello, as in Caltech CS2.

pub mod board;
pub mod collection;
mod diagram;
pub mod ggf;
pub mod rules;
pub mod simd;
pub mod transcript;
