//! Builds submissions, plays what a rubric needs within a budget of time, and grades them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::class::Graded;
use super::commands;
use super::grade::Grade;
use super::mark::Unplayed;
use super::rubric::RubricFile;
use super::rule::{AppliedRule, Rule, RuleChoices};
use crate::entrants::Submission;
use crate::model::{HandIn, Millis, Rubric, Tournament};
use crate::process::Mechanisms;
use crate::runner::enrol::{Autograder, RubricChoice};
use crate::runner::tournament::{Planned, TournamentRequest};
use crate::runner::{GameSettings, Reporter, TimeBudget};
use crate::standings::Standings;
use crate::store::{Folder, Ledger};
use crate::support::interrupt::{self, Interrupted};
use crate::support::{Refusal, list, refuse};

/// The longest time that is kept back from the budget for ending the bots and writing the result.
const LONGEST_RESERVE: Duration = Duration::from_secs(20);

pub struct AutogradeRequest {
    /// `None` to go on with the rubric that the results folder has stored.
    pub rubric: Option<RubricFile>,
    pub tournament: TournamentRequest,
    pub time_budget: Option<Millis>,
    /// Whether there has to be just one submission, as for a service.
    pub takes_one: bool,
    /// What the service says about the hand-in.
    pub hand_in: Option<HandIn>,
}

pub struct Autograded {
    pub graded: Graded,
    /// `None` if the time ran out before the builds had ended.
    pub ledger: Option<Ledger>,
    /// Whether submissions could read the staff's files, and write to the result.
    pub files_were_open: bool,
    /// The host's failure, which the grades give as the reason for what is not graded.
    pub failure: Option<anyhow::Error>,
}

/// A rubric that this command was given, and the folder's rule, whose amendments apply to it.
struct GivenRubric(RubricFile, Rule);

impl RubricChoice for GivenRubric {
    fn resolve(
        &self,
        games: &GameSettings,
        overlay: Option<&Path>,
        stored: Option<&Tournament>,
        reporter: &dyn Reporter,
    ) -> Result<(Vec<Submission>, Rubric)> {
        let GivenRubric(file, rule) = self;
        file.require_tests_apart_from(overlay, &games.given, &*games.game)?;
        let (bots, mut rubric) = file.staff_bots(&games.player_reader(None), reporter)?;
        if let Some(stored) = stored {
            rule.amend(&mut rubric, stored);
        }
        Ok((bots, rubric))
    }

    fn keep_test_files(&self, results: &Path) -> Result<Vec<PathBuf>> {
        self.0.keep_test_files(results)?;
        Ok(self.0.test_files.values().map(|(_, folder)| folder.clone()).collect())
    }

    fn newly_sets(&self, key: &str) -> bool {
        let GivenRubric(file, rule) = self;
        let is_old = |setting| rule.played_by.as_ref().is_some_and(|played| played.has(setting));
        file.settings.iter().any(|setting| setting.key == key && !is_old(setting))
    }
}

/// The folder's stored rubric. Its bots and test files are in the folder already.
struct StoredRubric(Rubric);

impl RubricChoice for StoredRubric {
    fn resolve(
        &self,
        _: &GameSettings,
        _: Option<&Path>,
        _: Option<&Tournament>,
        _: &dyn Reporter,
    ) -> Result<(Vec<Submission>, Rubric)> {
        Ok((Vec::new(), self.0.clone()))
    }
}

/// The rule of the autograder at `out`. It is `None` if there is no results folder there yet.
pub fn stored_rule(out: &Path) -> Result<Option<Rule>> {
    Folder::peek(out)?.map(|_| Rule::stored(&Folder::open(out)?)).transpose()
}

impl AutogradeRequest {
    /// Once the submissions are enrolled, a host's failure or the end of the budget still gives
    /// grades. Bad input and an interruption give an error.
    pub fn run(self, reporter: &dyn Reporter) -> Result<Autograded> {
        let began = Instant::now();
        let (autograder, mut rule, before) = self.choose_rubric(reporter)?;
        let mut enrolled = self.tournament.enrol(&autograder, reporter)?;
        let rubric = enrolled.tournament.rubric.clone().unwrap_or_default();
        let students =
            enrolled.enrolment.names().filter(|name| rubric.staff.iter().all(|bot| bot != name));
        let students: Vec<_> = students.map(String::from).collect();
        if self.takes_one && students.len() != 1 {
            refuse!(
                "this format holds one submission's result, and there are {}; give one, name one with --team, or use --format json or csv",
                students.len()
            );
        }
        let is_isolated = enrolled.tournament.settings.isolation.isolate;
        let end = self
            .time_budget
            .map(Millis::duration)
            .map(|budget| began + budget - (budget / 8).min(LONGEST_RESERVE));
        let budget = end.filter(|_| students.len() > 1).map(|end| TimeBudget { end });
        enrolled.budget = budget;

        let mut planned = None;
        let work = || {
            let planned = planned.insert(enrolled.plan(reporter)?);
            note_hand_in(planned, self.hand_in)?;
            if self.rubric.is_some() {
                let choices = RuleChoices { rubric: self.rubric, benchmarks: Vec::new() };
                rule = rule.clone().with(choices, &planned.ledger, false)?;
                rule.keep(planned.ledger.folder(), true)?;
            }
            test_and_play(planned, &rule, budget, reporter)
        };
        let time = end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
        let (worked, was_halted) = interrupt::within(time, work)?;
        let (unplayed, failure) = match worked {
            Err(_) if interrupt::is_raised() => return Err(Interrupted.into()),
            Err(_) if was_halted => (Unplayed::OutOfTime, None),
            Err(cause) if cause.is::<Interrupted>() || cause.is::<Refusal>() => {
                return Err(cause);
            }
            Err(cause) => (Unplayed::HostFailed, Some(cause)),
            Ok(()) => (Unplayed::NotYet, None),
        };
        let ledger = planned.map(|planned| planned.ledger);
        let stuck = || anyhow!("no submission can be graded in full until that is mended");
        let failure = failure.or(ledger.as_ref().is_some_and(nobody_is_graded).then(stuck));
        let graded = match &ledger {
            Some(ledger) => {
                let applied = rule.applied_to(ledger)?;
                let mut graded = Graded::of(ledger, &Standings::of(ledger), applied, unplayed)?;
                graded.compare_with(before.as_ref());
                graded
            }
            None => {
                let grades =
                    students.into_iter().map(|one| Grade::unplayed(one, &rubric, unplayed));
                let grades = grades.collect();
                let rule = AppliedRule { rubric, ..AppliedRule::default() };
                Graded { grades, rule, changes: Vec::new() }
            }
        };
        let is_open = |found: Mechanisms| !found.guard_files();
        let files_were_open = !is_isolated || Mechanisms::available().is_ok_and(is_open);
        Ok(Autograded { graded, ledger, files_were_open, failure })
    }

    /// Returns the autograder to enrol with, the folder's rule, and its grades before this run.
    fn choose_rubric(&self, reporter: &dyn Reporter) -> Result<(Autograder, Rule, Option<Graded>)> {
        let out = &self.tournament.out;
        let stored = Folder::peek(out)?;
        if stored.as_ref().is_some_and(|one| one.rubric.is_none()) {
            refuse!(
                "{} was not begun by `testgame autograde`; give another --out, or mark its games with `testgame grade --rubric`",
                out.display()
            );
        }
        let ledger = stored.map(|_| Ledger::open(out)).transpose()?;
        let rule = stored_rule(out)?.unwrap_or_default();
        let choice: Box<dyn RubricChoice> = match (&self.rubric, &ledger) {
            (Some(file), _) => {
                let dropped = rule.played_by.as_ref().map(|played| played.dropped_in(file));
                let dropped = dropped.unwrap_or_default();
                if !dropped.is_empty() {
                    reporter.warn(&format!("the rubric no longer sets {}, and the folder keeps what it had; give the value that you want", list(&dropped)));
                }
                Box::new(GivenRubric(file.clone(), rule.clone()))
            }
            (None, Some(ledger)) => {
                if let Some(edited) = rule.edited(ledger.tournament()) {
                    reporter.warn(&edited.edit_warning());
                }
                Box::new(StoredRubric(rule.applied_to(ledger)?.rubric))
            }
            (None, None) => {
                refuse!("there is nothing to grade by; add --rubric cs2-week1, or a file's name")
            }
        };
        let before =
            ledger.and_then(|one| Graded::on_record(&one, &Standings::of(&one), &rule).ok());
        Ok((Autograder(choice), rule, before))
    }
}

/// Runs the tests, which are short, and then plays the games. A test that took more than its share
/// of a `budget` gets another try in the time that the games have left.
fn test_and_play(
    planned: &mut Planned,
    rule: &Rule,
    budget: Option<TimeBudget>,
    reporter: &dyn Reporter,
) -> Result<()> {
    let rubric = rule.applied_to(&planned.ledger)?.rubric;
    let test = |planned: &Planned, budget| {
        commands::run_missing(&planned.ledger, &planned.setup, &rubric, budget, reporter)
    };
    // A failure in the tests need not cost the games.
    let tested = test(planned, budget);
    planned.play(reporter).and(tested)?;
    if budget.is_some() { test(planned, None) } else { Ok(()) }
}

/// Whether every team waits for the staff to mend something. If only some do, the run succeeds.
fn nobody_is_graded(ledger: &Ledger) -> bool {
    let waits = |&team: &usize| {
        ledger.tournament().entrants[team].waits_for_staff()
            || commands::stored(ledger, team).iter().any(|result| result.is_void)
    };
    let students: Vec<_> = ledger.tournament().students().collect();
    !students.is_empty() && students.iter().all(waits)
}

/// Stores the hand-in's dates with the only submission, so that `grade` takes off the same late
/// penalty.
fn note_hand_in(planned: &mut Planned, hand_in: Option<HandIn>) -> Result<()> {
    let student = planned.ledger.tournament().students().next();
    if let Some((hand_in, student)) = hand_in.zip(student) {
        let folder = planned.ledger.folder().clone();
        let mut tournament = Tournament::clone(planned.ledger.tournament());
        tournament.entrants[student].hand_in = Some(hand_in);
        folder.write_tournament(&tournament)?;
        planned.ledger = Ledger::read(folder)?;
    }
    Ok(())
}
