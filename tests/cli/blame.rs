//! A host that cannot build or start a sound bot never costs its team a game, and can be mended.

use std::fs;

use crate::common::{Scene, assert_has, rogue, row, wait_until};

/// A scene with `team`, whose bot is built by copying.
fn with_team() -> Scene {
    let scene = Scene::new();
    scene.rogue("team/source.txt", &[]);
    scene.write("team/testgame.toml", "build = 'cp source.txt player'\nrun = './player'");
    scene
}

/// Runs a shell line that must stop for the host's sake, with these words.
#[track_caller]
fn assert_stops(scene: &Scene, line: &str, saying: &[&str]) {
    let said = scene.shell(&format!("({line}) 2>&1 || echo exit $?"));
    assert_has(&said, saying);
    assert!(said.ends_with("exit 1\n"), "{said}");
}

#[track_caller]
fn assert_goes_on(scene: &Scene, arguments: &str) {
    scene.run(&format!("tournament {arguments} --out r")).succeeded();
    assert_eq!(scene.standings("r")["complete"], true);
    assert!(scene.games("r").iter().all(|game| game["result"]["kind"] == "finished"));
}

#[test]
fn a_worker_without_the_interpreter_stops_before_any_game() {
    for (run, missing) in [
        ("sh bot", "the program \"sh\""),
        ("./bot", "the program \"sh\""),
        ("own-shell bot", "own-shell"),
    ] {
        let scene = Scene::new();
        scene.write(
            "team/bot",
            format!("#!/usr/bin/env sh\nexec {} $1", rogue::executable().display()),
        );
        scene.write("team/testgame.toml", format!("run = '{run}'"));
        scene.shell("mkdir tools; cp /bin/sh tools/own-shell");
        let mended = "PATH=$PWD/tools:$PATH $TESTGAME";
        scene.shell(&format!("{mended} tournament team SimplePlayer --plan-only --out r"));
        assert_stops(&scene, "PATH=/nowhere $TESTGAME work r", &[missing]);
        assert!(scene.games("r").is_empty());
        scene.shell(&format!("{mended} work r"));
        assert_eq!(row(&scene.standings("r"), "team")["forfeits"], 0);
    }
}

#[test]
fn a_bot_that_started_on_one_host_is_not_blamed_for_dying_on_another() {
    let scene = Scene::new();
    let library = scene.path("system/library").display().to_string();
    scene.write("system/library", "");
    scene.script("team/player", &format!(". {library}; exec {} $1", rogue::executable().display()));
    scene.run("tournament team SimplePlayer --share system --plan-only --out r").succeeded();
    fs::remove_file(&library).unwrap();
    for command in ["work r", "tournament --out r"] {
        scene
            .run(command)
            .ended_with(1, &["\"team\" has started before", "library", "--rerun team"]);
    }
    scene.write("system/library", "");
    assert_goes_on(&scene, "");
}

#[test]
fn a_host_that_breaks_during_a_run_voids_the_games() {
    let scene = Scene::new();
    let library = scene.path("system/library").display().to_string();
    scene.rogue("team/inner.txt", &[&scene.wait_at_gate("2")]);
    scene.shell("mkdir system; touch system/library gate/hold");
    scene.script("team/player", &format!(". {library}; exec sh inner.txt $1"));
    scene.write("team/testgame.toml", "run = './player'");
    let run =
        scene.start("tournament team SimplePlayer --share system --share gate --jobs 1 --out r");
    wait_until("a game began", || {
        run.stderr().contains("at a time") && !scene.survivors().is_empty()
    });
    scene.shell("rm system/* gate/*");
    run.wait().ended_with(1, &["counts against nobody", "has started before"]);
    scene.write("system/library", "");
    assert_goes_on(&scene, "");
}

#[test]
fn a_bot_that_has_stopped_starting_by_its_own_fault_forfeits_once_it_is_rerun() {
    let scene = Scene::new();
    scene.write("system/licence", "");
    scene.script(
        "team/player",
        &format!(
            ". {}; exec {} $1",
            scene.path("system/licence").display(),
            rogue::executable().display()
        ),
    );
    scene.run("tournament team SimplePlayer --share system --plan-only --out r").succeeded();
    scene.run("tournament --rerun team --plan-only --out r").succeeded();
    scene.shell("rm system/licence");
    scene.run("tournament --out r").ended_with(1, &["has started before"]);
    scene.run("tournament --rerun team --out r").succeeded();
    assert_eq!(row(&scene.standings("r"), "team")["forfeits"], 2);
}

#[test]
fn a_copy_that_is_changed_deleted_or_stripped_of_its_modes_does_not_play() {
    for (damage, saying) in [
        ("echo exit 1 | tee r/entrants/team-*-0/player", "has changed or gone"),
        ("rm -r r/entrants/team-*-0", "has changed or gone"),
        ("chmod 644 r/entrants/team-*-0/player", "chmod +x"),
    ] {
        let scene = with_team();
        scene.run("tournament team SimplePlayer --plan-only --out r").succeeded();
        scene.shell(damage);
        scene.run("tournament --out r").ended_with(1, &[saying, "--rerun team"]);
        assert!(scene.games("r").is_empty());
        assert_goes_on(&scene, "--rerun team");
    }
}

#[test]
fn a_copy_that_changes_during_a_run_voids_its_games() {
    let scene = Scene::new();
    scene.rogue("team/player", &[&scene.wait_at_gate("2")]);
    scene.write("gate/hold", "");
    let run = scene.start("tournament team SimplePlayer --share gate --jobs 1 --out r");
    wait_until("a game began", || {
        run.stderr().contains("at a time") && !scene.survivors().is_empty()
    });
    scene.shell("cd r/entrants/team-*-0; rm player; printf '#!/bin/sh\\n' > player; chmod +x player; cd -; rm gate/hold");
    run.wait().ended_with(1, &["changed during the run"]);
    assert_goes_on(&scene, "--rerun team");
}

#[test]
fn a_path_that_a_build_wrote_down_costs_no_game_when_the_folder_moves() {
    for when in ["start", "5"] {
        let scene = Scene::new();
        scene
            .rogue("team/player", &[&format!("{when}=sh [ -e $(cat where) ] || kill -ABRT $PPID")]);
        scene.write(
            "team/testgame.toml",
            "build = \"sh -c 'echo $PWD/player > where'\"\nrun = './player'",
        );
        scene.run("tournament team SimplePlayer --plan-only --out old").succeeded();
        fs::rename(scene.path("old"), scene.path("r")).unwrap();
        scene.run("tournament --out r").ended_with(1, &["has been moved", "--rerun team"]);
        assert_goes_on(&scene, "--rerun team");
    }
}

#[test]
#[ignore = "needs Java"]
fn a_java_class_still_plays_when_the_folder_moves() {
    let scene = Scene::new();
    scene.shell(&format!("cp -r '{}/tests/bots/java' .", env!("CARGO_MANIFEST_DIR")));
    scene.run("tournament java:Relay SimplePlayer --plan-only --out old").succeeded();
    fs::rename(scene.path("old"), scene.path("r")).unwrap();
    assert_goes_on(&scene, "");
}

#[test]
fn a_team_cannot_stop_the_class_by_saying_that_the_host_lacks_something() {
    let scene = Scene::new();
    scene.script("team/lie", "echo 'sh: not found'; echo std::bad_alloc Killed; exit 1");
    scene.write("team/testgame.toml", "build = './lie'");
    scene.run("tournament team SimplePlayer --out r").succeeded();
    assert_eq!(row(&scene.standings("r"), "team")["forfeits"], 2);
}

#[test]
fn a_build_that_lacks_an_unusual_tool_is_tried_again_by_the_same_command() {
    let scene = with_team();
    scene.write("team/testgame.toml", "build = 'own-compiler source.txt player'\nrun = './player'");
    for _ in 0..2 {
        scene.run("tournament team SimplePlayer --out r").succeeded();
        let team = row(&scene.standings("r"), "team").clone();
        assert_eq!([&team["forfeits"], &team["reruns"]], [2, 0]);
    }
    scene.script("tools/own-compiler", "cp $1 $2");
    scene.shell("PATH=$PWD/tools:$PATH $TESTGAME tournament team SimplePlayer --out r");
    assert_goes_on(&scene, "team SimplePlayer");
}

#[test]
#[ignore = "needs git"]
fn a_git_server_that_is_down_is_not_the_teams_fault() {
    let scene = Scene::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    scene
        .run(&format!("tournament git://{closed}/team.git SimplePlayer --out r"))
        .ended_with(1, &["check the network"]);
}

#[test]
fn a_ulimit_below_what_a_bot_is_due_voids_its_death() {
    let greedy = "2=sh head -c 3000000 /dev/zero > file || kill -ABRT $PPID";
    for limit in ["-f 2000", "-n 200", "-s 4096"] {
        let scene = Scene::new();
        scene.rogue("team/player", &[greedy, "3=abort"]);
        let line = format!("ulimit {limit}; $TESTGAME tournament team SimplePlayer --out r");
        assert_stops(&scene, &line, &[&format!("ulimit {}", &limit[..2])]);
        assert!(scene.games("r").is_empty());
    }
}

#[test]
fn a_soft_ulimit_is_lifted() {
    let scene = Scene::new();
    scene.rogue("team/player", &["2=sh head -c 3000000 /dev/zero > file || kill -ABRT $PPID"]);
    scene.shell("ulimit -S -f 2000; $TESTGAME tournament team SimplePlayer --out r");
    assert_goes_on(&scene, "");
}

/// Runs a shell line beside `small`, a file system of this size, and gives its output.
fn with_small_disk(scene: &Scene, options: &str, line: &str) -> String {
    scene.script(
        "inside",
        &format!("mkdir -p small; mount -t tmpfs -o {options} none small; {line}"),
    );
    scene.shell("unshare --map-root-user --mount ./inside 2>&1")
}

#[test]
#[ignore = "needs util-linux"]
fn a_disk_that_fills_in_a_build_stops_the_run_until_there_is_room() {
    let scene = with_team();
    // Like a compiler, it removes what it could not finish.
    scene.script(
        "team/build",
        "head -c 6000000 /dev/zero > table || { rm table; exit 1; }; cp source.txt player",
    );
    scene.write("team/testgame.toml", "build = './build'\nrun = './player'");
    let run = "$TESTGAME tournament team SimplePlayer --out small/r; echo exit $?";
    let said = with_small_disk(
        &scene,
        "size=4m",
        &format!("{run}; mount -o remount,size=50m small; {run}; cp -a small/r r"),
    );
    assert_has(&said, &["is full", "exit 1", "exit 0"]);
    assert_goes_on(&scene, "");
}

#[test]
#[ignore = "needs util-linux"]
fn scratch_space_that_fills_or_cannot_execute_voids_the_game() {
    for (options, saying) in [("size=4m", "is full"), ("size=2g,noexec", "noexec")] {
        let scene = Scene::new();
        let silently = "2=sh head -c 6000000 /dev/zero 2>/dev/null > $TMPDIR/table || { rm $TMPDIR/table; kill -ABRT $PPID; }";
        scene.rogue("team/player", &[silently]);
        let run = "TMPDIR=$PWD/small TESTGAME_WITHOUT=namespaces $TESTGAME tournament team SimplePlayer --out r";
        assert_has(
            &with_small_disk(&scene, options, &format!("{run}; echo exit $?")),
            &[saying, "exit 1"],
        );
        assert_goes_on(&scene, "team SimplePlayer");
    }
}
