//! From arguments, folders, rosters and TOML to built entrants.
//!
//! [`read`] turns what the user named into [`Submission`]s, and [`build`] turns those into entrants.
//! Both use [`files`], which knows what a file or a folder holds.

pub mod build;
mod deadline;
pub mod files;
mod program_files;
pub mod read;
mod submission;

pub use deadline::Deadline;
pub use program_files::ProgramFiles;
pub use submission::{Source, Submission};
