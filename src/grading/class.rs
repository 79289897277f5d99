//! Grades everyone in a results folder by its rule, and says whose grade a new rule has changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::commands;
use super::grade::{Grade, Sum};
use super::judge::{self, Evidence};
use super::mark::Unplayed;
use super::rubric::left_out_note;
use super::rule::{AppliedRule, Rule, RuleChoices, students};
use crate::model::{Rubric, Visibility};
use crate::runner::{Reporter, Setup};
use crate::standings::Standings;
use crate::store::{HandMark, Ledger};

#[derive(Default)]
pub struct Graded {
    pub rule: AppliedRule,
    /// In the order of the teams' names.
    pub grades: Vec<Grade>,
    /// The grades that this command has changed.
    pub changes: Vec<GradeChange>,
}

pub struct GradeChange {
    /// See [`Grade::staff_label`].
    pub who: String,
    pub before: Sum,
    pub after: Sum,
}

/// Stores any `choices` in the folder, runs the tests that have no result yet, and grades it.
pub fn grade(
    ledger: &Ledger,
    standings: &Standings,
    choices: RuleChoices,
    reporter: &dyn Reporter,
) -> Result<Graded> {
    let tournament = ledger.tournament();
    let stored = Rule::stored(ledger.folder())?;
    let is_chosen = !choices.is_empty();
    let has_new_rubric = choices.rubric.is_some();
    // A tournament's first rubric corrects no earlier grades, so no changes are listed for it.
    let is_first = has_new_rubric && stored.rubric.is_none() && tournament.rubric.is_none();
    let before =
        (is_chosen && !is_first).then(|| Graded::on_record(ledger, standings, &stored).ok());
    let rule = stored.with(choices, ledger, true)?;
    let applied = rule.applied_to(ledger)?;
    if is_chosen && let Err(cause) = rule.keep(ledger.folder(), has_new_rubric) {
        reporter.warn(&format!(
            "the rubric is not kept for later commands, so give them the same flags: {cause:#}"
        ));
    }
    if !has_new_rubric && let Some(edited) = rule.edited(tournament) {
        reporter.warn(&edited.edit_warning());
    }
    for name in &applied.left_out {
        reporter.note(&left_out_note(name));
    }
    if !tournament.settings.schedule.kind().treats_students_alike() {
        reporter.warn(
            "this was no round robin, so who met or outranked a benchmark owes much to the draw",
        );
    }
    // An earlier round's builds are gone.
    if !ledger.is_past() && !commands::due(ledger, &applied.rubric).is_empty() {
        let setup = Setup::of_tournament(ledger, reporter)?;
        commands::run_missing(ledger, &setup, &applied.rubric, None, reporter)?;
    }
    let mut graded = Graded::of(ledger, standings, applied, Unplayed::NotYet)?;
    graded.compare_with(before.flatten().as_ref());
    if graded.grades.is_empty() {
        reporter.warn("every entrant is a built-in or a benchmark, so there is nobody to grade");
    }
    Ok(graded)
}

impl Graded {
    /// Grades what is on record, and runs nothing.
    pub(super) fn on_record(ledger: &Ledger, standings: &Standings, rule: &Rule) -> Result<Graded> {
        Graded::of(ledger, standings, rule.applied_to(ledger)?, Unplayed::NotYet)
    }

    /// `unplayed` is the reason that marks give for any missing game or test.
    pub(super) fn of(
        ledger: &Ledger,
        standings: &Standings,
        rule: AppliedRule,
        unplayed: Unplayed,
    ) -> Result<Graded> {
        let rubric = &rule.rubric;
        let evidence = Evidence::new(ledger, standings, rubric, unplayed)?;
        let students = students(ledger.tournament(), rubric);
        // An objective is judged only on the games of objectives that are at least as visible as it
        // is. Otherwise its reason, or even its points, would tell how a hidden match went.
        let levels: BTreeSet<_> = rubric.objectives.iter().map(|one| one.visibility()).collect();
        let teams_by =
            |&level: &Visibility| (level, evidence.teams(&students, &rubric.shown_by(level)));
        let teams: BTreeMap<_, _> = levels.iter().map(teams_by).collect();
        let mut by_hand = HashMap::<&str, Vec<&HandMark>>::new();
        for mark in ledger.marks() {
            by_hand.entry(&mark.subject.team).or_default().push(mark);
        }
        let mut grades = Vec::new();
        for (at, team) in teams.values().take(1).flatten().enumerate() {
            let marks = rubric.objectives.iter().map(|objective| {
                judge::mark(objective, &teams[&objective.visibility()][at], &evidence)
            });
            let by_hand = by_hand.remove(team.entrant.name()).unwrap_or_default();
            let marks = marks.collect::<Result<_>>()?;
            grades.push(Grade::new(team.entrant, team.row.rank, rubric, marks, &by_hand));
        }
        grades.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Graded { rule, grades, changes: Vec::new() })
    }

    pub fn rubric(&self) -> &Rubric {
        &self.rule.rubric
    }

    /// Each team's grade, followed by those of its partners who have their own.
    pub fn every_grade(&self) -> impl Iterator<Item = &Grade> {
        self.grades.iter().flat_map(Grade::with_partners)
    }

    /// Notes the grades that differ from `before`, unless they have only become more complete.
    pub(super) fn compare_with(&mut self, before: Option<&Graded>) {
        let before = before.iter().flat_map(|before| before.every_grade());
        let before: HashMap<_, _> = before.map(|grade| (grade.label(), grade)).collect();
        let change = |new: &Grade| {
            let old = before.get(&new.label())?;
            let keeps_its_marks = old.sum.max_points == new.sum.max_points
                && old
                    .objectives
                    .iter()
                    .zip(&new.objectives)
                    .all(|(old, new)| old.points.is_none() || old.points == new.points);
            let is_same = (old.sum.grade, old.sum.total) == (new.sum.grade, new.sum.total);
            let is_completed = old.sum.grade.is_none() && keeps_its_marks;
            (!is_same && !is_completed).then(|| GradeChange {
                who: new.staff_label(),
                before: old.sum,
                after: new.sum,
            })
        };
        self.changes = self.every_grade().filter_map(change).collect();
    }

    /// Keeps only the grade of the team that plays under this name. Returns whether there is one.
    pub fn keep_only(&mut self, name: &str) -> bool {
        self.grades.retain(|grade| grade.name == name);
        !self.grades.is_empty()
    }
}
