//! What reading found besides the submissions, so that nothing is left out in silence.

use std::path::Path;

use crate::model::class::Student;
use crate::support::files::file_name;

#[derive(Default)]
pub struct Account {
    /// Each class or roster, and how it is laid out.
    pub layouts: Vec<(String, &'static str)>,
    /// Every entrant, with its members.
    pub teams: Vec<(String, Vec<Student>)>,
    /// What was merged or renamed.
    pub changes: Vec<String>,
    /// Each thing that does not play, and why.
    pub left_out: Vec<(String, String)>,
    /// What could have been read another way.
    pub doubts: Vec<String>,
    /// The teams to which the deadline could not be applied, since they have no git history.
    pub undated: Vec<String>,
}

impl Account {
    pub(super) fn leave_out(&mut self, entry: &Path, reason: impl Into<String>) {
        self.left_out.push((file_name(entry), reason.into()));
    }
}
