//! Keeps `standings.json` and the progress bar current, at a cost that stays a small share of a run.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::event::{Event, Reporter};
use crate::standings::Standings;
use crate::store::Ledger;

const SHORTEST_INTERVAL: Duration = Duration::from_millis(200);
/// The wait after each update, as a multiple of what the update took.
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
        let mut writer = StandingsWriter {
            reporter,
            owns_standings,
            next_update: Instant::now(),
            published: None,
        };
        writer.keep_current(ledger)?;
        Ok(writer)
    }

    /// Also takes in other processes' games and rulings.
    pub fn keep_current(&mut self, ledger: &mut Ledger) -> Result<()> {
        let began = Instant::now();
        if began >= self.next_update {
            ledger.refresh()?;
            if self.owns_standings {
                self.publish(ledger)?;
            }
            // Hundreds of workers may be reading each other's journals over a network.
            let shortest = SHORTEST_INTERVAL * if self.owns_standings { 1 } else { 25 };
            self.next_update = Instant::now() + shortest.max(began.elapsed() * REST);
        }
        Ok(())
    }

    fn publish(&mut self, ledger: &Ledger) -> Result<()> {
        if self.published.replace(ledger.changes) != Some(ledger.changes) {
            let standings = Standings::of(ledger);
            let (played, scheduled) = (standings.games_played, standings.games_scheduled);
            self.reporter.report(Event::Progress { played, scheduled });
            ledger.folder.write_standings(&standings)?;
        }
        Ok(())
    }

    pub fn finish(mut self, ledger: &mut Ledger) -> Result<()> {
        if !self.owns_standings {
            return publish_unless_running(ledger);
        }
        ledger.refresh()?;
        self.publish(ledger)
    }
}

/// Brings the standings up to date, unless a run is doing so.
pub fn publish_unless_running(ledger: &mut Ledger) -> Result<()> {
    let Some(_lock) = ledger.folder.wait_for_lock(Duration::from_millis(300)) else {
        return Ok(());
    };
    ledger.refresh()?;
    ledger.folder.write_standings(&Standings::of(ledger))
}
