//! The parts of a rubric that decide how an autograder's games are played, and not their marks.

use serde::{Deserialize, Serialize};

use super::file::RubricFile;
use super::opponents::StaffBot;
use crate::support::toml::Setting;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PlayedBy {
    settings: Vec<Setting>,
    staff: Vec<StaffBot>,
}

impl RubricFile {
    pub fn played_by(&self) -> PlayedBy {
        let mut settings = self.settings.clone();
        settings.retain(|one| !RubricFile::FOR_ONE_RUN.contains(&one.key.as_str()));
        PlayedBy { settings, staff: self.staff.clone() }
    }
}

impl PlayedBy {
    pub fn has(&self, setting: &Setting) -> bool {
        self.settings.iter().any(|own| (&own.key, &own.value) == (&setting.key, &setting.value))
    }

    /// The keys of the settings that `file` no longer has.
    pub fn dropped_in(&self, file: &RubricFile) -> Vec<&str> {
        let keys = self.settings.iter().map(|own| own.key.as_str());
        keys.filter(|key| file.settings.iter().all(|new| new.key != *key)).collect()
    }

    /// The line and the name of the first setting or opponent that `file` changes. The overlay does
    /// not count, since another overlay can be laid over a finished build for its tests.
    pub fn first_change_in(&self, file: &RubricFile) -> Option<(usize, String)> {
        let PlayedBy { settings, staff } = file.played_by();
        let setting = settings.into_iter().find(|new| new.key != "overlay" && !self.has(new));
        let is_another = |new: &StaffBot| {
            self.staff.iter().any(|old| old.name == new.name && old.player != new.player)
        };
        let bot = || staff.into_iter().find(is_another).map(|bot| (bot.line, bot.name));
        setting.map(|setting| (setting.line, setting.key)).or_else(bot)
    }
}
