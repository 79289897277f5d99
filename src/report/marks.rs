//! One student's marks in full: what was earned, why, and what to try next.

use crate::standings::grades::{Grade, Lateness, Mark};
use crate::support::text::{capitalised, count, printable, printable_lines};

/// The reason as a sentence, which says so first if the objective is not graded.
pub fn reason(mark: &Mark) -> String {
    printable(&match mark.points {
        Some(_) => capitalised(&mark.why) + ".",
        None => format!("Not graded: {}.", mark.why),
    })
}

pub fn next(mark: &Mark) -> Option<String> {
    let steps: Vec<_> = mark.advice.iter().map(ToString::to_string).collect();
    (!steps.is_empty()).then(|| printable(&steps.join(" ")))
}

/// The reason, the student's own output and the advice.
pub fn explanation(mark: &Mark) -> String {
    let output = printable_lines(&mark.output);
    let output = output.lines().map(|line| format!("| {line}"));
    let next = next(mark).map(|next| format!("Next: {next}"));
    [reason(mark)].into_iter().chain(output).chain(next).collect::<Vec<_>>().join("\n")
}

/// What to know about the total.
pub fn notes(grade: &Grade) -> Vec<String> {
    let late = grade.late.filter(|late| late.days > 0).map(|Lateness { days, penalty }| {
        format!("{} late, which costs {penalty} of the points.", count(days as usize, "day"))
    });
    let open = (grade.not_graded > 0.0).then(|| {
        format!(
            "NOT GRADED: {} of the {} points, so this is not the final mark.",
            grade.not_graded, grade.max_points
        )
    });
    let guesses = grade.build_warnings.iter().map(|guess| printable(&format!("Warning: {guess}.")));
    open.into_iter().chain(late).chain(guesses).collect()
}

pub fn text(grade: &Grade) -> String {
    let head = printable(&format!("{}: {} of {}", grade.name, grade.total, grade.max_points));
    let objective = |mark: &Mark| {
        let points = mark.points.map_or("-".into(), |points| points.to_string());
        let explanation = explanation(mark).replace('\n', "\n    ");
        format!("\n  {}: {points} of {}\n    {explanation}", printable(&mark.name), mark.max_points)
    };
    let lines =
        [head].into_iter().chain(notes(grade)).chain(grade.objectives.iter().map(objective));
    lines.collect::<Vec<_>>().join("\n")
}
