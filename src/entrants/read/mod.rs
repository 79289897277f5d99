//! Turns what the user named (players, classes, rosters and TOML files) into submissions.

mod account;
mod arguments;
mod blackboard;
mod canvas;
mod class;
mod enrol;
mod folders;
mod gradescope;
mod members;
mod moodle;
mod names;
mod partners;
mod player;
mod program;
mod repository;
mod roster;
mod table;
mod team_row;

pub use account::Account;
pub use arguments::Reader;
pub use enrol::{Change, check_unchanged, enrol, no_longer_listed};
pub use player::{PlayerReader, split_name};
