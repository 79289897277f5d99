//! The part of a grade that one reader may see.
//!
//! The totals are worked out again from the visible objectives alone, so they tell nothing of how
//! the hidden objectives went.

use std::collections::HashSet;

use super::grade::{Grade, Sum};
use super::mark::Mark;
use crate::model::{Objective, Rubric, Visibility};

pub struct ShownGrade {
    /// If a failed build or a crash cost several objectives, only the first has its output.
    pub marks: Vec<Mark>,
    pub sum: Sum,
    /// Whether no objective is left out, so that `sum` is the team's real grade.
    pub is_whole: bool,
    pub build_warnings: Vec<String>,
    /// Why the team has no bot, if it has none.
    pub problem: Option<String>,
}

impl ShownGrade {
    /// The objectives whose visibility is `then` or sooner.
    pub fn shown_by(then: Visibility, grade: &Grade, rubric: &Rubric) -> ShownGrade {
        ShownGrade::of(grade, rubric, |objective| objective.visibility() <= then)
    }

    pub fn of(grade: &Grade, rubric: &Rubric, is_shown: impl Fn(&Objective) -> bool) -> ShownGrade {
        let (mut marks, mut outputs) = (Vec::new(), HashSet::new());
        for (objective, mark) in rubric.objectives.iter().zip(&grade.objectives) {
            if is_shown(objective) {
                let output = if outputs.insert(&mark.output) { &mark.output } else { "" };
                marks.push(Mark { output: output.into(), ..mark.clone() });
            }
        }
        ShownGrade {
            sum: Sum::of(marks.iter(), rubric.late, grade.days_late),
            is_whole: marks.len() == rubric.objectives.len(),
            marks,
            build_warnings: grade.build_warnings.clone(),
            problem: grade.problem.clone(),
        }
    }
}
