//! Turns a results folder into one grade for each student.
//!
//! Every grade is worked out afresh from the folder: its games, its stored [`Rule`], and the marks that
//! people gave. A table, a sheet, a bundle and a service's result all come from the same [`Graded`], so
//! they cannot disagree. What a student gets is a [`View`] of it. Nothing here prints.

pub mod autograde;
mod class;
mod commands;
mod concerns;
mod copied;
mod grade;
pub mod gradebook;
mod judge;
mod mark;
pub mod marking;
pub mod rubric;
mod rule;
pub mod services;
pub mod sources;
mod view;

pub use class::{Change, Graded, grade};
pub use concerns::{Concern, Issue, concerns};
pub use copied::identical_teams;
pub use grade::{DaysLate, Grade, Lateness, Sum};
pub use mark::{Advice, Mark, Undecided, Unplayed};
pub use rule::NoBenchmark;
pub use rule::{CS2_TA_POINTS, Rule, RuleChoices};
pub use view::{ShownMark, View};
