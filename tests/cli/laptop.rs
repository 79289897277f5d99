//! What a student meets on a Mac, which has no isolation. On Linux these need the feature `portable`.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::autograde::points;
use crate::common::{Background, Ran, Scene, assert_has, row, wait_until};

const RUBRIC: &str = "[[objective]]\nname = 'Plays'\npoints = 5\nfinishes = true\n";

/// Adds no flag. As on a Mac, `TMPDIR` is long, ends with a slash and lies behind a link.
fn command(scene: &Scene, line: &str) -> Command {
    let temporary = "var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/";
    if !scene.path("var").exists() {
        std::fs::create_dir_all(scene.path("private").join(temporary)).unwrap();
        symlink("private/var", scene.path("var")).unwrap();
    }
    let mut command = scene.command_as_typed(line);
    command.env("TMPDIR", scene.path(temporary));
    command
}

fn run(scene: &Scene, line: &str) -> Ran {
    Background::start(&mut command(scene, line)).wait()
}

#[track_caller]
fn run_calmly(scene: &Scene, line: &str) -> String {
    let ran = run(scene, line);
    // Other tests may be keeping the bots waiting, and that is worth its warning.
    let mut warnings = ran.stderr.lines().filter(|line| line.contains("warning"));
    assert!(warnings.all(|line| line.contains("other programs")), "{line}:\n{}", ran.stderr);
    assert!(ran.stderr.matches("no sandbox").count() <= 1, "{line}:\n{}", ran.stderr);
    ran.succeeded()
}

fn play(orders: &[&str], flags: &str) -> Value {
    let scene = Scene::new();
    scene.rogue("bot", orders);
    let line = format!("play ./bot SimplePlayer --json --quiet {flags}");
    serde_json::from_str(&run(&scene, &line).succeeded()).unwrap()
}

#[test]
fn a_students_own_bots_need_no_flag_and_bring_no_warning() {
    let scene = Scene::new();
    for bot in ["player", "mybot/player", "old/player"] {
        scene.rogue(bot, &[&format!("version={bot}")]);
    }
    scene.write("r.toml", RUBRIC);
    for line in [
        "./player SimplePlayer",
        "mybot BetterPlayer 60000",
        "check mybot",
        "check mybot old",
        "autograde mybot --rubric r.toml",
        "tournament mybot old SimplePlayer --out x",
        "tournament --out x",
    ] {
        run_calmly(&scene, line);
    }
    assert_eq!(scene.standings("x")["games_played"], 6);
    assert_has(&scene.standings("x")["not_enforced"].to_string(), &["files", "network"]);
    assert_has(&run(&scene, "check mybot").stderr, &["note: this machine has no sandbox"]);
}

#[test]
#[ignore = "needs make and a C++ compiler"]
fn the_starter_is_built_and_graded_by_the_first_weeks_rubric() {
    let scene = Scene::new();
    run_calmly(&scene, "starter cpp mybot");
    let graded = run_calmly(&scene, "autograde mybot --rubric cs2-week1 --format json");
    assert_eq!(points(&serde_json::from_str(&graded).unwrap(), "mybot")[0], Some(5.0), "{graded}");
}

#[test]
fn other_peoples_work_is_refused_until_the_user_accepts_that_it_is_not_isolated() {
    let scene = Scene::new();
    for bot in ["class/a/player", "class/b/player", "c/player"] {
        scene.rogue(bot, &[]);
    }
    scene.write("r.toml", RUBRIC);
    for line in [
        "tournament class --out r",
        "tournament class/a class/b c --out r",
        "check class",
        "autograde class/a class/b --rubric r.toml",
        "autograde c --rubric r.toml --format gradescope",
        "ladder c SimplePlayer --out r",
    ] {
        run(&scene, line).refused(&["--no-isolate"]);
        assert!(!scene.path("r").exists());
    }
    run(&scene, "tournament class/a class/b --out r").succeeded();
    run(&scene, "tournament c --out r").refused(&["--no-isolate"]);
    run(&scene, "tournament c --out r --no-isolate").succeeded();
    assert_eq!(scene.standings("r")["games_played"], 6);
}

#[test]
fn the_zip_for_gradescope_is_left_to_linux() {
    let scene = Scene::new();
    run(&scene, "gradescope --rubric cs2-week1").refused(&["give this command on Linux"]);
    assert!(!scene.path("autograder.zip").exists());
}

#[test]
fn memory_is_limited_and_the_verdict_says_what_linux_would_do_differently() {
    let game = play(&["1=hold 100", "1=sleep 2000"], "--memory 50M");
    assert_eq!(game["result"]["reason"], "memory");
    assert_has(&game["result"].to_string(), &["On Linux", "second try"]);
    assert_eq!(play(&["start=reserve 200"], "--memory 50M")["result"]["kind"], "finished");
}

#[test]
fn a_processor_clock_counts_work_and_not_sleep() {
    let flags = "--clock 300ms --charge cpu";
    assert_eq!(play(&["1=sleep 500"], flags)["result"]["kind"], "finished");
    assert_eq!(play(&["1=work 500"], flags)["result"]["reason"], "timeout");
}

#[test]
fn a_child_that_has_left_the_bots_group_ends_with_the_game() {
    let scene = Scene::new();
    let stray = format!("start=stray {}", scene.mark());
    scene.rogue("bot", &[&stray, "2=sleep 60000"]);
    let game = run(&scene, "play ./bot SimplePlayer --json --quiet --clock 200ms").succeeded();
    assert_has(&game, &["timeout"]);
    wait_until("the child ended", || scene.survivors().is_empty());
}

#[test]
fn a_bot_whose_keeper_is_killed_is_not_left_behind() {
    let scene = Scene::new();
    let stay = format!("exec sleep {}", scene.mark());
    scene.script("bot", &format!("echo ready; read request; kill -KILL $PPID; {stay}"));
    run(&scene, "./bot SimplePlayer").ended_with(1, &["a keeper process was killed"]);
    wait_until("the bot ended", || scene.survivors().is_empty());
}

#[test]
fn a_bot_inherits_no_descriptor_that_the_referee_left_open() {
    let scene = Scene::new();
    scene.rogue("bot", &["start=sh echo leaked >&7; echo ran >mark"]);
    scene.shell("\"$TESTGAME\" ./bot SimplePlayer 7>open");
    assert_eq!([scene.read("mark"), scene.read("open")], ["ran\n", ""]);
}

#[test]
fn a_mac_without_developer_tools_is_not_the_teams_fault_but_saying_so_is_no_excuse() {
    let scene = Scene::new();
    let stub = "echo 'xcode-select: note: No developer tools were found, requesting install.' >&2";
    scene.script("stubs/make", &format!("{stub}; exit 1"));
    scene.write("mybot/Makefile", "player:\n");
    let tournament = |xcrun: &str, out: &str| {
        scene.script("stubs/xcrun", xcrun);
        let mut command = command(&scene, &format!("tournament mybot SimplePlayer --out {out}"));
        let path = format!("{}:/usr/bin:/bin", scene.path("stubs").display());
        Background::start(command.env("PATH", path)).wait().stderr
    };
    assert_has(&tournament("exit 1", "without"), &["is not graded", "xcode-select --install"]);
    assert_has(&tournament("exit 0", "with"), &["forfeits its games"]);
    assert_eq!(row(&scene.standings("with"), "mybot")["points"], 0.0);
}

#[test]
fn a_look_at_the_results_in_the_finder_does_not_count_as_a_change_to_a_build() {
    let scene = Scene::new();
    scene.rogue("mybot/player", &[]);
    run(&scene, "tournament mybot SimplePlayer --plan-only --out r").succeeded();
    scene.shell("for copy in r/entrants/*/; do echo litter >$copy.DS_Store; done");
    run_calmly(&scene, "tournament --out r");
    assert_eq!(scene.standings("r")["games_played"], 2);
}
