//! What reading found besides the submissions, so that nothing is left out in silence.

use std::path::Path;

use crate::model::Student;
use crate::model::identifier::personal_keys;
use crate::support::files::file_name;
use crate::support::{list, quote};

#[derive(Default)]
pub struct Account {
    /// Each class or roster, and how it is laid out.
    pub layouts: Vec<(String, String)>,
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
    /// Renames each team to what the results folder calls it, as `known` gives. That can differ
    /// from the name that was read, as when a namesake has joined.
    pub fn use_names_of(&mut self, known: &[(&str, &[Student])]) {
        for (name, members) in &mut self.teams {
            if !personal_keys(&*members).is_empty()
                && !known.contains(&(name, members))
                && let Some((own, _)) = known.iter().find(|(_, theirs)| theirs == members)
            {
                let who =
                    list(members.iter().flat_map(|one| one.identifiers.first()).map(|(_, id)| id));
                let [read, known] = [name.as_str(), own].map(quote);
                self.changes.push(format!("{read} ({who}) is called {known} in this folder"));
                *name = (*own).into();
            }
        }
    }

    pub(super) fn leave_out(&mut self, entry: &Path, reason: impl Into<String>) {
        self.left_out.push((file_name(entry), reason.into()));
    }
}
