//! One submission's build neither stops the class nor reaches another's files.

use crate::common::{Scene, assert_has, row};

#[test]
fn a_link_does_not_bring_in_a_rival() {
    let scene = Scene::new();
    scene.rogue("source/player", &["1=sh echo secret"]);
    scene.shell("mkdir -p class/b class/c; tar czf class/a.tgz -C source player; ln -s $PWD/class/a.tgz class/b/x.tgz");
    scene.rogue("class/d/player", &[]);
    scene.shell("ln -s $PWD/class/d/player class/c/player");
    scene.run("tournament class --plan-only --out r").ended_with(0, &["x.tgz\" is not followed"]);
    assert_eq!(scene.shell("find r/entrants/b-* r/entrants/c-* -name player"), "");
}

#[test]
fn a_build_that_locks_its_own_files_stops_nobody() {
    let scene = Scene::new();
    scene.rogue("class/a/player", &[]);
    scene.rogue("class/b/player", &[]);
    scene.write("class/b/testgame.toml", "build = \"sh -c 'mkdir d; touch f; chmod 000 d f .'\"");
    scene.run("tournament class --out r").succeeded();
    assert_eq!(row(&scene.standings("r"), "b")["forfeits"], 0);
    assert_eq!(scene.shell("find r/entrants ! -perm -400"), "");
}

#[test]
fn scripts_saved_on_windows_play() {
    let scene = Scene::new();
    scene.rogue("team/brain.txt", &[]);
    scene.write("team/prepare.sh", "true\r\n");
    scene.write(
        "team/run.sh",
        "#!/bin/sh\r\n. ./prepare.sh || exit\r\nexec sh brain.txt \"$@\"\r\n",
    );
    scene.run("tournament team SimplePlayer --out r").succeeded();
    assert_eq!(row(&scene.standings("r"), "team")["forfeits"], 0);
}

#[test]
fn a_failed_build_leads_with_its_cause() {
    let scene = Scene::new();
    let build = "echo 'a.c:1: error: no such type'; for n in $(seq 99); do echo 'b.c: warning: unused'; done; exit 1";
    scene.write("team/make.txt", build);
    scene.write("team/testgame.toml", "build = 'sh make.txt'");
    let ran = scene.run("check team");
    assert_has(ran.stdout.lines().nth(1).unwrap(), &["problem", "a.c:1: error: no such type"]);
    assert_has(ran.stdout.lines().nth(2).unwrap(), &["| a.c:1: error"]);
}
