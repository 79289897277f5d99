//! The plain data that the layers pass to each other, and the trait for a game's rules.

pub mod class;
pub mod game;
pub mod record;
pub mod settings;
pub mod spec;
pub mod tournament;
pub mod units;
