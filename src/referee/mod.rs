//! Runs one game. It alone owns the clocks and gives the verdict.

mod allowance;
mod bot;
mod conditions;
mod explanation;
pub mod fault;
mod game;
mod human;
mod launcher;
mod observer;
pub mod player;
pub mod position;
mod scoresheet;
mod timed_wire;
mod verdict;

pub use conditions::{Conditions, Purpose};
pub use game::referee;
pub use human::Human;
pub use launcher::Launcher;
pub use observer::{Answer, Choice, Event, Notice, Observer, Unobserved};
pub use player::Lineup;
pub use scoresheet::Played;
