//! The registry of games. A game is a folder with a [`Course`], and a line in [`GAMES`].

#[cfg(test)]
mod conformance;
mod course;
pub mod gomoku;
mod lines;
pub mod network;
pub mod nim;
pub mod othello;
pub mod picture;
mod settings;

use anyhow::Result;

use self::course::Registered;
use crate::error::bad_input;
use crate::text::{quote, suggest};

pub use course::{AnyGame, Course, Info, JavaAdapter, SelfTest};

/// The first is the default.
pub const GAMES: &[&dyn AnyGame] = &[
    &Registered::<othello::rules::Othello>::GAME,
    &Registered::<gomoku::rules::Gomoku>::GAME,
    &Registered::<network::rules::Network>::GAME,
    &Registered::<nim::rules::Nim>::GAME,
];

pub fn find(name: &str) -> Result<&'static dyn AnyGame> {
    let names: Vec<_> = GAMES.iter().map(|game| game.info().name).collect();
    let found = GAMES.iter().find(|game| game.info().name.eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| bad_input!("no game {}; {}", quote(name), suggest(name, &names)))
}
