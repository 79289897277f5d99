//! Turns what the user named (players, classes, rosters and TOML files) into submissions.

mod account;
mod arguments;
mod class;
mod enrol;
mod platform;
mod player;
mod program;
mod repository;
mod roster;
mod team_row;

pub use account::Account;
pub use arguments::Reader;
pub use enrol::{Change, check_unchanged, enrol, no_longer_listed};
pub use player::PlayerReader;
