//! Keeps `standings.json` and the progress bar current, using only a small share of a run's time.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::model::Ladder;
use crate::process::stopwatch::own_cpu_time;
use crate::runner::event::{Event, Reporter};
use crate::standings::Standings;
use crate::store::{Ledger, migrate};
use crate::support::interrupt::Interrupted;
use crate::support::refuse;

const SHORTEST_INTERVAL: Duration = Duration::from_millis(200);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// The wait after each update, as a multiple of the processor time that it took. Elapsed time
/// would also count a slow disk or Ctrl-Z, which say nothing of the next update.
const REST: u32 = 100;

pub struct StandingsWriter<'a> {
    reporter: &'a dyn Reporter,
    /// False for a worker, which only keeps up with the other journals.
    owns_standings: bool,
    next_update: Instant,
    published: Option<u64>,
}

impl<'a> StandingsWriter<'a> {
    pub fn new(
        ledger: &mut Ledger,
        owns_standings: bool,
        reporter: &'a dyn Reporter,
    ) -> Result<Self> {
        let next_update = Instant::now();
        let mut writer = StandingsWriter { reporter, owns_standings, next_update, published: None };
        writer.keep_current(ledger)?;
        Ok(writer)
    }

    /// Reads other processes' games and rulings, and publishes the standings, if an update is due.
    pub fn keep_current(&mut self, ledger: &mut Ledger) -> Result<()> {
        if Instant::now() >= self.next_update {
            let cpu_before = own_cpu_time();
            ledger.refresh()?;
            if self.owns_standings {
                self.publish(ledger)?;
            }
            // Hundreds of workers may be reading each other's journals over a network.
            let shortest = SHORTEST_INTERVAL * if self.owns_standings { 1 } else { 25 };
            let rest = own_cpu_time().saturating_sub(cpu_before) * REST;
            self.next_update = Instant::now() + rest.clamp(shortest, LONGEST_INTERVAL);
        }
        Ok(())
    }

    fn publish(&mut self, ledger: &Ledger) -> Result<()> {
        if self.published.replace(ledger.changes()) != Some(ledger.changes()) {
            let standings = Standings::of(ledger);
            let (played, scheduled) = (standings.games_played, standings.games_scheduled);
            self.reporter.report(Event::Progress { played, scheduled });
            store(ledger, &standings)?;
        }
        Ok(())
    }

    /// Writes the last standings of a run that has `played` with this outcome, and gives the outcome
    /// of the whole. A stop can count as success, so it must not hide a failure to write.
    pub fn finish(mut self, ledger: &mut Ledger, played: Result<()>) -> Result<()> {
        let published = if self.owns_standings {
            ledger.refresh().and_then(|_| self.publish(ledger))
        } else {
            publish_unless_running(ledger)
        };
        match played {
            Err(cause) if cause.is::<Interrupted>() => published.and(Err(cause)),
            played => played.and(published),
        }
    }
}

fn store(ledger: &Ledger, standings: &Standings) -> Result<()> {
    ledger.folder().write_standings(standings).map(|()| note_current(ledger))
}

/// Records that a large folder's `standings.json` is current, so that readers need not check it.
fn note_current(ledger: &Ledger) {
    const FEWEST_GAMES: usize = 1000;
    if ledger.results().len() >= FEWEST_GAMES {
        ledger.folder().note_standings_for(&ledger.fingerprint());
    }
}

/// Brings the standings up to date, unless a run is doing so.
pub fn publish_unless_running(ledger: &mut Ledger) -> Result<()> {
    let Some(_lock) = ledger.folder().wait_for_lock(Duration::from_millis(300)) else {
        return Ok(());
    };
    ledger.refresh()?;
    store(ledger, &Standings::of(ledger))
}

/// Reads a results folder, and mends a `standings.json` that a killed command left out of date.
/// A folder that cannot be written, or that a run has, is only read.
pub fn open_results(path: &Path) -> Result<Ledger> {
    let mut ledger = Ledger::open(path)?;
    if ledger.folder().has_standings_for(&ledger.fingerprint()) {
        return Ok(ledger);
    }
    let mut standings = Standings::of(&ledger);
    // The standings go through text, so that their numbers are rounded as the stored ones were.
    let current = serde_json::from_slice(&serde_json::to_vec(&standings)?)?;
    let is_current = |stored| migrate::standings_agree(&stored, &current);
    if ledger.folder().stored_standings().is_some_and(is_current) {
        note_current(&ledger);
    } else if let Some(_lock) = ledger.folder().wait_for_lock(Duration::ZERO) {
        let seen = ledger.changes();
        ledger.refresh()?;
        if ledger.changes() != seen {
            standings = Standings::of(&ledger);
        }
        if let Err(cause) = store(&ledger, &standings) {
            tracing::debug!(%cause, "cannot bring the standings up to date");
        }
    }
    Ok(ledger)
}

/// Like [`open_results`], but gives a ladder as it stood in `round`, if one is named.
pub fn open_round(path: &Path, round: Option<u32>) -> Result<Ledger> {
    let ledger = open_results(path)?;
    let latest = ledger.tournament().ladder.as_ref().map(Ladder::round);
    let Some(round) = round.filter(|_| round != latest) else { return Ok(ledger) };
    match (ledger.into_past_round(round), latest) {
        (Some(past), _) => Ok(past),
        (None, Some(latest)) => {
            refuse!("there is no round {round}; give --round from 1 to {latest}")
        }
        (None, None) => refuse!("only a ladder has rounds to choose from; leave out --round"),
    }
}
