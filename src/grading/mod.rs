//! Turns a results folder into one grade for each student.
//!
//! Every grade is worked out afresh from the folder: its games, its stored [`Rule`], and the marks
//! that people gave. A table, a sheet, a bundle and a service's result all come from the same
//! [`Graded`], so they cannot disagree. A student gets a [`ShownGrade`], which leaves out the
//! hidden objectives. Nothing here prints.
//!
//! Start at [`grade()`] in `class.rs`. `rule.rs` chooses the rubric, `judge/` marks each objective,
//! and `grade.rs` adds the marks up. `autograde.rs` builds and plays before it grades. To add a
//! kind of objective see `rubric/mod.rs`, a platform `gradebook/mod.rs`, and a service
//! `services/mod.rs`.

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
mod shown;
pub mod sources;
pub mod team_folders;

pub use class::{GradeChange, Graded, grade};
pub use concerns::{Concern, Issue, concerns};
pub use copied::identical_teams;
pub use grade::{DaysLate, Grade, Lateness, Sum};
pub use mark::{Mark, Undecided, Unplayed};
pub use rule::{CS2_TA_POINTS, NoBenchmark, Rule, RuleChoices};
pub use shown::ShownGrade;
