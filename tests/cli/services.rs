//! The result files of Gradescope and PrairieLearn, and the zip that Gradescope runs.

use serde_json::{Value, json};

use crate::autograde::{RUBRIC, class};
use crate::common::assert_has;

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn gradescope_gets_a_test_for_each_objective_and_a_leaderboard() {
    let scene = class();
    let result = scene.json("autograde class/good --rubric r.toml --format gradescope");
    assert_eq!(
        keys(&result),
        [
            "extra_data",
            "leaderboard",
            "output",
            "output_format",
            "score",
            "stdout_visibility",
            "tests"
        ]
    );
    assert_eq!(result["output_format"], "text");
    assert_eq!(keys(&result["tests"][1]), ["max_score", "name", "output", "score", "visibility"]);
    assert_eq!(
        [&result["score"], &result["tests"][0]["score"], &result["tests"][1]["max_score"]],
        [14.0, 5.0, 9.0]
    );
    assert_eq!(
        result["leaderboard"],
        json!([{ "name": "Points", "value": 14.0 }, { "name": "Strong (%)", "value": 100.0 }])
    );

    scene.write("hidden.toml", format!("{RUBRIC}visibility = \"after_published\""));
    let result = scene.json("autograde class/good --rubric hidden.toml --format gradescope");
    assert_eq!(result["tests"][1]["visibility"], "after_published");
    assert_eq!(result["leaderboard"], json!([{ "name": "Points", "value": 5.0 }]));
    scene
        .run("autograde class/good class/weak --rubric r.toml --format gradescope")
        .refused(&["one submission"]);
}

#[test]
fn prairielearn_gets_a_share_and_takes_no_attempt_for_what_does_not_build() {
    let scene = class();
    let result =
        |team| scene.json(&format!("autograde class/{team} --rubric r.toml --format prairielearn"));
    let weak = result("weak");
    assert_eq!((&weak["gradable"], &weak["score"]), (&json!(true), &json!(5.0 / 14.0)));
    assert_eq!(keys(&weak["tests"][0]), ["max_points", "message", "name", "output", "points"]);
    let unbuildable = result("unbuildable");
    assert_eq!((&unbuildable["gradable"], &unbuildable["score"]), (&json!(false), &json!(0.0)));
}

#[test]
fn neither_service_takes_a_budget_that_ran_out_for_a_zero() {
    let scene = class();
    scene.rogue("slow/player", &["1=sleep 99000"]);
    let result = |format| {
        scene.json(&format!("autograde slow --rubric r.toml --time-budget 2s --format {format}"))
    };
    let gradescope = result("gradescope");
    assert_has(gradescope["output"].as_str().unwrap(), &["NOT GRADED: 14 of the 14"]);
    assert!(gradescope["tests"][0].get("score").is_none());
    assert_eq!(result("prairielearn")["gradable"], false);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn the_zip_holds_the_staffs_files_and_refuses_those_that_it_cannot() {
    let scene = class();
    scene.rogue("course/bots/boss/player", &[]);
    scene.write("course/given/Notes", "");
    scene.write("course/solution.cpp", "");
    let rubric = format!("overlay = \"given\"\n{}", RUBRIC.replace("SimplePlayer", "bots/boss"));
    scene.write("course/r.toml", &rubric);
    scene.run("gradescope --rubric course/r.toml --out a.zip").succeeded();
    let zip = zip::ZipArchive::new(std::fs::File::open(scene.path("a.zip")).unwrap()).unwrap();
    let names: Vec<_> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let staff = ["staff/.rubric.toml", "staff/bots/boss/player", "staff/given/Notes"];
    assert_eq!(names, [["setup.sh", "run_autograder", "testgame"], staff].concat());

    scene.write("course/r.toml", rubric.replace("bots/boss", "../class/good"));
    scene
        .run("gradescope --rubric course/r.toml")
        .refused(&["r.toml line 10", "outside the rubric's folder"]);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn no_zip_is_written_of_a_rubric_that_could_grade_nobody_or_over_another_file() {
    let scene = class();
    for (rubric, saying) in [
        (format!("overlay = \"nowhere\"\n{RUBRIC}"), "r.toml line 1: there is no \"nowhere\""),
        (format!("openings = \"none.txt\"\n{RUBRIC}"), "r.toml line 1: there is no \"none.txt\""),
        (format!("opening = \"a1\"\n{RUBRIC}"), "a1"),
        (RUBRIC.replace("SimplePlayer", "class/unbuildable"), "cannot play: the build failed"),
        (RUBRIC.replace("SimplePlayer", "SimplePlayr") + "optional = true", "did you mean"),
    ] {
        scene.write("r.toml", rubric);
        scene.run("gradescope --rubric r.toml").refused(&[saying]);
        assert!(!scene.path("autograder.zip").exists());
    }
    scene.write("r.toml", RUBRIC);
    scene.run("gradescope --rubric r.toml --out r.toml").refused(&["is no zip"]);
    assert_eq!(scene.read("r.toml"), RUBRIC);
}

#[test]
fn a_student_is_told_which_of_several_projects_was_graded() {
    let scene = class();
    scene.shell("mkdir two; cp -r class/crasher two/a_old; cp -r class/good two/final");
    let result = scene.json("autograde two --rubric r.toml --format gradescope");
    assert_has(
        result["output"].as_str().unwrap(),
        &["\"a_old\", \"final\"", "the first was taken"],
    );
}
