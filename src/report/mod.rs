//! The words for people: results as text and CSV, progress, and advice on what went wrong.
//!
//! The layers below return data and events, and each file here words one kind of them. Start at
//! `console.rs` for what a run prints, or at `standings.rs` for a typical table. An error's words
//! are not here: they are on the error's own type.

mod account;
pub mod bundle;
pub mod checkup;
pub mod comparison;
pub mod concerns;
pub mod console;
pub mod game;
pub mod grade_table;
pub mod grades;
mod hand_back;
pub mod history;
mod keyboard;
pub mod marks;
mod programs;
pub mod progress;
pub mod services;
mod sheet;
pub mod standings;
mod table;
pub mod terminal;
