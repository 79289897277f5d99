//! Checks, around each game of a run, that a forfeit is not the work of a change to the host.

use std::sync::Arc;

use anyhow::{Result, ensure};
use bots::game::Seat;

use crate::entrants::ProgramFiles;
use crate::model::{Entrant, Tournament};
use crate::referee::Played;
use crate::referee::fault::Fault;
use crate::runner::enrol::preflight::{have_started, require_working_host};
use crate::runner::setup::Setup;
use crate::store::Ledger;
use crate::support::{interrupt, quote};

/// The entrants as they were when the run began. An entrant that has joined since is not watched.
pub struct EntrantWatch {
    setup: Setup,
    tournament: Arc<Tournament>,
    stamps: Vec<u64>,
    have_started: Vec<bool>,
}

impl EntrantWatch {
    pub fn begin(ledger: &Ledger, setup: &Setup) -> EntrantWatch {
        let tournament = Arc::clone(ledger.tournament());
        let stamps = tournament.entrants.iter().map(|entrant| stamp(setup, entrant)).collect();
        EntrantWatch {
            setup: setup.clone(),
            tournament,
            stamps,
            have_started: have_started(ledger),
        }
    }

    fn files(&self, at: usize) -> Option<ProgramFiles<'_>> {
        Some(ProgramFiles { entrant: self.tournament.entrants.get(at)?, root: &self.setup.root })
    }

    pub fn require_unchanged(&self, seats: [usize; 2]) -> Result<()> {
        for at in seats {
            let Some(files) = self.files(at) else { continue };
            ensure!(
                stamp(&self.setup, files.entrant) == self.stamps[at],
                "the program of {} changed during the run; put it back, or {}",
                quote(files.entrant.name()),
                files.rebuild()
            );
        }
        Ok(())
    }

    /// Fails, which voids the game, if a forfeit in it may not be the bot's doing.
    pub fn require_fair_forfeits(&self, seats: [usize; 2], played: &Played) -> Result<()> {
        for seat in Seat::BOTH {
            let (Some(fault), Some(files)) = (&played.faults[seat], self.files(seats[seat])) else {
                continue;
            };
            interrupt::check()?;
            self.require_unchanged(seats)?;
            if !played.was_ready[seat] && self.have_started[seats[seat]] {
                require_working_host(&self.setup, files.entrant, true)?;
            }
            if matches!(fault, Fault::Crash { .. }) {
                files.require_not_moved()?;
            }
        }
        Ok(())
    }
}

fn stamp(setup: &Setup, entrant: &Entrant) -> u64 {
    ProgramFiles { entrant, root: &setup.root }.stamp(!setup.settings.isolation.keep_files)
}
