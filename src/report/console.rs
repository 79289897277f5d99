//! Prints the runner's events on stderr.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::progress::GameProgress;
use super::{account, checkup, programs};
use crate::model::entrant::Entrant;
use crate::model::record::{GameRecord, Reason};
use crate::model::units::{as_ms, readable_ms};
use crate::runner::{Event, Forecast, Reporter};
use crate::standings::Standings;
use crate::support::output::{note, print, warn};
use crate::support::text::{
    count, list, printable, printable_lines, quote, quote_path, shell_word,
};

/// The name of a results folder that lasts only as long as its command.
pub const SCRATCH_RESULTS: &str = "testgame-unkept";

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
    has_said_not_enforced: bool,
    has_said_starved: bool,
}

impl Console {
    pub fn keeping_stdout(keeps_stdout: bool) -> Console {
        Console { keeps_stdout, ..Console::default() }
    }
}

impl Reporter for Console {
    fn report(&self, event: Event) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Read { account, is_routine } => account::print(account, is_routine),
            Event::AliasKept(entrant) => warn(&format!(
                "{} plays on as {}, since a ladder cannot change an alias",
                quote(entrant.team()),
                quote(entrant.name())
            )),
            Event::OpponentLeftOut(name) => note(&format!(
                "note: {} is not there, so its optional objective is left out",
                quote(name)
            )),
            Event::Rejected { entrant, plays_on, results } => {
                let outcome = plays_on.map_or("has nothing to play with".into(), |old| {
                    format!("plays on with version {}", old.version())
                });
                let problem = entrant.problem().unwrap_or_default();
                warn(&printable(&format!(
                    "{} {outcome}: {problem}{}",
                    entrant.team(),
                    log_of(entrant, results)
                )))
            }
            Event::RunningCommands(teams) => {
                note(&format!("Running the rubric's tests for {}.", count(teams, "team")))
            }
            Event::Unlisted { names, results } => warn(&format!(
                "no longer listed, but still playing: {}; take a team out with: testgame withdraw {} NAME --reason TEXT",
                list(names.iter().map(quote)),
                shell_word(results)
            )),
            Event::ClassSettingsDiffer(names) => warn(&format!(
                "the folder keeps what it was begun with, so the new {} will hold only for teams that join or are named with --rerun now, and for their later builds",
                as_flags(names)
            )),
            Event::ClassSettingsReplaced(names) => note(&format!(
                "note: every team that is read is built again, for the new {}",
                as_flags(names)
            )),
            Event::SettingsForAFew(names) => note(&format!(
                "note: the new {} will hold only for the teams given now, and for their later builds; give the whole class to change it for all",
                as_flags(names)
            )),
            Event::Replaying { stored, chosen } => note(&format!(
                "note: every game is played again, since {}",
                stored.changes_in(chosen)
            )),
            Event::SettingsKept(keys) => warn(&format!(
                "the rubric no longer sets {}, and the folder keeps what it had; give the value that you want",
                list(keys)
            )),
            Event::RubricEdited(path) => warn(&format!(
                "these grades are by the folder's copy of {}, which has changed since; add --rubric {} to mark by the new one",
                quote_path(path),
                shell_word(path)
            )),
            Event::RubricNotKept(cause) => warn(&printable(&format!(
                "the rubric is not kept for later commands, so give them the same flags: {cause:#}"
            ))),
            Event::LatePenaltyWithoutGrace => warn(
                "commits after the deadline are left out, so [late] will not apply to them; set grace to how late one may be",
            ),
            Event::GameEdited(files) => warn(&format!(
                "this folder plays by its own copy of the game, without the changes to {}; give another --out to play the new version",
                list(files.iter().map(|file| quote(file.display().to_string())))
            )),
            Event::GivenMore => note(
                "note: the games that are played already stand; replay a team that lacked what is given now with --rerun NAME",
            ),
            Event::Held { entrant, cause } => {
                warn(&printable(&format!("the games of {} have to wait: {cause:#}", entrant.team())))
            }
            Event::CommandVoid { entrant, cause } => {
                warn(&printable(&format!("a test of {} is not graded: {cause:#}", entrant.team())))
            }
            Event::Entered { entrants, fresh } => programs::print(entrants, fresh),
            Event::Building(builds) => note(&format!("Building {}.", count(builds, "submission"))),
            Event::Built { entrant, results } => warn_of_build(entrant, results),
            Event::BuiltForOneGame { entrant, log_excerpt } => {
                for warning in &entrant.warnings {
                    warn(&printable(warning));
                }
                if entrant.problem().is_some() {
                    note(&printable_lines(log_excerpt));
                }
            }
            Event::Checking(entrants) => note(&format!("Checking {}.", count(entrants, "entrant"))),
            Event::Checked { .. } if self.keeps_stdout => {}
            // A failure to write shows again when the summary is printed.
            Event::Checked { checkup, limits } => {
                _ = print(&(checkup::text(checkup, limits) + "\n"))
            }
            Event::NotEnforced(promises) => {
                if !std::mem::replace(&mut state.has_said_not_enforced, true) {
                    warn(&format!(
                        "not enforced on this machine: {} (see docs/isolation.md)",
                        list(promises)
                    ));
                }
            }
            Event::OtherUsers => note(
                "note: submissions run as other users here, which closes the course's files and your home to them, but not the rest of the machine",
            ),
            Event::MoreJobsThanCores { jobs, fitting } => warn(&format!(
                "{jobs} jobs are more than the {fitting} that have cores of their own, so bots will think more slowly"
            )),
            Event::MoreJobsThanMemory { jobs, fitting } => warn(&format!(
                "{jobs} jobs are more than the {fitting} that the free memory holds if every bot uses its limit"
            )),
            Event::FewDescriptors { limit, jobs, fitting } => warn(&format!(
                "the limit of {limit} open files allows only {fitting} of the {jobs} jobs"
            )),
            Event::AddressSpaceLimited(limit) => warn(&format!(
                "ulimit lets a process reserve only {limit}, so the games of a JVM or of a bot with many threads may have to wait for another machine"
            )),
            Event::SharedPort(port) => warn(&format!(
                "bots have no private network here and share port {port}, so games are played one at a time"
            )),
            Event::CoresInUse => warn(
                "another testgame is using some of these cores, so bots will think more slowly",
            ),
            Event::Starting(forecast) => note(&announcement(forecast)),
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
                    state.say(line);
                }
            }
            Event::Ended => state.progress = None,
            Event::GamesMissing { games, results, command } => note(&format!(
                "Still to play: {}. Go on with: testgame {} --out {}",
                count(games as usize, "game"),
                command,
                shell_word(results)
            )),
            Event::Attached => state.say("Attached to the workers that are already at work."),
            Event::Submitted { games, pieces, is_retry, job } => state.say(&format!(
                "Submitted {}{} as {} ({job}).",
                count(games, "game"),
                if is_retry { " still missing" } else { "" },
                count(pieces, "piece")
            )),
            Event::ShortTimeLimit { limit, game } => state.say(&format!(
                "warning: Slurm ends each task after {limit}, and a game can take {game}, so one that long would never finish; ask for more with --sbatch \"--time=...\", or choose another partition"
            )),
            Event::StillQueued { reason } => state.say(&format!(
                "The job is still waiting in Slurm's queue, for this reason: {reason}."
            )),
            Event::Detached => {
                state.say("The workers go on; the same command attaches to them again.")
            }
            Event::UnevenSchedule => warn(
                "this was no round robin, so who met or outranked a benchmark owes much to the draw",
            ),
            Event::NobodyToGrade => {
                warn("every entrant is a built-in or a benchmark, so there is nobody to grade")
            }
        }
    }
}

impl ConsoleState {
    /// Prints a line above the progress bar.
    fn say(&self, line: &str) {
        let print = || note(&printable(line));
        match &self.progress {
            Some(progress) => progress.suspend(print),
            None => print(),
        }
    }

    fn mention_starvation(&mut self, record: &GameRecord) {
        if record.is_starved() && !std::mem::replace(&mut self.has_said_starved, true) {
            self.say(&format!(
                "warning: other programs are taking the bots' cores, as in {}. Nobody is charged for that, but bots that pace themselves search less.",
                record.id
            ));
        }
    }

    fn mention_forfeits(&mut self, record: &GameRecord) {
        for player in &record.players {
            let Some(fault) = &player.fault else { continue };
            if self.forfeits_seen.insert((player.name.clone(), fault.reason)) {
                self.say(&format!("forfeit in {}: {}", record.id, fault.detail));
            }
        }
    }
}

fn as_flags(names: impl IntoIterator<Item: Display>) -> String {
    list(names.into_iter().map(|name| format!("--{name}")))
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

/// Says where the build log is. It is empty for a scratch folder, which is soon deleted.
fn log_of(entrant: &Entrant, results: &Path) -> String {
    let log = results.join(entrant.build_log());
    let lasts = log.is_file() && !results.ends_with(SCRATCH_RESULTS);
    if lasts { format!(" (log: {})", log.display()) } else { String::new() }
}

fn announcement(Forecast { round, entrants, games, played, jobs, longest }: Forecast) -> String {
    let round = round.map(|round| format!("Round {round}: ")).unwrap_or_default();
    let size = format!("{round}{}, {}", count(entrants, "entrant"), count(games as usize, "game"));
    let length = longest.map_or("with no clock to bound them".into(), |longest| {
        format!("at worst {}", readable_ms(as_ms(longest)))
    });
    match played {
        _ if played == games => format!("{size}: all are played."),
        0 => format!("{size}, {jobs} at a time: {length}."),
        _ => format!("{size}, {} still to play, {jobs} at a time: {length}.", games - played),
    }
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
