//! The words for people: results as text and CSV, progress, and advice on what went wrong.
//!
//! An error's words are not here. They stand on its own type, in the layer that meets it.

mod account;
pub mod bundle;
pub mod checkup;
pub mod concerns;
pub mod console;
mod field;
pub mod game;
pub mod grade_table;
pub mod gradebook;
pub mod grades;
mod hand_back;
pub mod history;
mod keyboard;
pub mod marks;
pub mod progress;
pub mod server;
pub mod services;
mod sheet;
pub mod standings;
mod table;
pub mod terminal;
