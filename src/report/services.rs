//! One submission's grade as the result file of Gradescope or of PrairieLearn.

use serde_json::{Value, json};

use super::marks;
use crate::model::rubric::{Goal, Objective, Rubric};
use crate::standings::grades::{Grade, Mark, Status};
use crate::support::text::printable_lines;

fn objectives<'a>(
    grade: &'a Grade,
    rubric: &'a Rubric,
) -> impl Iterator<Item = (&'a Objective, &'a Mark)> + Clone {
    rubric.objectives.iter().zip(&grade.objectives)
}

fn is_visible((objective, _): &(&Objective, &Mark)) -> bool {
    !objective.is_hidden()
}

/// `files_were_open` goes where only the staff see it.
pub fn gradescope(grade: &Grade, rubric: &Rubric, files_were_open: bool) -> Value {
    let test = |(objective, mark): (&Objective, &Mark)| {
        let mut test = json!({
            "name": mark.name,
            "max_score": mark.max_points,
            "output": marks::explanation(mark),
            "visibility": objective.visibility.as_deref().unwrap_or("visible"),
        });
        // A test with no score shows as neither passed nor failed.
        if let Some(points) = mark.points {
            test["score"] = points.into();
        }
        test
    };
    // Everyone sees the leaderboard, so it leaves out the objectives that are hidden.
    let shown = objectives(grade, rubric).filter(is_visible).map(|(_, mark)| mark);
    let points = shown.clone().filter_map(|mark| mark.points).fold(0.0, |sum, points| sum + points);
    let shares = shown.filter(|mark| mark.opponent.is_some()).map(|mark| {
        json!({ "name": format!("{} (%)", mark.name), "value": (mark.share.unwrap_or(0.0) * 100.0).round() })
    });
    let mut leaderboard = vec![json!({ "name": "Points", "value": points })];
    leaderboard.extend(shares);
    json!({
        "score": grade.total,
        "output": marks::notes(grade).join("\n"),
        "stdout_visibility": "hidden",
        "tests": objectives(grade, rubric).map(test).collect::<Vec<_>>(),
        "leaderboard": leaderboard,
        "extra_data": { "graded": grade.not_graded == 0.0, "files_were_open": files_were_open },
    })
}

/// A result that is not `gradable` costs the student no attempt. Ranks are left out of the score,
/// since no hand-in can be given one.
pub fn prairielearn(grade: &Grade, rubric: &Rubric) -> Value {
    let counted = objectives(grade, rubric)
        .filter(|(objective, _)| !matches!(objective.goal, Goal::Rank { .. }));
    let most: f64 = counted.clone().map(|(_, mark)| mark.max_points).sum();
    let is_graded = counted.clone().all(|(_, mark)| mark.status != Status::NotGraded);
    let test = |(_, mark): (&Objective, &Mark)| {
        let message =
            [marks::reason(mark)].into_iter().chain(marks::next(mark)).collect::<Vec<_>>();
        json!({
            "name": mark.name,
            "points": mark.points.unwrap_or(0.0),
            "max_points": mark.max_points,
            "message": message.join("\n"),
            "output": printable_lines(&mark.output),
        })
    };
    let unbuilt =
        (is_graded && !grade.is_built).then(|| "The submission could not be built.".to_owned());
    json!({
        "gradable": is_graded && grade.is_built,
        "score": if most > 0.0 { (grade.total / most).min(1.0) } else { 0.0 },
        "message": unbuilt.into_iter().chain(marks::notes(grade)).collect::<Vec<_>>().join("\n"),
        "tests": counted.filter(is_visible).map(test).collect::<Vec<_>>(),
    })
}
