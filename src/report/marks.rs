//! One team's marks in full: what was earned, why, and what to try next.

use crate::grading::{Lateness, Mark, ShownGrade};
use crate::support::{capitalised, count, printable, printable_lines};

/// The reason for a mark, as a sentence. It starts with "Not graded" if the mark has no points.
pub fn reason(mark: &Mark) -> String {
    let why = mark.why.trim_end_matches('.');
    printable(&match mark.points {
        Some(_) => capitalised(why) + ".",
        None => format!("Not graded: {why}."),
    })
}

pub fn next(mark: &Mark) -> Option<String> {
    (!mark.advice.is_empty()).then(|| printable(&mark.advice.join(" ")))
}

/// The reason, the student's own output and the advice.
pub fn explanation(mark: &Mark) -> String {
    let output = printable_lines(&mark.output);
    let output = output.lines().map(|line| format!("| {line}"));
    let next = next(mark).map(|next| format!("Next: {next}"));
    [reason(mark)].into_iter().chain(output).chain(next).collect::<Vec<_>>().join("\n")
}

/// The notes under the total: points that are not graded, a late penalty, and the build's warnings.
pub fn notes(shown: &ShownGrade) -> Vec<String> {
    let points = if shown.is_whole { "points" } else { "points shown" };
    let late = shown.sum.late.filter(|late| late.days > 0).map(|Lateness { days, penalty }| {
        format!("{} late, which costs {penalty} of the {points}.", count(days as usize, "day"))
    });
    let open = shown.sum.grade.is_none().then(|| {
        format!(
            "NOT GRADED: {} of the {} {points}, so this is not the final mark.",
            shown.sum.not_graded, shown.sum.max_points
        )
    });
    let guesses = shown.build_warnings.iter().map(|guess| printable(&format!("Warning: {guess}.")));
    open.into_iter().chain(late).chain(guesses).collect()
}

/// The total, its notes and every mark. `who` names the team, or one partner in it.
pub fn text(who: &str, shown: &ShownGrade) -> String {
    let so_far = if shown.sum.grade.is_none() { " so far" } else { "" };
    let head =
        printable(&format!("{who}: {} of {}{so_far}", shown.sum.total, shown.sum.max_points));
    let objective = |mark: &Mark| {
        let points = mark.points.map_or("-".into(), |points| points.to_string());
        let explanation = explanation(mark).replace('\n', "\n    ");
        format!("\n  {}: {points} of {}\n    {explanation}", printable(&mark.name), mark.max_points)
    };
    let lines = [head].into_iter().chain(notes(shown)).chain(shown.marks.iter().map(objective));
    lines.collect::<Vec<_>>().join("\n")
}
