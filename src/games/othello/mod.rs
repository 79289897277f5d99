//! Othello, as in Caltech CS2.

pub mod board;
pub mod rules;
