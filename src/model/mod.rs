//! The plain data that the layers pass to each other, and the trait for a game's rules.

pub mod class;
pub mod entrant;
pub mod hand_in;
pub mod identifier;
pub mod ladder;
pub mod members;
pub mod policy;
pub mod record;
pub mod record_view;
pub mod rubric;
pub mod settings;
pub mod spec;
pub mod tournament;
pub mod units;
