//! Whatever one team does or lacks, the others are built, played and graded.

use serde_json::Value;

use crate::common::kernels::GUARDS;
use crate::common::{Scene, assert_has, row};

/// A class with the sound teams `a` and `b`, and a rubric of 5 points.
fn class() -> Scene {
    let scene = Scene::new();
    scene.rogue("class/a/player", &[]);
    scene.rogue("class/b/player", &[]);
    scene.write("r.toml", "[[objective]]\nname = 'Plays'\npoints = 5\nfinishes = true\n");
    scene
}

/// A team's total, and its points that are not graded.
fn marks(grades: &Value, team: &str) -> [f64; 2] {
    let grade =
        grades["grades"].as_array().unwrap().iter().find(|one| one["name"] == team).unwrap();
    ["total", "not_graded"].map(|key| grade[key].as_f64().unwrap())
}

#[test]
fn a_team_that_needs_what_the_host_lacks_waits_alone_and_plays_once_it_is_installed() {
    for (commands, player) in [
        ("build = 'absent true'", "exec rogue $1"),
        ("build = \"sh -c 'mkdir build && absent true'\"", "exec rogue $1"),
        ("build = 'env absent true'", "exec rogue $1"),
        ("run = 'absent rogue'", ""),
        ("", "exec absent rogue $1"),
    ] {
        for without in GUARDS {
            let scene = class();
            scene.script("class/c/player", player);
            scene.write("class/c/testgame.toml", commands);
            let ran =
                scene.run_without(without, "autograde class --rubric r.toml --out r --format json");
            ran.ended_with(0, &["c cannot play, and is not graded", "the program \"absent\""]);
            let grades = serde_json::from_str(&ran.stdout).unwrap();
            assert_eq!([marks(&grades, "a"), marks(&grades, "c")], [[5.0, 0.0], [0.0, 5.0]]);

            scene.run_without(without, "tournament class BetterPlayer --out t").succeeded();
            assert_eq!(marks(&scene.json("grade t --format json"), "c"), [0.0, 5.0]);
            scene.script("tools/absent", "exec \"$@\"");
            scene.shell("PATH=$PWD/tools:$PATH $TESTGAME tournament --out t");
            assert_eq!(row(&scene.standings("t"), "c")["forfeits"], 0, "{commands}");
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_missing_header_or_library_is_not_graded_and_a_mistake_in_the_code_is() {
    let scene = class();
    for (team, source, flags) in [
        ("header", "#include <absent/absent.h>", ""),
        ("library", "int main() {}", "-labsent"),
        ("forgetful", "#include \"board.h\"", ""),
        ("careless", "int main() { return nothing; }", "$(shell absent --flags) # not found"),
        ("typo", "int main() { try {} catch (std::bad_alloc &e) {} }", ""),
    ] {
        scene.write(&format!("class/{team}/player.cpp"), source);
        scene.write(
            &format!("class/{team}/Makefile"),
            format!("player:\n\tg++ player.cpp -o player {flags}\n"),
        );
    }
    for without in GUARDS.into_iter().chain(["user_notification"]) {
        let ran = scene.run_without(without, "autograde class --rubric r.toml --format json");
        ran.ended_with(0, &["the header \"absent/absent.h\"", "the library \"libabsent\""]);
        let grades = serde_json::from_str(&ran.stdout).unwrap();
        let open = ["header", "library", "forgetful", "careless", "typo", "a"]
            .map(|team| marks(&grades, team)[1]);
        assert_eq!(open, [5.0, 5.0, 0.0, 0.0, 0.0, 0.0], "{without}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_module_that_the_host_lacks_is_not_graded_and_a_crash_is() {
    let scene = class();
    scene.write("class/needy/bot.py", "import absent_package.inner");
    scene.write(
        "class/liar/bot.py",
        "import sys; sys.exit(\"ModuleNotFoundError: No module named 'json'\")",
    );
    scene.write("class/crasher/bot.py", "import os; os.system('absent'); 1 / 0");
    let ran = scene.run("autograde class --rubric r.toml --format json");
    ran.ended_with(0, &["the Python module \"absent_package\""]);
    let grades = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(["needy", "liar", "crasher"].map(|team| marks(&grades, team)[1]), [5.0, 0.0, 0.0]);
}

#[test]
fn a_mistake_in_a_rust_program_is_the_teams_own() {
    let scene = class();
    scene.write("class/c/Cargo.toml", "[package]\nname = 'c'\nversion = '0.1.0'");
    scene.write("class/c/src/main.rs", "fn main() { nothing }");
    let ran = scene.run("autograde class/c --rubric r.toml --format csv");
    assert_has(&ran.succeeded(), &["c,0,0,0,", "cannot find value"]);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn what_a_team_prints_or_exits_with_voids_nothing() {
    let scene = class();
    let lies = "echo 'sh: 1: absent: not found'; echo '/usr/bin/absent: not found'; echo 'ld: cannot find -labsent'
        echo std::bad_alloc Killed No space left on device Disk quota exceeded Cannot fork";
    scene.script("class/builder/lie", &format!("{lies}; exit 137"));
    scene.write("class/builder/testgame.toml", "build = './lie'");
    scene.script("class/starter/player", &format!("({lies}) >&2; exit 127"));
    scene.script(
        "class/mover/player",
        &format!("echo; read request; echo > $TMPDIR/x; ({lies}) >&2; kill -KILL $$"),
    );
    // It looks like the path of a results folder that has been moved.
    scene.write(
        "class/mover/testgame.toml",
        "build = \"sh -c 'echo /moved/entrants/${PWD##*/} > where'\"",
    );
    for without in GUARDS {
        let ran = scene.run_without(without, "autograde class --rubric r.toml --format json");
        assert!(!ran.stderr.contains("void"), "{}", ran.stderr);
        let grades = serde_json::from_str(&ran.succeeded()).unwrap();
        assert_eq!(["builder", "starter", "mover"].map(|team| marks(&grades, team)), [[0.0; 2]; 3]);
        assert_eq!(marks(&grades, "a"), [5.0, 0.0]);
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_bot_that_stops_starting_by_itself_forfeits_and_the_ladder_goes_on() {
    let scene = class();
    scene.write("shared/note", "");
    let test = format!("test -e {} && exit 1", scene.path("shared/tomorrow").display());
    scene.script("class/prank/player", &format!("{test}; exec rogue $1"));
    scene.run("ladder class --share shared --out r").succeeded();
    scene.write("shared/tomorrow", "");
    scene.write("class/a/new", "");
    scene.run("ladder --out r").succeeded();
    let standings = scene.standings("r");
    assert_eq!(
        (&standings["complete"], &row(&standings, "prank")["forfeits"]),
        (&true.into(), &2.into())
    );
}

#[test]
fn a_team_whose_games_cannot_be_played_here_holds_up_no_other_game() {
    let scene = class();
    scene.rogue("class/0/player", &[]);
    scene.run("tournament class --games-per-pair 20 --plan-only --out r").succeeded();
    scene.shell("rm r/entrants/0-*/player");
    scene.run("tournament --out r").ended_with(1, &["the games of 0 have to wait"]);
    assert_eq!(scene.games("r").len(), 20);

    // With no isolation a bot can kill its keeper, which voids each of its games.
    scene.rogue("class/0/player", &["3=sh kill -9 $(cut -d' ' -f4 /proc/$PPID/stat)"]);
    scene.run("tournament class --games-per-pair 20 --no-isolate --out s").ended_with(1, &["void"]);
    assert_eq!(scene.games("s").len(), 20);
}

#[test]
fn a_build_that_the_host_fails_holds_up_no_other() {
    let scene = class();
    scene.rogue("class/c/player", &[]);
    scene.write("class/c/testgame.toml", "build = \"sh -c 'kill -9 $PPID'\"");
    let ran = scene.run("autograde class --rubric r.toml --no-isolate --format json");
    ran.ended_with(0, &["c cannot play, and is not graded", "the machine failed"]);
    let grades = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!([marks(&grades, "b"), marks(&grades, "c")], [[5.0, 0.0], [0.0, 5.0]]);
    assert_has(&scene.run("check class --no-isolate").stdout, &["a: ok", "c: BROKEN"]);
}
