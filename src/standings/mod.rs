//! Points, ratings and grades, as pure functions of a results folder's games.

pub mod gradebook;
pub mod grades;
mod identifiers;
mod meetings;
mod members;
mod ratings;
mod table;

pub use table::{BracketTie, GameRerunNote, Row, Standings};
