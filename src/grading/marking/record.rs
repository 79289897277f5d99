//! Records the marks that people give, and takes them back. Either all that one command asks for is
//! stored, or none of it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::subject::{self, ClassList};
use crate::entrants::read::table::RowErrors;
use crate::grading::class::Graded;
use crate::grading::rule::Rule;
use crate::model::Rubric;
use crate::standings::Standings;
use crate::store::{Entry, HandMark, Journal, Ledger, MarkSubject};
use crate::support::{Refusal, quote, refusal, refuse, suggest};

/// No course runs for longer than this, so a larger number is a slip.
pub const MOST_DAYS_LATE: u32 = 366;
pub const MOST_COMMENT_CHARS: usize = 2000;

/// One mark as it was typed.
pub struct MarkRequest {
    /// The mark's line in its file, or 0 if it was typed on the command line.
    pub line: u64,
    /// A team's name or alias, or a member's identifier.
    pub who: String,
    /// The identifier of a member of that team, if a file names both.
    pub member: Option<String>,
    pub what: MarkFor,
    pub comment: String,
}

pub enum MarkFor {
    Points {
        objective: String,
        points: Option<f64>,
    },
    DaysLate(u32),
    /// The team's latest mark, whatever it was for. This is only for `--undo`.
    Last,
}

impl MarkFor {
    fn value(&self) -> Option<f64> {
        match *self {
            MarkFor::Points { points, .. } => points,
            MarkFor::DaysLate(days) => Some(days.into()),
            MarkFor::Last => None,
        }
    }
}

pub struct Marked {
    /// What was stored, without the marks that were in force already.
    pub stored: Vec<HandMark>,
    /// The file's lines that were skipped, since they repeat a mark that has been replaced.
    pub replaced: Vec<u64>,
    /// The grades with the new marks applied.
    pub graded: Graded,
}

/// Stores the marks, or with `undo` takes back the last one for each of their subjects. `file` is
/// where they come from, if they were not typed.
pub fn mark(
    ledger: &mut Ledger,
    requests: Vec<MarkRequest>,
    undo: bool,
    file: Option<&Path>,
) -> Result<Marked> {
    let rule = Rule::stored(ledger.folder())?;
    let rubric = rule.applied_to(ledger)?.rubric;
    let class = ClassList::of(ledger, &rubric);
    let given = ledger.marks_by_subject();
    let mut errors = RowErrors::new(file.unwrap_or(Path::new("")));
    let first_stamp = ledger.next_mark_stamp();
    let (mut stored, mut replaced, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
    for request in requests {
        let (line, value) = (request.line, request.what.value());
        let new = match resolve(request, undo, &class, &rubric) {
            Ok(new) => new,
            Err(cause) if file.is_none() => return Err(cause.into()),
            Err(cause) => {
                errors.add(line, cause.0);
                continue;
            }
        };
        let is_the_rows = |old: &&HandMark| (old.value, &old.comment) == (value, &new.comment);
        let earlier = given.get(&new.subject).map_or(&[][..], Vec::as_slice);
        let last = earlier.last().copied();
        let is_replaced = file.is_some() && !last.iter().any(is_the_rows);
        if let Some(first) = lines.insert(new.subject.clone(), line) {
            errors.add(line, format!("line {first} marks the same thing; keep one of them"));
        } else if is_replaced && undo {
            errors.add(
                line,
                "another mark is in force than this one; take that back first, or remove the row",
            );
        } else if is_replaced && earlier.iter().any(is_the_rows) {
            replaced.push(line);
        } else if last.is_none_or(|last| HandMark { at_ms: last.at_ms, ..new.clone() } != *last) {
            stored.push(HandMark { at_ms: first_stamp + stored.len() as u64, ..new });
        }
    }
    errors.refuse_any()?;
    if !stored.is_empty() {
        ledger.folder().raise_format()?;
        let entries: Vec<_> = stored.iter().cloned().map(Entry::Mark).collect();
        Journal::new(ledger.folder()).append(&entries)?;
        ledger.refresh()?;
    }
    let graded = Graded::on_record(ledger, &Standings::of(ledger), &rule)?;
    Ok(Marked { stored, replaced, graded })
}

fn resolve(
    request: MarkRequest,
    undo: bool,
    class: &ClassList,
    rubric: &Rubric,
) -> Result<HandMark, Refusal> {
    let MarkRequest { who, member, what, comment, .. } = request;
    let (entrant, student) = class.find(&who, member.as_deref())?;
    let own = class.marks_of(entrant).iter().map(|mark| &mark.subject);
    let own: Vec<_> = own.filter(|one| one.student == student).collect();
    let (objective, value) = match what {
        MarkFor::Last => (own.last().and_then(|last| last.objective.clone()), None),
        MarkFor::DaysLate(_) if undo => (None, None),
        MarkFor::DaysLate(_) if rubric.late.is_none() => {
            refuse!("the rubric has no late penalty; add [late] to it, and grade by it again")
        }
        MarkFor::DaysLate(days) => (None, Some(days.into())),
        // The rubric may have lost the objective since it was marked.
        MarkFor::Points { objective, .. }
            if undo && own.iter().any(|one| one.objective.as_ref() == Some(&objective)) =>
        {
            (Some(objective), None)
        }
        MarkFor::Points { objective, points } => {
            let found = subject::objective(&objective, rubric).ok_or_else(|| {
                let names: Vec<_> = rubric.objectives.iter().map(|one| &one.name).collect();
                let way_out = suggest(&objective, &names);
                refusal!("the rubric has no objective {}; {way_out}", quote(&objective))
            })?;
            if !undo && !points.is_some_and(|points| (0.0..=found.points).contains(&points)) {
                refuse!(
                    "{} takes points from 0 to {}; give those",
                    quote(&found.name),
                    found.points
                );
            }
            (Some(found.name.clone()), points.filter(|_| !undo))
        }
    };
    let subject = MarkSubject { team: entrant.name().into(), student, objective };
    if undo && !own.contains(&&subject) {
        refuse!("{} has no such mark by hand, so there is nothing to take back", quote(&who));
    }
    Ok(HandMark { subject, value, comment, work: entrant.work().into(), at_ms: 0 })
}
