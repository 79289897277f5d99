//! Everything about a game but its rules and its search: settings, protocols and drawing.
//!
//! A compiled game is a folder with a [`GameDefinition`], and one line in `registry.rs`. `custom/`
//! plays the games whose rules are a course's own program. The layers above see both kinds as an
//! [`AnyGame`], so they need no generics. Start with `any_game.rs`; `network/` is the smallest
//! game.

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
pub use package::{MANIFEST, Package, VERSIONS_FILE};
pub use registry::{all, default, find, is_builtin, of_results};
