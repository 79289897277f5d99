//! The settings that hold for a whole class, and the students in a team.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::units::Millis;
use crate::support::list;

/// How submissions are read, fetched and built. A team's row in a roster overrides these settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassSettings {
    /// The layout of the download, as `--platform` names it in lower case.
    pub platform: Option<String>,
    /// A table of who is in which team.
    pub members: Option<PathBuf>,
    pub build: Option<String>,
    pub run: Option<String>,
    /// The staff's files, laid over each submission. A relative path lies in the results folder.
    pub overlay: Option<PathBuf>,
    /// The deadline for commits, in ISO 8601.
    pub deadline: Option<String>,
    /// How long after the deadline a commit still plays.
    #[serde(rename = "grace_ms")]
    pub grace: Option<Millis>,
    /// The time limit for each command of a build.
    #[serde(rename = "build_limit_ms")]
    pub build_limit: Option<Millis>,
}

impl ClassSettings {
    /// Takes whatever is not set from `base`.
    pub fn over(self, base: ClassSettings) -> ClassSettings {
        ClassSettings {
            platform: self.platform.or(base.platform),
            members: self.members.or(base.members),
            build: self.build.or(base.build),
            run: self.run.or(base.run),
            overlay: self.overlay.or(base.overlay),
            deadline: self.deadline.or(base.deadline),
            grace: self.grace.or(base.grace),
            build_limit: self.build_limit.or(base.build_limit),
        }
    }

    pub fn build_limit(&self) -> Millis {
        self.build_limit.unwrap_or(Millis::seconds(300))
    }
}

/// What the staff give every submission, beyond the system and the toolchains.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Given {
    /// The shared files and folders. The paths are absolute, with their links unresolved.
    pub share: Vec<PathBuf>,
    /// The names of environment variables. Each machine that plays supplies the values, which are
    /// never stored.
    pub pass_env: Vec<String>,
}

impl Given {
    pub fn is_empty(&self) -> bool {
        *self == Given::default()
    }

    /// Adds what a later command gives. If that command shares any path, stored paths that no
    /// longer exist are dropped. This is how the staff replace a path that has moved.
    pub fn with(mut self, more: &Given) -> Given {
        self.share.retain(|path| more.share.is_empty() || path.exists());
        self.share.extend(more.share.iter().cloned());
        self.pass_env.extend(more.pass_env.iter().cloned());
        self.share.sort();
        self.share.dedup();
        self.pass_env.sort();
        self.pass_env.dedup();
        self
    }
}

/// One student of a team. None of this is published.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// Empty if the platform or the roster gives only identifiers.
    pub name: String,
    /// Pairs of a heading and a value. The heading is the roster's, or one of the constants below.
    pub identifiers: Vec<(String, String)>,
}

impl Student {
    /// Canvas's own number for a user.
    pub const CANVAS_ID: &str = "ID";
    /// Moodle's `Participant N`.
    pub const MOODLE_ID: &str = "Identifier";
    /// Moodle's name for a group, which stands for all of its members.
    pub const GROUP: &str = "Group";
    /// The school's student number.
    pub const SID: &str = "SID";
    pub const EMAIL: &str = "Email";
    /// The login name, as Blackboard gives it.
    pub const USERNAME: &str = "Username";
    /// The number that starts the names in a Brightspace download.
    pub const BRIGHTSPACE_ID: &str = "Brightspace ID";
    /// Whether Canvas flagged the upload as late, as `yes` or `no`. It describes the whole team.
    pub const LATE: &str = "Late";

    /// The student's name and identifiers, for messages to the staff.
    pub fn label(&self) -> String {
        let known = self.identifiers.iter().filter(|(_, value)| !value.is_empty());
        match (list(known.map(|(key, value)| format!("{key} {value}"))), self.name.as_str()) {
            (identifiers, "") => identifiers,
            (identifiers, name) if identifiers.is_empty() => name.into(),
            (identifiers, name) => format!("{name} ({identifiers})"),
        }
    }
}
