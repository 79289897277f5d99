//! Othello, as in Caltech CS2.

pub mod board;
pub mod collection;
mod cs2;
mod definition;
mod diagram;
mod draw;
pub mod ggf;
mod gtp;
mod nboard;
mod pgn;
mod picture;
pub mod rules;
pub mod simd;
pub mod transcript;
