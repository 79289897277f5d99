//! One submission's grade as the result file of Gradescope or of PrairieLearn.

use serde_json::{Value, json};

use super::marks;
use crate::grading::{Grade, ShownMark, View};
use crate::model::rubric::{Objective, Rubric, Visibility};
use crate::support::text::{capitalised, printable, printable_lines};

/// Gradescope does not show a student a hidden test, or a total that includes one. The rest of the
/// result is built from the visible objectives alone. `files_were_open` goes where only the staff
/// see it.
pub fn gradescope(grade: &Grade, rubric: &Rubric, files_were_open: bool) -> Value {
    let test = |mark: &ShownMark| {
        let mut test = json!({
            "name": mark.name,
            "max_score": mark.max_points,
            "output": marks::explanation(mark),
            "visibility": mark.visibility,
        });
        // A test with no score shows as neither passed nor failed.
        if let Some(points) = mark.points {
            test["score"] = points.into();
        }
        test
    };
    // Each test comes from the `View` for its own visibility. A `View` gives a build's log only
    // once, so this puts the log on a test that its reader can see.
    let levels = [
        Visibility::Visible,
        Visibility::AfterDueDate,
        Visibility::AfterPublished,
        Visibility::Hidden,
    ];
    let views = levels.map(|level| View::shown_by(level, grade, rubric));
    let tests = rubric.objectives.iter().filter_map(|objective| {
        let view = &views[levels.iter().position(|level| *level == objective.visibility())?];
        view.marks.iter().find(|mark| mark.name == objective.name).map(test)
    });
    let visible = &views[0];
    let points =
        visible.marks.iter().filter_map(|mark| mark.points).fold(0.0, |sum, one| sum + one);
    let shares = visible.marks.iter().filter_map(|mark| {
        Some(
            json!({ "name": format!("{} (%)", mark.name), "value": (mark.share? * 100.0).round() }),
        )
    });
    let mut leaderboard = vec![json!({ "name": "Points", "value": points })];
    leaderboard.extend(shares);
    json!({
        "score": grade.sum.total,
        "output": summary(visible),
        // Gradescope's default for this output is a kind of HTML, in which a file's name could be
        // markup.
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
        "leaderboard": leaderboard,
        "extra_data": { "graded": grade.sum.grade.is_some(), "files_were_open": files_were_open },
    })
}

/// PrairieLearn shows its score at once, so only visible objectives that are marked at hand-in
/// count.
pub fn counts_on_prairielearn(objective: &Objective) -> bool {
    !objective.is_hidden() && objective.goal.is_marked_at_hand_in()
}

/// A result that is not `gradable` costs the student no attempt, and has no score.
pub fn prairielearn(grade: &Grade, rubric: &Rubric) -> Value {
    let view = View::of(grade, rubric, counts_on_prairielearn);
    let test = |mark: &ShownMark| {
        let mut message = vec![marks::reason(mark)];
        message.extend(marks::next(&mark.advice));
        json!({
            "name": mark.name,
            "points": mark.points.unwrap_or(0.0),
            "max_points": mark.max_points,
            "message": message.join("\n"),
            "output": printable_lines(&mark.output),
        })
    };
    let share =
        |points: f64| if view.sum.max_points > 0.0 { points / view.sum.max_points } else { 0.0 };
    let mut result = json!({
        "gradable": view.sum.grade.is_some() && view.problem.is_none(),
        "message": summary(&view),
        "tests": view.marks.iter().map(test).collect::<Vec<_>>(),
    });
    if let Some(points) = view.sum.grade {
        result["score"] = share(points).into();
    }
    result
}

/// What a student reads above the tests. A failed build is reported there too, since every
/// objective that it cost may be hidden.
fn summary(view: &View) -> String {
    let unbuilt = view.problem.as_ref().map(|problem| {
        printable(&format!("The submission could not be built. {}.", capitalised(problem)))
    });
    unbuilt.into_iter().chain(marks::notes(view)).collect::<Vec<_>>().join("\n")
}
