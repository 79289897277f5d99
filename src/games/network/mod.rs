//! Network, as in Berkeley CS 61B.

pub mod board;
mod definition;
mod draw;
pub mod rules;
