//! Points, ratings and grades, as pure functions of a results folder's games.

mod crosstable;
mod document;
pub mod gradebook;
pub mod grades;
pub mod history;
mod identifiers;
mod members;
mod ratings;
mod table;

pub use document::{BracketTie, GameRerunNote, RejectedNote, RoundNote, Row, Standings};
