//! What each platform's file has to supply.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::entrants::read::account::Account;
use crate::entrants::submission::Submission;
use crate::games::Info;

pub struct PlatformReader {
    /// The platform's name as it is printed. In lower case it is the value of `--platform`.
    pub name: &'static str,
    pub naming: Naming,
    /// A file that only this platform writes. A folder that has it is never taken for a project.
    pub marker: Option<&'static str>,
    /// Whether a file or folder is named as the platform names what students hand in.
    pub is_upload: fn(&Path) -> bool,
    /// Makes the teams. Any work that goes into no team has to be noted in the account.
    pub teams: fn(&Download, &mut Account) -> Result<Vec<Submission>>,
}

/// How surely a name shows the platform. A name that fits two platforms counts for the surer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// Two such names show a download even if a project's own code lies beside them.
    Unmistakable,
    /// One such name shows a download, unless the folder has code of its own.
    Distinct,
    /// Ordinary files can have such names, so most of the folder's work has to have them.
    Loose,
}

/// A class's download, unpacked.
pub struct Download<'a> {
    pub folder: &'a Path,
    /// The files and folders directly in `folder`.
    pub entries: &'a [PathBuf],
    pub game: &'a Info,
    /// Whether the staff have given `--members`.
    pub has_members: bool,
}

impl PlatformReader {
    pub fn layout(&self) -> String {
        format!("a {} download", self.name)
    }
}
