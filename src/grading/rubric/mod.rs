//! Reads a rubric's file, and finds the staff's bots that it names. Start at [`RubricFile`].
//!
//! A rubric is read before any entrant is known, so it names its opponents as they were typed.
//! `staff.rs` turns it into a `model::rubric::Rubric`, which has the entrants' names.
//!
//! A new kind of objective touches `model/rubric.rs` (`Goal`, its methods and `rubric_matches`),
//! `objective.rs` (`KINDS`, `ObjectiveTable`, `kind` and `read`), `with_names` in `staff.rs`,
//! `mark` in `../judge/mod.rs`, and `docs/rubrics.md`. A new reason to leave it ungraded also
//! touches `Undecided` in `../mark.rs`, and `report/concerns.rs`.

mod file;
mod objective;
mod opponents;
mod played_by;
mod staff;
mod test_files;

pub use file::{BUILT_IN, RubricFile};
pub use opponents::StaffBot;
pub use played_by::PlayedBy;
pub use staff::{left_out_note, no_objective_left};
