//! Results as text for people and spreadsheets. Nothing here prints.

pub mod checkup;
pub mod game;
pub mod grades;
mod remedies;
pub mod server;
mod sheet;
pub mod standings;
mod table;
pub mod terminal;
