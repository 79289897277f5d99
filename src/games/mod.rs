//! The games. Each is a folder with a [`GameDefinition`], and one line in `registry.rs`.
//! `course/` plays those whose rules are a program that a course brings.

mod any_game;
pub mod builtins;
mod compiled;
#[cfg(test)]
mod conformance;
pub mod custom;
mod definition;
pub mod gomoku;
mod lines;
pub mod network;
pub mod nim;
pub mod othello;
mod package;
pub mod picture;
mod registry;
pub mod settings;

pub use any_game::{AnyGame, SharedGame};
pub use definition::{GameDefinition, Info, JavaAdapter, SelfTest};
pub use package::Package;
pub use registry::{all, default, find, is_builtin, of_results};
