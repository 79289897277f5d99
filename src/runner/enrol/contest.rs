//! What `tournament`, `ladder` and `autograde` each supply to the code that they share.
//!
//! A run calls these methods in the order in which they stand here.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::enrolment::Enrolment;
use super::renewal::{self, Built};
use crate::entrants::read::EntrantReader;
use crate::model::{ClassSettings, Policy, Settings, Tournament};
use crate::runner::event::Reporter;
use crate::runner::settings::{GameSettings, other_settings};
use crate::store::Folder;

/// What is known about a run before its entrants are read.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The entrants on the command line. There may be none if the folder exists.
    pub arguments: &'a [String],
    pub out: &'a Path,
    /// `None` if this run begins the folder.
    pub stored: Option<&'a Tournament>,
    pub games: &'a GameSettings,
    pub class: &'a ClassSettings,
}

pub trait Contest {
    /// The policy of the folders that this command begins. It can differ from that of the folder at
    /// hand, because `tournament` may also finish a ladder's round or rerun an autograder's team.
    fn policy(&self) -> Policy;

    /// Makes the changes to the stored tournament that need no entrant to be read.
    fn amend(&self, _out: &Path, stored: Option<Tournament>) -> Result<Option<Tournament>> {
        Ok(stored)
    }

    /// Picks out those of the typed class settings that are meant only for the teams that this run
    /// names, and must not become the class's.
    fn settings_for_a_few(&self, _run: Run) -> Result<ClassSettings> {
        Ok(ClassSettings::default())
    }

    /// Reads the entrants, and decides who is new and who is built again. Those teams keep
    /// `own_settings` in place of the class's.
    fn enrol(
        &self,
        run: Run,
        own_settings: &ClassSettings,
        reader: &mut EntrantReader,
        reporter: &dyn Reporter,
    ) -> Result<Enrolment>;

    /// Refuses resolved settings that this contest cannot use. It may put the new entrants in an
    /// order that depends on them.
    fn accept_settings(&self, _settings: &Settings, _enrolment: &mut Enrolment) -> Result<()> {
        Ok(())
    }

    /// Whether the `chosen` settings call for every stored game to be played again. By default any
    /// change is refused, so that one table never mixes games played under different rules.
    fn needs_replay(&self, stored: &Tournament, chosen: &Settings, _: &Enrolment) -> Result<bool> {
        if stored.settings != *chosen {
            return Err(other_settings(&stored.settings, chosen).into());
        }
        Ok(false)
    }

    /// Copies the staff's files into the results folder, and gives the places that they came from
    /// so that the sandbox can keep bots out of them.
    fn keep_staff_files(&self, _results: &Path) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// Decides which of the new builds play, adds those to the tournament, and gives their
    /// positions. `replays` is the answer of [`Contest::needs_replay`].
    fn enter(
        &self,
        tournament: &mut Tournament,
        built: Vec<Built>,
        _replays: bool,
        _folder: &Folder,
        _reporter: &dyn Reporter,
    ) -> Result<Vec<usize>> {
        Ok(renewal::enter(tournament, built))
    }

    /// Removes what the folder no longer needs. The new tournament has been stored by then.
    fn tidy(&self, _tournament: &Tournament, _folder: &Folder) {}
}
