//! Turns what the user names (programs, folders, downloads, rosters) into entrants that can play.
//!
//! [`read`] makes [`Submission`]s, and [`build`] makes an entrant of each. The steps are apart so
//! that bad input is refused before any team's code runs. Both use [`files`], which tells what a
//! file or a folder holds. Start with `submission.rs`.

pub mod build;
mod deadline;
pub mod files;
mod program_files;
pub mod read;
mod submission;

pub use deadline::Deadline;
pub use program_files::ProgramFiles;
pub use submission::{Source, Submission};
