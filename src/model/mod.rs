//! The plain data that the layers pass to each other, and the trait for a game's rules.

pub mod class;
pub mod entrant;
pub mod game;
pub mod ladder;
pub mod record;
pub mod rubric;
pub mod settings;
pub mod spec;
pub mod tournament;
pub mod units;
