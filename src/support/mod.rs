//! Helpers that know nothing about games or tournaments.

pub mod csv;
pub mod files;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod refusal;
pub mod text;
pub mod threads;
pub mod toml;
