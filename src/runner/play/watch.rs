//! Checks, around each game of a run, that a forfeit is not the work of a change to the host.

use std::sync::Arc;

use anyhow::{Result, ensure};
use bots::game::Seat;

use crate::entrants::ProgramFiles;
use crate::model::tournament::Tournament;
use crate::referee::Played;
use crate::referee::fault::Fault;
use crate::runner::enrol::preflight::{have_started, require_one};
use crate::runner::setup::Setup;
use crate::store::Ledger;
use crate::support::interrupt;
use crate::support::text::quote;

/// The entrants as they were when the run began. One that has joined since is not watched.
pub struct EntrantWatch {
    setup: Setup,
    tournament: Arc<Tournament>,
    stamps: Vec<u64>,
    have_started: Vec<bool>,
}

impl EntrantWatch {
    pub fn begin(ledger: &Ledger, setup: &Setup) -> EntrantWatch {
        let (setup, tournament) = (setup.clone(), Arc::clone(ledger.tournament()));
        let mut watch = EntrantWatch {
            setup,
            tournament,
            stamps: Vec::new(),
            have_started: have_started(ledger),
        };
        watch.stamps =
            (0..).map_while(|at| watch.files(at)).map(|files| watch.stamp(files)).collect();
        watch
    }

    fn files(&self, entrant: usize) -> Option<ProgramFiles<'_>> {
        Some(ProgramFiles {
            entrant: self.tournament.entrants.get(entrant)?,
            root: &self.setup.root,
        })
    }

    fn stamp(&self, files: ProgramFiles) -> u64 {
        files.stamp(!self.setup.settings.isolation.keep_files)
    }

    pub fn require_unchanged(&self, seats: [usize; 2]) -> Result<()> {
        for (files, then) in
            seats.into_iter().filter_map(|at| self.files(at).zip(self.stamps.get(at)))
        {
            ensure!(
                self.stamp(files) == *then,
                "the program of {} changed during the run; put it back, or {}",
                quote(files.entrant.name()),
                files.rebuild()
            );
        }
        Ok(())
    }

    /// Fails, which voids the game, if a forfeit in it may not be the bot's doing.
    pub fn rule_out(&self, seats: [usize; 2], played: &Played) -> Result<()> {
        for seat in Seat::BOTH {
            let (Some(fault), Some(files)) = (&played.faults[seat], self.files(seats[seat])) else {
                continue;
            };
            interrupt::check()?;
            self.require_unchanged(seats)?;
            if !played.was_ready[seat] && self.have_started[seats[seat]] {
                require_one(&self.setup, files.entrant, true)?;
            }
            if matches!(fault, Fault::Crash { .. }) {
                files.require_not_moved()?;
            }
        }
        Ok(())
    }
}
