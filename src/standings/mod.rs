//! Points, ratings and grades, as pure functions of a results folder's games.

pub mod grades;
mod ratings;
mod table;

pub use table::{BracketTie, GameRerunNote, Row, Standings};
