//! The registry of games.

pub mod othello;
