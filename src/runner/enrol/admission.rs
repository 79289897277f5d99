//! Builds one submission, starts it and rehearses it. Whatever goes wrong stays with that team.

use std::time::Instant;

use anyhow::{Result, anyhow};
use bots::game::Seat;

use super::host_record::HostRecord;
use super::own_pace;
use super::preflight::start_once;
use super::rehearsal::{Rehearsal, rehearse};
use crate::entrants::build::{self, BuildContext, Missing, Problem, Warning};
use crate::entrants::{ProgramFiles, Submission};
use crate::model::{Entrant, Habits, Launch};
use crate::process::{Lack, tools};
use crate::referee::fault::Fault;
use crate::runner::setup::Setup;
use crate::support::{Refusal, interrupt};

pub struct Admitted {
    pub entrant: Entrant,
    /// If the bot has refused the openings, this says how it could accept them.
    pub how_to_opt_in: Option<&'static str>,
    /// The host's failure, for which the entrant now waits.
    pub failure: Option<anyhow::Error>,
}

/// A submission that is about to be built and tried.
pub struct Candidate<'a> {
    pub submission: Submission,
    pub revision: u32,
    /// An opening that the games will start from, or no moves if they have none.
    pub opening: &'a [String],
    /// A submission that is not ready by this moment waits for the next run.
    pub ready_by: Option<Instant>,
    /// Whether to find the longest clock that its bot can be told. See [`own_pace`].
    pub finds_own_pace: bool,
}

/// Fails only if the run is interrupted or the user's input is refused. Any other failure is the
/// host's, and gives an entrant that waits for the staff.
pub fn admit(setup: &Setup, context: BuildContext, candidate: Candidate) -> Result<Admitted> {
    let Candidate { submission, revision, opening, ready_by, finds_own_pace } = candidate;
    let build_and_try = || -> Result<Admitted> {
        let mut entrant = build::prepare(context, submission.clone(), revision)?;
        let how_to_opt_in = try_out(setup, &mut entrant, opening)?;
        Ok(Admitted { entrant, how_to_opt_in, failure: None })
    };
    let in_time = interrupt::until(ready_by, || {
        let mut admitted = build_and_try().or_else(|cause| {
            interrupt::check()?;
            if cause.is::<Refusal>() {
                return Err(cause);
            }
            let entrant = build::set_aside(context, submission.clone(), revision, &cause)?;
            Ok(Admitted { entrant, how_to_opt_in: None, failure: Some(cause) })
        })?;
        if finds_own_pace {
            own_pace::learn(setup, &mut admitted.entrant)?;
        }
        // A step that was stopped must not pass for a failure of the team's.
        interrupt::check()?;
        Ok(admitted)
    })?;
    if let Some(admitted) = in_time {
        return Ok(admitted);
    }
    let cause = "building and trying it took more than its share of the time for grading; give the next run longer";
    let mut entrant = build::set_aside(context, submission, revision, &anyhow!(cause))?;
    entrant.wait_for_staff(cause.into());
    Ok(Admitted { entrant, how_to_opt_in: None, failure: None })
}

/// Records whether the entrant starts, and its habits. An error is the host's.
fn try_out(
    setup: &Setup,
    entrant: &mut Entrant,
    opening: &[String],
) -> Result<Option<&'static str>> {
    let Launch::Program(program) = &entrant.contestant.launch else { return Ok(None) };
    let folder = setup.root.join(&program.folder);
    let interpreters = ProgramFiles { entrant, root: &setup.root }.require_runnable()?;
    let mut played = start_once(setup, entrant, opening)?;
    let lookups = played.traces[Seat::First].lookups.take();
    match played.faults[Seat::First] {
        Some(Fault::NoOpenings { how_to_opt_in }) => return Ok(Some(how_to_opt_in)),
        None | Some(Fault::Memory { .. }) => learn_habits(setup, entrant)?,
        Some(_) => {
            let view =
                setup.grants.as_ref().map(|grants| grants.common().clone()).unwrap_or_default();
            for tool in &interpreters {
                tools::require_working(tool, setup.mechanisms, &view)?;
            }
            let habits = Habits { needs_watching: true, ..Habits::default() };
            entrant.contestant.launch.set_habits(Some(habits));
            // Only the last line counts, since the bot may have done without what it missed
            // earlier.
            let lines = played.logs[Seat::First].trim_end().lines();
            let last_words =
                lines.clone().find(|line| line.starts_with("pyenv: ")).or(lines.last());
            if let Some(lack) = Lack::shown_by(
                last_words.unwrap_or_default(),
                lookups.as_ref(),
                &folder,
                &setup.runtime.python,
            ) {
                entrant.wait_for_staff(
                    Problem::Missing(Missing::of(lack, &setup.runtime)).to_string(),
                );
            }
        }
    }
    let starts = played.was_ready[Seat::First] || entrant.contestant.launch.limits_address_space();
    entrant.starts = Some(starts);
    if let Some(lookups) = lookups.filter(|_| starts) {
        HostRecord::write(setup, entrant, &lookups, &interpreters)?;
    }
    Ok(None)
}

/// Records what a rehearsal shows. A failure of the host or the rules is ignored here, since the
/// real games will report it.
fn learn_habits(setup: &Setup, entrant: &mut Entrant) -> Result<()> {
    let rehearsed = rehearse(setup, &ProgramFiles { entrant, root: &setup.root }.contestant());
    interrupt::check()?;
    if let Ok(Rehearsal { habits, outside_path, builtin }) = rehearsed {
        entrant.runs_builtin = builtin;
        entrant.contestant.launch.set_habits(Some(habits));
        let warning = outside_path.map(|path| Warning::LooksOutside(path.into()).to_string());
        entrant.warnings.extend(warning.filter(|warning| !entrant.warnings.contains(warning)));
    }
    Ok(())
}

/// Rehearses an entrant that has no habits on record. Gives `None` unless it starts, so that a
/// broken host changes nothing that is stored.
pub fn rehearse_stored(setup: &Setup, entrant: &Entrant) -> Result<Option<Entrant>> {
    let mut tried = entrant.clone();
    let is_intact = setup.settings.isolation.keep_files
        || ProgramFiles { entrant, root: &setup.root }.is_as_built();
    let has_started =
        is_intact && try_out(setup, &mut tried, &[]).is_ok() && tried.starts == Some(true);
    interrupt::check()?;
    Ok(has_started.then_some(tried))
}
