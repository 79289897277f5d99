//! What only folders of format 2 hold: ladders, rubrics, a course's own game and undone reruns.
//! `folders.rs` checks the standings and games of these folders too.

use serde_json::Value;

use crate::common::{Scene, assert_has};
use crate::fixtures::{FORMAT_2, assert_keeps, assert_keeps_grades, documents, read};
use crate::folders::{assert_goes_on, assert_same_games, journals};

const AUTOGRADE: &str = "autograde roster.csv --rubric rubric.toml";
const AUTOGRADE_DICE: &str = "autograde dice/teams --game dice/game --rubric dice/rubric.toml";
const LADDER: &str = "ladder ladder.csv --overlay overlay --aliases";
const LADDER_DICE: &str = "ladder dice/teams --game dice/game SimplePlayer";

fn expected_document(name: &str, ending: &str) -> Value {
    FORMAT_2.expected(name, ending).remove(0)
}

/// The name and text of each file of the built copies and their commands' results. A record of the
/// host is none of those, and is added when a folder goes on.
fn builds(scene: &Scene, name: &str) -> Vec<(String, String)> {
    let files = scene.shell(&format!("find {name}/entrants -type f ! -name '*.host.json' | sort"));
    files.lines().map(|file| (file.to_owned(), scene.read(file))).collect()
}

/// Checks that a command goes on with `NAME-half`, and neither builds nor tests a team again.
/// The rubric's command prints the host's name, so running it again would change its result.
#[track_caller]
fn assert_goes_on_with_its_builds(scene: &Scene, command: &str, half: &str) {
    let before = builds(scene, half);
    assert_goes_on(FORMAT_2, scene, command, half);
    let after = builds(scene, half);
    for old in &before {
        assert!(after.contains(old), "{} changed", old.0);
    }
}

/// Checks the history and the earlier rounds of the scene's `folder` against the fixture `name`.
#[track_caller]
fn assert_same_rounds(scene: &Scene, folder: &str, name: &str) {
    let history = expected_document(name, "history.json");
    let now = scene.json(&format!("standings {folder} --history --format json"));
    assert_keeps(&now, &history, &format!("the history of {folder}"));
    let rounds = history["rounds"].as_array().unwrap().len();
    assert!(rounds >= 2, "{name}");
    let name = name.trim_end_matches("-half");
    for round in 1..rounds {
        let what = format!("{folder} --round {round}");
        let standings = expected_document(name, &format!("round-{round}.standings.json"));
        assert_keeps(&scene.json(&format!("standings {what} --format json")), &standings, &what);
        let games = FORMAT_2.expected(name, &format!("round-{round}.games.jsonl"));
        assert_same_games(&scene.games(&what), &games, &what);
    }
}

#[test]
fn every_folder_has_format_2_and_a_twin() {
    let names = FORMAT_2.folders();
    for name in &names {
        let stored = read(&FORMAT_2.path(&format!("folders/{name}/tournament.json")));
        assert_eq!(documents(&stored)[0]["format"], 2, "{name}");
        let twin = name.strip_suffix("-half").map_or(format!("{name}-half"), String::from);
        assert!(names.contains(&twin), "no {twin}");
    }
}

#[test]
fn a_ladder_gives_the_releases_history_and_earlier_rounds() {
    for name in ["ladder", "ladder-half", "dice-ladder", "dice-ladder-half"] {
        assert_same_rounds(&FORMAT_2.scene_with(&[name]), name, name);
    }
}

#[test]
fn folders_with_students_give_the_releases_grades() {
    for (finished, flags) in [
        ("autograder", ""),
        ("dice-autograder", ""),
        ("ladder", "--ta alpha"),
        ("game-rerun", "--ta alpha"),
        ("team-rerun-undone", "--ta alpha"),
    ] {
        for name in [finished.to_owned(), format!("{finished}-half")] {
            let scene = FORMAT_2.scene_with(&[&name]);
            let grades = scene.json(&format!("grade {name} --format json {flags}"));
            let what = format!("the grades of {name}");
            assert_keeps_grades(&grades, expected_document(&name, "grades.json"), &what);
        }
    }
}

#[test]
fn a_bundle_has_all_that_the_releases_had() {
    for name in ["ladder", "autograder", "autograder-half", "dice-autograder", "team-rerun-undone"]
    {
        let scene = FORMAT_2.scene_with(&[name]);
        scene.run(&format!("bundle {name} --out back")).succeeded();
        let files = FORMAT_2.expected(name, "bundle.jsonl");
        assert!(!files.is_empty(), "{name}");
        for then in files {
            let file = then["file"].as_str().unwrap();
            let now = scene.read(&format!("back/{file}"));
            if let Some(games) = then["games"].as_array() {
                let mut games = games.clone();
                if name == "ladder" {
                    // The release's order was that of the names behind the aliases.
                    games.sort_by_key(|game| game["id"].to_string());
                }
                assert_same_games(&documents(&now), &games, &format!("{file} of {name}"));
            }
            // A later release may add lines. This one gave a number for a grade that was still open.
            let text = then["text"].as_str().unwrap_or_default();
            let is_open = |line: &&str| line.starts_with("Grade: ") && text.contains("NOT GRADED");
            assert_has(&now, &Vec::from_iter(text.lines().filter(|line| !is_open(line))));
        }
    }
}

#[test]
fn show_gives_the_reruns_rulings_and_logs_of_a_game() {
    for (name, saying) in [
        ("game-rerun", ["the power failed", "beta plays White"]),
        ("game-rerun-undone", ["counts again", "beta plays White"]),
    ] {
        let id = &expected_document(name, "replaced.jsonl")["id"];
        let shown = FORMAT_2.scene_with(&[name]).run(&format!("show {name} {id}")).succeeded();
        assert_has(&shown, &saying);
    }
}

#[test]
fn the_command_that_began_a_tournament_goes_on_with_it() {
    let pair = "teams/alpha teams/beta --overlay overlay";
    let nim = "--game nim --rule stones=12 --rule resets=1 --games-per-pair 1 owl=SimplePlayer \
               bee=SimplePlayer yak=SimplePlayer ant=SimplePlayer";
    let six = format!("{nim} hen=SimplePlayer fox=SimplePlayer");
    let nine = format!("{six} cat=SimplePlayer ram=SimplePlayer eel=SimplePlayer");
    for (half, arguments) in [
        ("round-robin-1-half", nim.into()),
        ("swiss-1-half", format!("{six} --schedule swiss --rounds 3")),
        ("groups-1-half", format!("{nine} --schedule groups --groups 3")),
    ] {
        let command = format!("tournament {arguments}");
        assert_goes_on(FORMAT_2, &FORMAT_2.scene_with(&[half]), &command, half);
    }
    for (half, arguments) in [
        (
            "dice-tournament-half",
            "dice/teams --game dice/game SimplePlayer --games-per-pair 4 --seed 31",
        ),
        ("increment-half", &format!("{pair} --clock 60s --increment 2s")),
        ("game-rerun-half", pair),
        ("game-rerun-undone-half", pair),
        ("team-rerun-undone-half", "roster.csv --overlay overlay"),
    ] {
        let command = format!("tournament {arguments}");
        assert_goes_on_with_its_builds(&FORMAT_2.scene_with(&[half]), &command, half);
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn the_command_that_began_a_ladder_goes_on_with_its_round() {
    for (name, command) in [("ladder", LADDER), ("dice-ladder", LADDER_DICE)] {
        let half = format!("{name}-half");
        let scene = FORMAT_2.scene_with(&[&half]);
        assert_goes_on_with_its_builds(&scene, command, &half);
        assert_same_rounds(&scene, &half, name);
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_ladder_goes_on_with_the_sources_that_it_remembers() {
    for name in ["ladder", "dice-ladder"] {
        let half = format!("{name}-half");
        let (scene, file) = (FORMAT_2.scene_with(&[&half]), format!("{half}/tournament.json"));
        // Each round reads the teams where they were, so the scene takes the course's place.
        let here = scene.path("").canonicalize().unwrap();
        scene.write(&file, scene.read(&file).replace("/srv/course", here.to_str().unwrap()));
        assert_goes_on_with_its_builds(&scene, "ladder", &half);
        assert_same_rounds(&scene, &half, name);
    }
}

#[test]
fn a_finished_ladder_takes_no_team_for_changed() {
    for (name, command) in [("ladder", LADDER), ("dice-ladder", LADDER_DICE)] {
        let scene = FORMAT_2.scene_with(&[name]);
        let before = (journals(&scene, name), builds(&scene, name));
        scene.run(&format!("{command} --out {name}")).succeeded();
        assert!((journals(&scene, name), builds(&scene, name)) == before, "{name} changed");
    }
}

#[test]
fn an_autograder_goes_on_to_the_releases_grades_with_its_stored_results() {
    for (name, command) in [
        ("autograder", AUTOGRADE),
        ("autograder", "autograde --rubric rubric.toml"),
        ("autograder", "tournament"),
        ("dice-autograder", AUTOGRADE_DICE),
        ("dice-autograder", "autograde --rubric dice/rubric.toml"),
        ("dice-autograder", "tournament"),
    ] {
        let half = format!("{name}-half");
        let scene = FORMAT_2.scene_with(&[&half]);
        assert_goes_on_with_its_builds(&scene, command, &half);
        let grades = scene.json(&format!("grade {half} --format json"));
        assert_keeps(&grades, &expected_document(name, "grades.json"), command);
    }
}

#[test]
fn a_finished_autograder_gives_its_grades_without_playing_or_testing_again() {
    for (name, command) in [("autograder", AUTOGRADE), ("dice-autograder", AUTOGRADE_DICE)] {
        let scene = FORMAT_2.scene_with(&[name]);
        let before = (journals(&scene, name), builds(&scene, name));
        let grades = scene.json(&format!("{command} --out {name} --format json"));
        assert_keeps(&grades, &expected_document(name, "grades.json"), command);
        assert!((journals(&scene, name), builds(&scene, name)) == before, "{name} changed");
    }
}

#[test]
fn a_games_rerun_by_the_release_can_be_undone() {
    let scene = FORMAT_2.scene_with(&["game-rerun"]);
    let first_play = expected_document("game-rerun", "replaced.jsonl");
    let id = &first_play["id"];
    scene.run(&format!("tournament --out game-rerun --undo-rerun {id}")).succeeded();
    let game = scene.games("game-rerun").into_iter().find(|game| game["id"] == *id).unwrap();
    assert_eq!(game["finished_at_ms"], first_play["finished_at_ms"]);
    assert_eq!(game["ruling"]["reason"], "left behind by the rerun");
}

#[test]
fn a_mark_in_a_releases_folder_keeps_its_games_and_raises_its_format() {
    let scene = FORMAT_2.scene_with(&["autograder"]);
    let before = scene.games("autograder");
    let line = "mark autograder 1003 --objective SimplePlayer --points 4 --comment agreed";
    assert_has(&scene.run(line).succeeded(), &["hasty: 4 of 10"]);
    assert_eq!(scene.games("autograder"), before);
    assert_eq!(documents(&scene.read("autograder/tournament.json"))[0]["format"], 3);
}
