//! Grades as a table, and as CSV for a gradebook.

use anyhow::Result;

use super::sheet;
use super::table::table;
use crate::model::tournament::Tournament;
use crate::standings::grades::{Benchmark, Grade};

pub fn text(grades: &[Grade]) -> String {
    let mut rows = Vec::new();
    for grade in grades {
        let mut team = [grade.name.clone(), grade.total.to_string()];
        for objective in &grade.objectives {
            let own =
                [objective.opponent.clone(), objective.points.to_string(), objective.why.clone()];
            rows.push(std::mem::take(&mut team).into_iter().chain(own).collect());
        }
    }
    table(&["<Name", "Total", "<Against", "Points", "<Why"], rows)
}

pub fn csv(grades: &[Grade], benchmarks: &[Benchmark], tournament: &Tournament) -> Result<Vec<u8>> {
    let mut headings = vec!["name".to_owned(), "total".into()];
    for Benchmark { name, .. } in benchmarks {
        headings.extend([sheet::words(name), sheet::words(&format!("{name} why"))]);
    }
    let row = |grade: &Grade| {
        let mut cells = vec![sheet::words(&grade.name), grade.total.to_string()];
        cells.extend(
            grade
                .objectives
                .iter()
                .flat_map(|one| [one.points.to_string(), sheet::words(&one.why)]),
        );
        (cells, tournament.identifiers(&grade.name))
    };
    sheet::with_identifiers(headings, grades.iter().map(row))
}
