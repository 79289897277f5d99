//! Othello, as in Caltech CS2.

pub mod collection;
mod cs2;
mod cs2_bot;
mod definition;
mod diagram;
mod draw;
pub mod ggf;
mod gtp;
mod nboard;
mod pgn;
mod picture;
mod players;
pub mod transcript;

pub use players::{BUILTINS, analysis_settings};
