//! Helpers that know nothing about games or tournaments.

pub mod error;
pub mod files;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod remedy;
pub mod text;
pub mod threads;
pub mod toml;
