//! Othello, as in Caltech CS2. The rules and the built-in players are in `bots::othello`.
//!
//! Start with `definition.rs`. There is a file for each protocol: `cs2.rs` is the course's, and
//! `gtp.rs` and `nboard.rs` admit outside programs. `collection.rs` reads the files that `analyze`
//! is given, with a parser for each format.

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
