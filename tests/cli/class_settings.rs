//! What the staff say once for a class, and what later commands keep of it.

use crate::common::{Scene, assert_has, row};

/// A team that plays only if it is built with `sh make.txt`, which it does not have.
fn bare_team(scene: &Scene, folder: &str) {
    scene.rogue(&format!("{folder}/source.txt"), &[]);
    scene.shell(&format!("sed -i 1d {folder}/source.txt; echo '# {folder}' >> {folder}/source.txt; chmod -x {folder}/source.txt"));
}

const RECIPE: &str = "(echo '#!/bin/sh'; cat source.txt) > made; chmod +x made";

#[test]
fn the_settings_hold_for_late_entrants_and_reruns() {
    let scene = Scene::new();
    ["class/a", "class/b/wrapped", "late", "fixed"].iter().for_each(|team| bare_team(&scene, team));
    scene.write("class/a/make.txt", "exit 1");
    scene.write("roster.csv", "name,path\na,class/a\nb,class/b\n");
    scene.write("staff/make.txt", RECIPE);
    let first = "tournament roster.csv --build 'sh make.txt' --run ./made --overlay staff --out r";
    scene.run(first).ended_with(0, &["Program", "./made"]);
    let again = scene.run(first);
    assert!(again.code == Some(0) && !again.stderr.contains("--overlay"), "{}", again.stderr);
    scene.shell("rm -r staff");
    scene.run("tournament late=late --out r").succeeded();
    scene.run("tournament --rerun a=fixed --out r").succeeded();
    let standings = scene.standings("r");
    for team in ["a", "b", "late"] {
        assert_eq!(row(&standings, team)["forfeits"], 0, "{team}");
    }
    scene.run("tournament --build true --out r").ended_with(0, &["--build will hold only"]);
}

#[test]
fn a_row_wins_over_the_class_and_moves_with_its_team() {
    let scene = Scene::new();
    ["a", "fixed"].iter().for_each(|team| bare_team(&scene, team));
    scene.write("roster.csv", format!("name,path,build\na,a,\"sh -c \"\"{RECIPE}\"\"\"\n"));
    scene.run("tournament roster.csv SimplePlayer --build false --out r").succeeded();
    for rerun in ["", "--rerun a=fixed", "--rerun a"] {
        scene.run(&format!("tournament --out r {rerun}")).succeeded();
        assert_eq!(row(&scene.standings("r"), "a")["forfeits"], 0, "{rerun}");
    }
}

#[test]
fn an_overlay_is_not_written_through_a_link() {
    let scene = Scene::new();
    scene.rogue("team/player", &[]);
    scene.write("outside/rules.txt", "theirs");
    scene.write("staff/data/rules.txt", "ours");
    scene.shell("ln -s $PWD/outside team/data");
    scene.run("tournament team SimplePlayer --overlay staff --out r").succeeded();
    assert_eq!(scene.read("outside/rules.txt"), "theirs");
    assert_eq!(scene.shell("cat r/entrants/team-*/data/rules.txt"), "ours");
}

#[test]
fn a_bad_setting_is_refused_before_any_team_is_blamed() {
    let scene = Scene::new();
    scene.rogue("team/player", &[]);
    scene.run("check team --overlay team/player").refused(&["not a folder"]);
    scene.run("check team --build 'make \"x'").refused(&["quotation mark"]);
}

#[test]
fn a_team_that_has_left_the_roster_and_identical_files_are_pointed_out() {
    let scene = Scene::new();
    scene.rogue("a/player", &[]);
    scene.rogue("b/inside/player", &[]);
    scene.rogue("c/player", &["1=sleep 1"]);
    scene.write("roster.csv", "name,path\na,a\nb,b\nc,c\n");
    let line = "tournament roster.csv --out r";
    assert_has(&scene.run(line).stderr, &["identical files: \"a\", \"b\"\n"]);
    scene.write("roster.csv", "name,path\na,a\nb,b\n");
    scene.run(line).ended_with(0, &["no longer listed, but still playing: \"c\""]);
    scene.run("withdraw r c --reason left").succeeded();
    assert!(!scene.run(line).stderr.contains("no longer listed"));
}
