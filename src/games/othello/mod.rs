//! Othello, as in Caltech CS2.

pub mod board;
pub mod ggf;
pub mod rules;
pub mod transcript;
