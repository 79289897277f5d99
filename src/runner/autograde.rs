//! Builds submissions, plays what a rubric needs within a budget of time, and grades them.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::event::Reporter;
use super::grading::{self, Graded};
use super::refusal::Refusal;
use super::rubric::commands;
use super::tournament::{Planned, TournamentRequest};
use crate::model::class::HandIn;
use crate::model::units::Millis;
use crate::process::Mechanisms;
use crate::standings::Standings;
use crate::standings::grades::{Grade, Unplayed};
use crate::store::Ledger;
use crate::support::interrupt::{self, Interrupted};

/// Of the budget, the most that is kept back for ending the bots and writing the result.
const LONGEST_RESERVE: Duration = Duration::from_secs(20);

pub struct AutogradeRequest {
    /// Its contest is the rubric.
    pub tournament: TournamentRequest,
    pub time_budget: Option<Millis>,
    /// Whether the result is for a service, which grades one submission at a time.
    pub takes_one: bool,
    /// What the service says about the hand-in.
    pub hand_in: Option<HandIn>,
}

pub struct Autograded {
    pub graded: Graded,
    /// Whether submissions could read the staff's files, and write to the result.
    pub files_were_open: bool,
    /// The host's failure, which the grades give as the reason for what is not graded.
    pub failure: Option<anyhow::Error>,
}

impl AutogradeRequest {
    /// Fails only on bad input or an interruption. Anything else still gives grades.
    pub fn run(self, reporter: &dyn Reporter) -> Result<Autograded> {
        let began = std::time::Instant::now();
        let enrolled = self.tournament.enrol(reporter)?;
        let rubric = enrolled.tournament.rubric.clone().unwrap_or_default();
        let students =
            enrolled.enrolment.names().filter(|name| rubric.staff.iter().all(|bot| bot != name));
        let students: Vec<_> = students.map(String::from).collect();
        ensure!(!self.takes_one || students.len() == 1, Refusal::NotOneSubmission(students.len()));
        let is_isolated = enrolled.tournament.settings.isolation.isolate;

        let mut planned = None;
        let work = || {
            let planned = planned.insert(enrolled.plan(reporter)?);
            note_hand_in(planned, self.hand_in)?;
            // Commands are short, and a failure of theirs need not cost the games.
            let ran = commands::run_missing(&planned.ledger, &planned.setup, &rubric, reporter);
            planned.play(reporter).and(ran)
        };
        let budget = self.time_budget.map_or(Duration::MAX, Millis::duration);
        let time = (budget - (budget / 8).min(LONGEST_RESERVE)).saturating_sub(began.elapsed());
        let (worked, was_halted) = interrupt::within(time, work)?;
        let (unplayed, failure) = match worked {
            Err(_) if interrupt::is_raised() => return Err(Interrupted.into()),
            Err(_) if was_halted => (Unplayed::OutOfTime, None),
            Err(cause) if cause.is::<Interrupted>() || Refusal::is_users_fault(&cause) => {
                return Err(cause);
            }
            Err(cause) => (Unplayed::HostFailed, Some(cause)),
            Ok(()) => (Unplayed::NotYet, None),
        };
        let is_stuck = planned.as_ref().is_some_and(|planned| nobody_is_graded(&planned.ledger));
        let failure = failure
            .or(is_stuck
                .then(|| anyhow!("no submission can be graded in full until that is mended")));
        let graded = match planned {
            Some(Planned { ledger, .. }) => {
                grading::by_rubric(&ledger, &Standings::of(&ledger), rubric, unplayed)?
            }
            None => Graded {
                grades: students
                    .into_iter()
                    .map(|name| Grade::unplayed(name, &rubric, unplayed))
                    .collect(),
                rubric,
                ..Graded::default()
            },
        };
        let is_open = |found: Mechanisms| !found.guard_files();
        let files_were_open = !is_isolated || Mechanisms::available().is_ok_and(is_open);
        Ok(Autograded { graded, files_were_open, failure })
    }
}

/// Whether every student waits for the staff. While only some do, the run has done its job.
fn nobody_is_graded(ledger: &Ledger) -> bool {
    let waits = |&team: &usize| {
        ledger.tournament.entrants[team].waits_for_staff()
            || commands::stored(ledger, team).iter().any(|result| result.is_void)
    };
    let students: Vec<_> = ledger.tournament.students().collect();
    !students.is_empty() && students.iter().all(waits)
}

/// Stores it with the submission, which is the last entrant, so that `grade` takes off the same.
fn note_hand_in(planned: &mut Planned, hand_in: Option<HandIn>) -> Result<()> {
    if hand_in.is_some() {
        let (folder, mut tournament) =
            (planned.ledger.folder.clone(), (*planned.ledger.tournament).clone());
        tournament
            .entrants
            .last_mut()
            .into_iter()
            .for_each(|student| student.hand_in = hand_in.clone());
        folder.write_tournament(&tournament)?;
        planned.ledger = Ledger::read(folder)?;
    }
    Ok(())
}
