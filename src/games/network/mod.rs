//! Network, as in Berkeley CS 61B.

pub mod board;
mod course;
mod draw;
pub mod rules;
