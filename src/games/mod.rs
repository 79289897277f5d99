//! The games. Each is a folder with a [`GameDefinition`], and one line in `registry.rs`.

mod any_game;
#[cfg(test)]
mod conformance;
mod definition;
pub mod gomoku;
mod lines;
pub mod network;
pub mod nim;
pub mod othello;
pub mod picture;
mod registry;
pub mod settings;

pub use any_game::{AnyGame, SharedGame};
pub use definition::{GameDefinition, Info, JavaAdapter, SelfTest};
pub use registry::{all, default, find, is_builtin};
