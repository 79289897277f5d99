//! One submission's grade as the result file of Gradescope or of PrairieLearn.

use serde_json::{Value, json};

use super::marks;
use crate::grading::{Grade, Mark, ShownGrade};
use crate::model::{Objective, Rubric, Visibility};
use crate::process::Lack;
use crate::support::{capitalised, printable, printable_lines};

/// Gradescope does not show a student a hidden test, or a total that includes one. The rest of the
/// result is built from the visible objectives alone. `files_were_open` goes where only the staff
/// see it.
pub fn gradescope(grade: &Grade, rubric: &Rubric, files_were_open: bool) -> Value {
    let test = |mark: &Mark, visibility: Visibility| {
        let mut test = json!({
            "name": mark.name,
            "max_score": mark.max_points,
            "output": marks::explanation(mark),
            "visibility": visibility,
        });
        // A test with no score shows as neither passed nor failed.
        if let Some(points) = mark.points {
            test["score"] = points.into();
        }
        test
    };
    // Each test comes from the `ShownGrade` for its own visibility. A `ShownGrade` gives a build's
    // log only once, so this puts the log on a test that its reader can see.
    let levels = [
        Visibility::Visible,
        Visibility::AfterDueDate,
        Visibility::AfterPublished,
        Visibility::Hidden,
    ];
    let by_level = levels.map(|level| ShownGrade::shown_by(level, grade, rubric));
    let tests = rubric.objectives.iter().filter_map(|objective| {
        let shown = &by_level[levels.iter().position(|level| *level == objective.visibility())?];
        let mark = shown.marks.iter().find(|mark| mark.name == objective.name)?;
        Some(test(mark, objective.visibility()))
    });
    let visible = &by_level[0];
    let points =
        visible.marks.iter().filter_map(|mark| mark.points).fold(0.0, |sum, one| sum + one);
    let mut leaderboard = vec![json!({ "name": "Points", "value": points })];
    for mark in visible.marks.iter().filter(|mark| mark.opponent.is_some()) {
        let percent = (mark.share.unwrap_or_default() * 100.0).round();
        leaderboard.push(json!({ "name": format!("{} (%)", mark.name), "value": percent }));
    }
    let mut extra_data =
        json!({ "graded": grade.sum.grade.is_some(), "files_were_open": files_were_open });
    // Gradescope has no list of those who need a person, so the staff learn of this here.
    if let Some(module) =
        grade.objectives.iter().find_map(|mark| Lack::module_named_by(&mark.output))
    {
        extra_data["missing_module"] = module.into();
    }
    json!({
        "score": grade.sum.total,
        "output": summary(visible),
        // Gradescope's default for this output is a kind of HTML, in which a file's name could be
        // markup.
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
        "leaderboard": leaderboard,
        "extra_data": extra_data,
    })
}

/// PrairieLearn shows its score at once, so only visible objectives that are marked at hand-in
/// count.
pub fn counts_on_prairielearn(objective: &Objective) -> bool {
    !objective.is_hidden() && objective.goal.is_marked_at_hand_in()
}

/// A result that is not `gradable` costs the student no attempt, and has no score.
pub fn prairielearn(grade: &Grade, rubric: &Rubric) -> Value {
    let shown = ShownGrade::of(grade, rubric, counts_on_prairielearn);
    let test = |mark: &Mark| {
        let mut message = vec![marks::reason(mark)];
        message.extend(marks::next(mark));
        json!({
            "name": mark.name,
            "points": mark.points.unwrap_or(0.0),
            "max_points": mark.max_points,
            "message": message.join("\n"),
            "output": printable_lines(&mark.output),
        })
    };
    let mut result = json!({
        "gradable": shown.sum.grade.is_some() && shown.problem.is_none(),
        "message": summary(&shown),
        "tests": shown.marks.iter().map(test).collect::<Vec<_>>(),
    });
    if let Some(points) = shown.sum.grade {
        let most = shown.sum.max_points;
        result["score"] = json!(if most > 0.0 { points / most } else { 0.0 });
    }
    result
}

/// What a student reads above the tests. A failed build is reported there too, since every
/// objective that it cost may be hidden.
fn summary(shown: &ShownGrade) -> String {
    let unbuilt = shown.problem.as_ref().map(|problem| {
        printable(&format!("The submission could not be built. {}.", capitalised(problem)))
    });
    unbuilt.into_iter().chain(marks::notes(shown)).collect::<Vec<_>>().join("\n")
}
