//! Reads a rubric, finds its staff bots, and runs its commands.

pub mod commands;
mod file;
pub mod gradescope;
mod objective;
mod staff;
mod test_files;

pub use file::{BUILT_IN, RubricFile};
