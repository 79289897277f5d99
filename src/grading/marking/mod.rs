//! Marks by hand. They are kept in the journal, so they outlast any new build, game or rubric.
//!
//! Start at [`mark()`] in `record.rs`. `file.rs` reads marks from a CSV file, and `subject.rs`
//! finds whom each is for.

mod file;
mod record;
mod subject;

pub use file::read;
pub use record::{MOST_DAYS_LATE, MarkFor, MarkRequest, Marked, mark};
