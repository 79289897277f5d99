//! Prints grades for `grade` and `autograde`, with who needs a person beside them.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::flags::TableFormat;
use crate::grading::{self, Concern, Graded, identical_teams};
use crate::model::policy::Policy;
use crate::report::concerns::{self, Place};
use crate::report::{grade_table, grades};
use crate::store::Ledger;
use crate::support::output::{note, print, print_json, print_raw, warn};
use crate::support::refusal::refuse;
use crate::support::text::{quote, shell_word};

pub struct GradesOutput {
    pub graded: Graded,
    concerns: Vec<Concern>,
    place: Place,
    identical: Vec<Vec<String>>,
    /// Whether it is of one team, which is then shown in full.
    is_of_one: bool,
}

impl GradesOutput {
    /// `team` is a name or an alias, and `dir` is the results folder unless that is thrown away.
    pub fn new(
        mut graded: Graded,
        ledger: Option<&Ledger>,
        dir: Option<&Path>,
        team: Option<&str>,
    ) -> Result<GradesOutput> {
        let mut concerns = grading::concerns(ledger, &graded)?;
        if let Some(changes) = grade_table::changes(&graded.changes) {
            note(&changes);
        }
        if let Some(typed) = team {
            let entrant = ledger
                .map(|one| one.tournament().find(typed).map(|at| &one.tournament().entrants[at]));
            if !graded.keep_only(entrant.transpose()?.map_or(typed, |entrant| entrant.name())) {
                refuse!("{} gets no grade; name a team of students", quote(typed));
            }
            let own = Vec::from_iter(graded.every_grade().map(|grade| grade.staff_label()));
            concerns.retain(|one| {
                one.teams.is_empty() || one.teams.iter().any(|name| own.contains(name))
            });
        }
        let command = ledger.map_or(Policy::AUTOGRADER, |one| one.tournament().policy()).command;
        Ok(GradesOutput {
            is_of_one: graded.grades.len() == 1,
            graded,
            concerns,
            place: Place { dir: dir.map_or("DIR".into(), shell_word), command },
            identical: ledger
                .map(|one| identical_teams(&one.tournament().entrants))
                .unwrap_or_default(),
        })
    }

    /// Tells on stderr who needs a person, for output that has no place for that.
    pub fn warn(&self) {
        self.concerns.iter().for_each(|concern| warn(&concerns::line(concern, &self.place)));
    }

    /// `is_complete` is the JSON's `complete`.
    pub fn print(&self, format: TableFormat, by_student: bool, is_complete: bool) -> Result<()> {
        let graded = &self.graded;
        if matches!(format, TableFormat::Table) && (by_student || !self.is_of_one) {
            let section = concerns::section(&self.concerns, &self.place);
            return print(&format!("{}\n\n{section}", grade_table::class(graded, by_student)));
        }
        self.warn();
        match format {
            TableFormat::Table => print(&grade_table::in_full(&graded.grades[0], graded)),
            TableFormat::Json => print_json(&json!({
                "complete": is_complete,
                "grades": if by_student { grades::json_by_student(graded) } else { grades::json(graded) },
                "identical": self.identical,
                "needs_a_person": Vec::from_iter(self.concerns.iter().map(|one| concerns::json(one, &self.place))),
            })),
            TableFormat::Csv if by_student => print_raw(&grades::csv_by_student(graded)?),
            TableFormat::Csv => print_raw(&grades::csv(graded)?),
        }
    }
}
