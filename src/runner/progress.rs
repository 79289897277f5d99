//! Tells the person who started a run how it is going, on stderr.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::record::GameRecord;
use crate::model::units::{as_ms, readable_ms};
use crate::store::Ledger;
use crate::support::output::note;
use crate::support::text::{count, printable};

/// How often a log file gets a line, in place of the bar.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Says how many games a run has, and how long they can take with `jobs` at once.
pub fn announce(ledger: &Ledger, jobs: usize) {
    let plan = ledger.field().plan();
    let (games, played) = (plan.games(), plan.played(&ledger.results).count() as u64);
    let limits = &ledger.tournament.settings.limits;
    let turns = limits.move_limit.map(|limit| limit.0 * ledger.game.info().most_turns);
    let thinking = limits.clock.map(|clock| clock.0).into_iter().chain(turns).min();
    // A round cannot start before the last has ended, so each may leave slots idle.
    let rounds = match ledger.tournament.settings.schedule {
        crate::model::tournament::Schedule::Swiss { rounds } => u64::from(rounds),
        _ if plan.later_games > 0 => u64::from(ledger.tournament.entrants.len().ilog2()) + 2,
        _ => 1,
    };
    let waves = ((games - played).div_ceil(jobs as u64) + rounds - 1).min(games - played);
    let worst =
        thinking.map(|thinking| 2.0 * (thinking + limits.init_limit.0) as f64 * waves as f64);
    let length = worst
        .map_or("with no clock to bound them".into(), |ms| format!("at worst {}", readable_ms(ms)));
    let (entrants, all) =
        (count(ledger.tournament.entrants.len(), "entrant"), count(games as usize, "game"));
    note(&match played {
        _ if played == games => format!("{entrants}, {all}: all are played."),
        0 => format!("{entrants}, {all}, {jobs} at a time: {length}."),
        _ => format!(
            "{entrants}, {all}, {} still to play, {jobs} at a time: {length}.",
            games - played
        ),
    });
}

pub struct Progress {
    bar: ProgressBar,
    began: Instant,
    logged: Instant,
    played_before: Option<u64>,
    mentioned: HashSet<String>,
}

impl Progress {
    pub fn new(visible: bool) -> Progress {
        let bar = if visible { ProgressBar::new(0) } else { ProgressBar::hidden() };
        if let Ok(style) = ProgressStyle::with_template("{bar:30.green/dim} {pos}/{len} games{msg}")
        {
            bar.set_style(style);
        }
        let now = Instant::now();
        Progress { bar, began: now, logged: now, played_before: None, mentioned: HashSet::new() }
    }

    pub fn show(&mut self, played: u64, scheduled: u64) {
        let in_this_run = played.saturating_sub(*self.played_before.get_or_insert(played));
        let left = match (in_this_run, scheduled - played) {
            (0, _) | (_, 0) => String::new(),
            (done, to_do) => {
                let ms = as_ms(self.began.elapsed()) * to_do as f64 / done as f64;
                format!(", about {} left", readable_ms(ms.max(1e3)))
            }
        };
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            note(&format!("{played}/{scheduled} games{left}"));
        }
        self.bar.set_length(scheduled);
        self.bar.set_position(played);
        self.bar.set_message(left);
    }

    /// Reports each entrant's first forfeit of each kind, while there is still time to act on it.
    pub fn mention(&mut self, record: &GameRecord) {
        for player in &record.players {
            let Some(fault) = &player.fault else { continue };
            if self.mentioned.insert(format!("{:?} {}", fault.reason, player.name)) {
                self.say(&format!("forfeit in {}: {}", record.id, fault.detail));
            }
        }
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| note(&printable(line)));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
