//! Gomoku, as in WPI CS4341.

mod definition;
mod draw;
mod files;
mod folder;
mod gomocup;
mod picture;
pub mod rules;
