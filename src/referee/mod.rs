//! Runs one game. This module alone owns the clocks and gives the verdict.
//!
//! One game loop serves every game and protocol, so that all bots are timed and judged alike. It
//! sees the rules as a [`position::Position`], and each bot's protocol as a [`player::Player`].
//! Start with `game.rs`, and then read `timed_wire.rs`, where all the waiting is done.

mod allowance;
mod conditions;
mod explanation;
pub mod fault;
mod game;
mod human;
mod launcher;
pub mod line_buffer;
mod observer;
pub mod player;
pub mod position;
mod running_bot;
mod scoresheet;
mod timed_wire;
mod verdict;

pub use conditions::{Conditions, Purpose};
pub use game::referee;
pub use human::Human;
pub use launcher::Launcher;
pub use observer::{Choice, FLUSHING_HINT, GameEvent, Notice, Observer, PersonAnswer, Unobserved};
pub use player::Lineup;
pub use scoresheet::Played;
