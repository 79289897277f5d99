//! Prints the grades of `grade` and `autograde`, and the cases that the staff need to look at.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::flags::TableFormat;
use crate::grading::{self, Concern, Graded, identical_teams};
use crate::model::Policy;
use crate::report::concerns::{self, Place};
use crate::report::{grade_table, grades};
use crate::store::Ledger;
use crate::support::output::{note, print, print_json, print_raw, warn};
use crate::support::{quote, refuse, shell_word};

pub struct GradesOutput {
    pub graded: Graded,
    concerns: Vec<Concern>,
    place: Place,
    identical: Vec<Vec<String>>,
}

impl GradesOutput {
    /// Keeps only the grade of `team`, a name or an alias, if that is given. `dir` is the results
    /// folder, or `None` if the folder is temporary.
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
            let own: Vec<_> = graded.every_grade().map(|grade| grade.staff_label()).collect();
            concerns.retain(|one| {
                one.teams.is_empty() || one.teams.iter().any(|name| own.contains(name))
            });
        }
        let command = ledger.map_or(Policy::AUTOGRADER, |one| one.tournament().policy()).command;
        Ok(GradesOutput {
            graded,
            concerns,
            place: Place { dir: dir.map_or("DIR".into(), shell_word), command },
            identical: ledger
                .map(|one| identical_teams(&one.tournament().entrants))
                .unwrap_or_default(),
        })
    }

    /// Prints the concerns on stderr, for a format that has no place for them.
    pub fn warn(&self) {
        for concern in &self.concerns {
            warn(&concerns::line(concern, &self.place));
        }
    }

    /// `is_complete` becomes the `complete` field of the JSON format.
    pub fn print(&self, format: TableFormat, by_student: bool, is_complete: bool) -> Result<()> {
        let graded = &self.graded;
        // A single team is shown in full, with the reason for each mark.
        if matches!(format, TableFormat::Table) && (by_student || graded.grades.len() != 1) {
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
                "needs_a_person": self.concerns.iter().map(|one| concerns::json(one, &self.place)).collect::<Vec<_>>(),
            })),
            TableFormat::Csv if by_student => print_raw(&grades::csv_by_student(graded)?),
            TableFormat::Csv => print_raw(&grades::csv(graded)?),
        }
    }
}
