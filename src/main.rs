//! A referee and tournament runner for game-AI courses.

#[path = "../bots/mod.rs"]
mod bots;
mod error;
mod game;
mod games;
mod input;
mod text;

fn main() {}
