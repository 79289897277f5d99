//! The lowest layer: helpers for errors, files and text that know nothing about games.
//!
//! The files are independent tools. Read `refusal.rs` first, since every layer refuses bad input
//! with it.

pub mod csv;
pub mod files;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod refusal;
pub mod text;
pub mod threads;
pub mod toml;
