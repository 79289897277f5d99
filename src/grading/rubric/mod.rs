//! Reads a rubric's file, and finds the staff's bots that it names.

mod file;
mod objective;
mod opponents;
mod played_by;
mod staff;
mod test_files;

pub use file::{BUILT_IN, RubricFile};
pub use opponents::StaffBot;
pub use played_by::PlayedBy;
pub use staff::no_objective_left;
