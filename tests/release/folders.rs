//! The releases' results folders open whole, and go on with the same games.

use serde_json::Value;

use crate::common::{Scene, assert_has};
use crate::fixtures::{
    FORMAT_1, FORMAT_2, FORMATS, Format, assert_keeps, assert_keeps_grades, copy_in, documents,
    in_project, keeps, read, scene_with,
};

fn every_folder() -> impl Iterator<Item = (Format, String)> {
    FORMATS
        .into_iter()
        .flat_map(|format| format.folders().into_iter().map(move |name| (format, name)))
}

#[track_caller]
pub fn assert_same_games(now: &[Value], then: &[Value], name: &str) {
    let ids = |games: &[Value]| games.iter().map(|game| game["id"].clone()).collect::<Vec<_>>();
    assert_eq!(ids(now), ids(then), "the games of {name}");
    for (now, then) in now.iter().zip(then) {
        assert_keeps(now, then, &format!("a game of {name}"));
    }
}

/// Each journal's name and text.
pub fn journals(scene: &Scene, name: &str) -> Vec<(String, String)> {
    let files = scene.shell(&format!("ls {name}/journal/*"));
    files.lines().map(|file| (file.to_owned(), scene.read(file))).collect()
}

/// Checks that a copy of `NAME-half` has become what the release made of it.
#[track_caller]
fn assert_finished_as_the_release_did(format: Format, scene: &Scene, half: &str) {
    let name = half.strip_suffix("-half").unwrap();
    let mut games = format.expected(name, "games.jsonl");
    let mut standings = format.stored_standings(name);
    let stored = format.expected(half, "games.jsonl");
    // A new game ends at another time, its forfeit may be worded anew, and this machine may
    // enforce less.
    for game in games.iter_mut().filter(|game| !stored.contains(game)) {
        game.as_object_mut().unwrap().remove("finished_at_ms");
        game["result"].as_object_mut().unwrap().remove("detail");
    }
    standings.as_object_mut().unwrap().remove("not_enforced");
    assert_same_games(&scene.games(half), &games, half);
    assert_keeps(&scene.standings(half), &standings, &format!("the standings of {half}"));
}

/// Checks that a command finishes the scene's copy of `NAME-half` as the release did, and edits
/// none of its journals.
#[track_caller]
pub fn assert_goes_on(format: Format, scene: &Scene, command: &str, half: &str) {
    assert_eq!(format.stored_standings(half)["complete"], false, "{half}");
    let before = journals(scene, half);
    scene.run(&format!("{command} --out {half} {}", format.flags())).succeeded();
    assert_finished_as_the_release_did(format, scene, half);
    let after = journals(scene, half);
    assert!(before.iter().all(|old| after.contains(old)), "a journal of {half} was edited");
}

#[test]
fn a_folder_of_format_1_opens_whole_and_goes_on() {
    let scene = Scene::new();
    copy_in(&scene, &in_project("results/example"), "r");
    let stored = scene.standings("r");
    assert_eq!(stored["format"], 1);
    assert!(keeps(&scene.json("standings r --format json"), &stored));
    let shown: String = scene
        .games("r")
        .iter()
        .map(|game| scene.run(&format!("show r {}", game["id"])).succeeded())
        .collect();
    assert_eq!(shown.matches("\nBlack is ").count(), 12);
    assert_has(&shown, &["Traceback", "Set by a ruling", "Before a rerun"]);
    scene.run("tournament --out r").ended_with(0, &["all are played"]);
    assert!(keeps(&scene.standings("r"), &stored));
}

#[test]
fn every_folder_gives_the_releases_standings() {
    for (format, name) in every_folder() {
        let scene = format.scene_with(&[&name]);
        // So that they have to come from the journals.
        scene.shell(&format!("rm {name}/standings.json"));
        let standings = scene.json(&format!("standings {name} --format json"));
        let what = format!("the standings of {name}");
        assert_keeps(&standings, &format.stored_standings(&name), &what);
    }
}

#[test]
fn every_folder_exports_the_releases_games() {
    for (format, name) in every_folder() {
        let scene = format.scene_with(&[&name]);
        assert_same_games(&scene.games(&name), &format.expected(&name, "games.jsonl"), &name);
        let has_replaced = format.path(&format!("expected/{name}.replaced.jsonl")).exists();
        let replaced =
            if has_replaced { format.expected(&name, "replaced.jsonl") } else { Vec::new() };
        assert_same_games(&scene.games(&format!("{name} --replaced")), &replaced, &name);
    }
}

#[test]
fn an_exported_game_has_all_that_its_journal_holds() {
    for (format, name) in [
        (FORMAT_1, "class"),
        (FORMAT_2, "increment"),
        (FORMAT_2, "dice-tournament"),
        (FORMAT_2, "autograder"),
    ] {
        let scene = format.scene_with(&[name]);
        let games = scene.games(name);
        let lines: Vec<_> =
            journals(&scene, name).iter().flat_map(|(_, text)| documents(text)).collect();
        assert_eq!(games.len(), lines.len());
        for stored in lines.iter().map(|line| &line["entry"]["game"]["record"]) {
            let game = games.iter().find(|game| game["id"] == stored["id"]).unwrap();
            assert_keeps(game, stored, &format!("a record of {name}"));
        }
    }
}

#[test]
fn every_game_of_every_folder_is_listed_and_shown() {
    for (format, name) in every_folder() {
        let scene = format.scene_with(&[&name]);
        let list = scene.run(&format!("show {name}")).succeeded();
        for game in format.expected(&name, "games.jsonl") {
            let id = game["id"].as_str().unwrap();
            assert_has(&list, &[id]);
            let shown = scene.run(&format!("show {name} {id}")).succeeded();
            assert_has(&shown, &[0, 1].map(|seat| game["players"][seat]["name"].as_str().unwrap()));
            assert!(!shown.contains("cannot be read"), "{shown}");
        }
    }
}

#[test]
fn folders_with_students_give_the_releases_grades() {
    for name in ["class", "class-half", "rerun", "rerun-half"] {
        let grades = scene_with(&[name]).json(&format!("grade {name} --format json --ta alpha"));
        let mut released = FORMAT_1.expected(name, "grades.json").remove(0);
        // The release called this team's crashes losses. Its rerun mended them.
        let teams = released["grades"].as_array_mut().unwrap().iter_mut();
        let hasty = teams.filter(|grade| grade["name"] == "hasty" && name.starts_with("class"));
        for objective in hasty.flat_map(|grade| grade["objectives"].as_array_mut().unwrap()) {
            let why = objective["why"].as_str().unwrap();
            if let Some(rest) = why.strip_prefix("lost to it in ") {
                objective["why"] =
                    format!("forfeited {}", rest.replacen(',', " (crashed),", 1)).into();
            }
        }
        assert_keeps_grades(&grades, released, &format!("the grades of {name}"));
    }
}

#[test]
fn an_unfinished_folder_goes_on_with_the_releases_games() {
    for (format, half) in every_folder().filter(|(_, name)| name.ends_with("-half")) {
        let scene = Scene::new();
        copy_in(&scene, &format.path("folders").join(&half), &half);
        assert_goes_on(format, &scene, "tournament", &half);
    }
}

#[test]
fn the_command_that_began_a_folder_goes_on_with_it() {
    let nim = "--game nim --rule stones=12 --rule resets=1 owl=SimplePlayer bee=SimplePlayer \
               yak=SimplePlayer ant=SimplePlayer hen=SimplePlayer";
    let othello = "SimplePlayer ConstantTimePlayer BetterPlayer";
    for (half, arguments) in [
        ("round-robin-1-half", format!("{nim} --games-per-pair 1")),
        ("swiss-3-half", format!("{nim} --games-per-pair 3 --schedule swiss --rounds 3")),
        ("openings-half", format!("{othello} --openings openings.txt")),
        ("class-half", "roster.csv ConstantTimePlayer BetterPlayer".into()),
    ] {
        assert_goes_on(FORMAT_1, &scene_with(&[half]), &format!("tournament {arguments}"), half);
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn workers_go_on_with_the_releases_games() {
    for (format, half) in [
        (FORMAT_1, "round-robin-1-half"),
        (FORMAT_1, "gauntlet-3-half"),
        (FORMAT_1, "class-half"),
        (FORMAT_2, "dice-tournament-half"),
        (FORMAT_2, "game-rerun-half"),
        (FORMAT_2, "ladder-half"),
    ] {
        let scene = format.scene_with(&[half]);
        scene.run(&format!("tournament --out {half} --plan-only {}", format.flags())).succeeded();
        for shard in ["0/2", "1/2"] {
            scene.run(&format!("work {half} --shard {shard}")).succeeded();
        }
        assert_finished_as_the_release_did(format, &scene, half);
    }
}

#[test]
fn a_finished_folder_has_nothing_left_to_play() {
    for (format, name) in every_folder().filter(|(_, name)| !name.ends_with("-half")) {
        let scene = format.scene_with(&[&name]);
        let before = journals(&scene, &name);
        scene.run(&format!("tournament --out {name}")).succeeded();
        assert!(journals(&scene, &name) == before, "the journals of {name} changed");
        let what = format!("the standings of {name}");
        assert_keeps(&scene.standings(&name), &format.stored_standings(&name), &what);
    }
}

#[test]
fn no_fixture_names_the_machine_that_made_it() {
    let tops = FORMATS.map(|format| ["folders", "expected", "course"].map(|top| format.path(top)));
    let entries = tops.into_iter().flatten().flat_map(walkdir::WalkDir::new);
    let files = entries.map(|entry| entry.unwrap().into_path());
    for file in files.filter(|file| file.is_file()) {
        let text = read(&file);
        for top in ["tmp", "work", "root", "home", "Users"] {
            assert!(!text.contains(&format!("/{top}")), "/{top} in {}", file.display());
        }
        let hosts = text.matches(r#""host":"#).count();
        assert_eq!(text.matches(r#""host":"classroom""#).count(), hosts, "{}", file.display());
    }
}
