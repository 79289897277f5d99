//! Prints the runner's notes, warnings and events on stderr.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::progress::GameProgress;
use super::{account, checkup, comparison, programs};
use crate::model::{Entrant, GameRecord, Reason};
use crate::runner::{Event, Reporter};
use crate::standings::Standings;
use crate::support::output::{note, print, warn};
use crate::support::threads::lock;
use crate::support::{list, printable};

/// The name of a results folder that lasts only as long as its command.
pub const SCRATCH_RESULTS: &str = "testgame-unkept";

/// How often a long comparison says how it stands.
const SCORES_INTERVAL: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Console {
    /// Whether stdout is kept for a document, so that `check`'s findings do not go there as text.
    keeps_stdout: bool,
    state: Mutex<ConsoleState>,
}

#[derive(Default)]
struct ConsoleState {
    progress: Option<GameProgress>,
    /// Each entrant's first forfeit of each kind is reported, while there is time to act on it.
    forfeits_seen: HashSet<(String, Reason)>,
    /// The causes of void games, so that each traceback is shown in full only once.
    causes_seen: HashSet<String>,
    /// When a comparison's scores were last given, or its first round ended.
    scores_given: Option<Instant>,
    has_said_not_enforced: bool,
    has_said_starved: bool,
}

impl Console {
    pub fn keeping_stdout(keeps_stdout: bool) -> Console {
        Console { keeps_stdout, ..Console::default() }
    }

    fn state(&self) -> MutexGuard<'_, ConsoleState> {
        lock(&self.state)
    }
}

impl Reporter for Console {
    fn note(&self, line: &str) {
        self.state().above_bar(note, line);
    }

    fn warn(&self, line: &str) {
        self.state().above_bar(warn, line);
    }

    fn report(&self, event: Event) {
        let mut state = self.state();
        match event {
            Event::Read { account, is_routine } => account::print(account, is_routine),
            Event::Rejected { entrant, plays_on, results } => {
                let outcome = plays_on.map_or("has nothing to play with".into(), |old| {
                    format!("plays on with version {}", old.version())
                });
                let problem = entrant.problem().unwrap_or_default();
                let (team, log) = (entrant.team(), log_of(entrant, results));
                state.above_bar(warn, &format!("{team} {outcome}: {problem}{log}"))
            }
            Event::Entered { entrants, fresh } => programs::print(entrants, fresh),
            Event::Built { entrant, results } => warn_of_build(entrant, results),
            Event::Checked { .. } if self.keeps_stdout => {}
            // A failure to write shows again when the summary is printed.
            Event::Checked { checkup, limits } => {
                _ = print(&(checkup::text(checkup, limits) + "\n"))
            }
            Event::Compared(so_far) => {
                if state.scores_given.get_or_insert_with(Instant::now).elapsed() >= SCORES_INTERVAL
                {
                    state.scores_given = Some(Instant::now());
                    state
                        .above_bar(note, &format!("Not clear yet. {}", comparison::scores(so_far)));
                }
            }
            Event::NotEnforced(promises) => {
                if !std::mem::replace(&mut state.has_said_not_enforced, true) {
                    warn(&format!(
                        "not enforced on this machine: {} (see docs/isolation.md)",
                        list(promises)
                    ));
                }
            }
            Event::Progress { played, scheduled } => {
                state.progress.get_or_insert_with(GameProgress::start).show(played, scheduled)
            }
            Event::Stored(record) => {
                state.mention_forfeits(record);
                state.mention_starvation(record);
            }
            Event::Void { game, cause } => {
                // The cause may be a traceback.
                let told = format!("{game} is void, and counts against nobody: {cause:#}");
                let is_new = state.causes_seen.insert(format!("{cause:#}"));
                for line in told.lines().take(if is_new { usize::MAX } else { 1 }) {
                    state.above_bar(note, line);
                }
            }
            Event::Ended => state.progress = None,
        }
    }
}

impl ConsoleState {
    fn above_bar(&self, print: fn(&str), line: &str) {
        let line = printable(line);
        match &self.progress {
            Some(progress) => progress.suspend(|| print(&line)),
            None => print(&line),
        }
    }

    fn mention_starvation(&mut self, record: &GameRecord) {
        if record.is_starved() && !std::mem::replace(&mut self.has_said_starved, true) {
            self.above_bar(warn, &format!(
                "other programs are taking the bots' cores, as in {}. Nobody is charged for that, but bots that pace themselves search less.",
                record.id
            ));
        }
    }

    fn mention_forfeits(&mut self, record: &GameRecord) {
        for player in &record.players {
            let Some(fault) = &player.fault else { continue };
            if self.forfeits_seen.insert((player.name.clone(), fault.reason)) {
                self.above_bar(note, &format!("forfeit in {}: {}", record.id, fault.detail));
            }
        }
    }
}

fn warn_of_build(entrant: &Entrant, results: &Path) {
    let name = entrant.team();
    for warning in &entrant.warnings {
        warn(&printable(&format!("{name}: {warning}")));
    }
    if let Some(problem) = entrant.problem() {
        let outcome = if entrant.is_ungradable {
            "cannot play, and is not graded"
        } else {
            "forfeits its games"
        };
        warn(&printable(&format!("{name} {outcome}: {problem}{}", log_of(entrant, results))));
    }
}

/// Gives ` (log: PATH)`, or nothing if there is no log or its scratch folder will soon be gone.
fn log_of(entrant: &Entrant, results: &Path) -> String {
    let log = results.join(entrant.build_log());
    let lasts = log.is_file() && !results.ends_with(SCRATCH_RESULTS);
    if lasts { format!(" (log: {})", log.display()) } else { String::new() }
}

pub fn note_draining() {
    note("Finishing the games in play; interrupt again to stop them.");
}

pub fn warn_if_unfinished(standings: &Standings, things: &str) {
    let Standings { complete, games_played, games_scheduled, .. } = standings;
    if !complete {
        warn(&format!(
            "only {games_played} of {games_scheduled} games are played, so these {things} can change"
        ));
    }
}
