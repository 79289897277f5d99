//! Where a run knows that the course's and the user's files lie.
//!
//! These places are hidden by default, like everything else. They are listed only so that a granted
//! folder does not include them by accident, as when a course lies in `/usr/local/share`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::process::view::within;

#[derive(Debug, Default)]
pub struct Places {
    /// Every path in the other fields, and the temporary folder.
    pub all: BTreeSet<PathBuf>,
    /// What the entrants came from: their files, their class's folder, a roster, a rubric.
    pub of_entrants: BTreeSet<PathBuf>,
    /// The folders in which the user has typed commands.
    pub working: BTreeSet<PathBuf>,
    /// The results, and the staff's own files.
    pub of_staff: BTreeSet<PathBuf>,
    pub home: PathBuf,
    /// How many different programs and submissions there are.
    pub submissions: usize,
}

impl Places {
    /// Every path must be absolute and free of links.
    pub fn new(
        of_entrants: BTreeSet<PathBuf>,
        of_staff: BTreeSet<PathBuf>,
        mut working: BTreeSet<PathBuf>,
        submissions: usize,
    ) -> Places {
        let real = |path: PathBuf| path.canonicalize().ok();
        working.extend(std::env::current_dir());
        let home = std::env::home_dir().and_then(real).unwrap_or("/nonexistent".into());
        let mut all: BTreeSet<_> =
            of_entrants.iter().chain(&of_staff).chain(&working).cloned().collect();
        all.extend([home.clone()].into_iter().chain(real(std::env::temp_dir())));
        Places { all, of_entrants, working, of_staff, home, submissions }
    }

    /// Whether the folder is one of the places, or holds one.
    pub fn any_within(&self, folder: &Path) -> bool {
        within(&self.all, folder).next().is_some()
    }

    /// Whether the path lies in an entrant's files, the results or the staff's files.
    pub fn is_private(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|above| self.of_entrants.contains(above) || self.of_staff.contains(above))
    }

    /// Whether the path lies in a folder where the user works. The home and the folders above it do
    /// not count, since all that the user has installed lies there too.
    pub fn is_among_work(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.working.contains(above) && !self.home.starts_with(above))
    }
}
