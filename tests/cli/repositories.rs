//! Which commit of a repository plays, and what comes with it.

use serde_json::Value;

use crate::common::{Scene, row};

/// `on DAY ARGUMENTS` runs git at noon on that day of March, and `save DAY` commits a file of that name.
pub const HELPERS: &str = "set -e
    export GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.edu GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.edu
    on() { day=$1; shift; GIT_COMMITTER_DATE=2026-03-${day}T12:00:00Z git -c protocol.file.allow=always \"$@\" >&2; }
    save() { touch day$1; git add .; on $1 commit -m $1; }
    begin() { mkdir -p $1; cd $1; git init -q -b main; save 01; }";
pub const DEADLINE: &str = "--deadline 2026-03-09T12:00:00Z";

fn team(history: &str) -> Scene {
    let scene = Scene::new();
    scene.rogue("team/player", &[]);
    scene.shell(&format!("{HELPERS}\n{history}"));
    scene
}

fn hand_in(scene: &Scene) -> Value {
    let stored: Value = serde_json::from_str(&scene.read("r/tournament.json")).unwrap();
    stored["entrants"][0]["hand_in"].clone()
}

#[test]
#[ignore = "needs git"]
fn a_late_merge_is_undone_to_the_side_that_was_handed_in() {
    for (first, second, message, day) in [
        ("02", "08", "Merge branch 'main' of example.edu:team", "08"),
        ("08", "05", "Merge remote-tracking branch 'origin/main'", "05"),
        ("05", "08", "Merge branch 'experiment'", "05"),
        ("05", "08", "Merge pull request #1 from team/experiment", "05"),
        ("02", "08", "merged", "08"),
    ] {
        let scene = team(&format!(
            "begin team; git checkout -qb other; save {second}; git checkout -q main; save {first}
            on 11 merge other -m \"{message}\"; save 12"
        ));
        scene
            .run(&format!("tournament team SimplePlayer {DEADLINE} --plan-only --out r"))
            .ended_with(0, &["leaves out 3 commits"]);
        let date = hand_in(&scene)["date"].as_str().unwrap().to_owned();
        assert!(date.starts_with(&format!("2026-03-{day}")), "{message}: {date}");
    }
}

#[test]
#[ignore = "needs git"]
fn the_deadline_and_its_grace_hold_for_a_rerun() {
    let scene = team("begin team; save 10; save 12");
    scene
        .run(&format!("tournament team SimplePlayer {DEADLINE} --grace 24h --out r"))
        .ended_with(0, &["24 h late"]);
    let first = hand_in(&scene);
    assert_eq!(first["hours_late"], 24.0);
    scene.run("tournament --rerun team --out r").succeeded();
    assert_eq!(hand_in(&scene), first);
}

#[test]
#[ignore = "needs git"]
fn submodules_come_too_unless_they_are_a_rival() {
    let scene = team(
        "(begin inner); (begin library; on 02 submodule add ../inner deep; save 02); (begin rival)
        begin team; on 02 submodule add ../library lib; on 02 submodule add ../rival spy; save 02
        git clone -q --bare . ../team.git",
    );
    scene.write("roster.csv", "name,url\nteam,team.git\nrival,rival\n");
    scene
        .run("tournament roster.csv --share library --share inner --plan-only --out r")
        .ended_with(0, &["\"spy\" lies among"]);
    let found = scene.shell("cd r/entrants/team-*/; find . -name day01 -o -name .git | sort");
    assert_eq!(found, "./day01\n./lib/day01\n./lib/deep/day01\n");

    // A clone holds its submodules, wherever they came from.
    scene.shell("rm -rf library r");
    scene.run(&format!("tournament team SimplePlayer {DEADLINE} --plan-only --out r")).succeeded();
    scene.shell("test -f r/entrants/team-*/lib/day02");
}

#[test]
#[ignore = "needs git"]
fn a_remote_whose_head_names_no_branch_still_plays() {
    let scene =
        team("git init -q --bare -b master team.git; begin team; git push -q ../team.git main");
    scene.write("roster.csv", "name,url\nteam,team.git\n");
    scene.run("tournament roster.csv SimplePlayer --out r").ended_with(0, &["so \"main\" plays"]);
    assert_eq!(row(&scene.standings("r"), "team")["forfeits"], 0);
}

#[test]
#[ignore = "needs git"]
fn a_large_file_is_fetched_or_named() {
    let hash = "ab".repeat(32);
    let scene = team(&format!(
        "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:{hash}\\nsize 5\\n' > team/book
        begin team; mkdir -p .git/lfs/objects/ab/ab; printf moves > .git/lfs/objects/ab/ab/{hash}"
    ));
    scene.run(&format!("tournament team SimplePlayer {DEADLINE} --plan-only --out r")).succeeded();
    assert_eq!(scene.shell("cat r/entrants/team-*/book"), "moves");
    scene
        .run("tournament team SimplePlayer --plan-only --out s")
        .ended_with(0, &["only a pointer for \"book\""]);
}
