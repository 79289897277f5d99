//! Expanding Nim, as in NYU's Heuristic Problem Solving.

mod client;
mod connection;
mod definition;
mod draw;
mod lobby;
mod messages;
pub mod rules;
