//! A game's `requirements` give the rules and the bots one environment, on every machine.

use serde_json::Value;

use crate::assert_finished;
use crate::common::{Background, Ran, Scene, assert_has};
use crate::pile::{PLAYER, RUBRIC};

/// Adds a version of the package `steps` to a folder that stands in for the package index.
fn publish(scene: &Scene, version: u32) {
    let info = format!("wheel/steps-{version}.dist-info");
    scene.shell("rm -rf wheel; mkdir -p index");
    scene.write("wheel/steps.py", format!("VERSION = {version}"));
    scene.write(
        &format!("{info}/METADATA"),
        format!("Metadata-Version: 2.1\nName: steps\nVersion: {version}\n"),
    );
    scene.write(
        &format!("{info}/WHEEL"),
        "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    );
    scene.write(&format!("{info}/RECORD"), "steps.py,,\n");
    scene.shell(&format!(
        "cd wheel; python3 -m zipfile -c ../index/steps-{version}-py3-none-any.whl *"
    ));
}

/// A course whose rules and whose team `good` work only with version 1 of `steps`.
fn course() -> Scene {
    let scene = Scene::new();
    let keys =
        "requirements = \"needs.txt\"\n[bots]\ntransport = \"python\"\nentry = \"bot:Player\"";
    scene.write_pile(keys, &["import steps; assert steps.VERSION == 1"]);
    scene.write("game/needs.txt", "\u{feff}# The course's packages\r\nsteps\r\n");
    scene.write(
        "class/good/bot.py",
        format!("import steps\n{}", PLAYER.replace('1', "steps.VERSION")),
    );
    scene.write("r.toml", RUBRIC);
    publish(&scene, 1);
    scene
}

/// Runs a shell command as on a machine whose cache has this name, and that has only our index.
fn on_machine(scene: &Scene, cache: &str, line: &str) -> Ran {
    let mut command = scene.inside(std::process::Command::new("sh"));
    command.args(["-c", line]).env("XDG_CACHE_HOME", scene.path(cache));
    command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", scene.path("index"));
    Background::start(&mut command).wait()
}

#[test]
#[ignore = "needs Python with venv"]
fn the_environment_is_made_once_and_a_worker_gets_the_same_versions() {
    let scene = course();
    scene.write("class/greedy/bot.py", format!("import scipy\n{PLAYER}"));
    scene.write("class/greedy/requirements.txt", "steps\nscipy>=1");
    scene.write("class/lazy/bot.py", PLAYER.replace("return", "import sympy; return"));
    let graded =
        on_machine(&scene, "home", "testgame autograde class --rubric r.toml --format csv");
    assert_has(&graded.stdout, &["good,2,", "greedy,,", "lazy,0,"]);
    graded.ended_with(
        0,
        &["\"scipy\" is not among the course's packages (steps)", "has \"scipy\" only if"],
    );
    graded.ended_with(0, &["\"sympy\" is not among", "for want of the Python module \"sympy\""]);

    // This is as under cron: another `python3` comes first, and a newer version is out.
    publish(&scene, 2);
    scene.script("other/python3", "exit 1");
    let plan = "PATH=$PWD/other:$PATH testgame tournament class/good SimplePlayer --game ./game --plan-only --out r";
    let planned = on_machine(&scene, "home", plan);
    assert!(!planned.stderr.contains("Installing"), "{}", planned.stderr);
    planned.succeeded();

    on_machine(&scene, "worker", "testgame work r --shard 0/2").ended_with(0, &["Installing"]);
    // A package that has gone is put back, and no team is blamed.
    scene.shell("find home -name steps.py -delete");
    on_machine(&scene, "home", "testgame tournament --out r").ended_with(0, &["Installing"]);
    assert_eq!(scene.games("r").len(), 2);
    scene.games("r").iter().for_each(assert_finished);
}

#[test]
#[ignore = "needs Python with venv"]
fn a_package_that_cannot_be_installed_stops_the_command() {
    let scene = course();
    scene.write("game/needs.txt", "steps\nnowhere");
    let ran = on_machine(&scene, "home", "testgame autograde class --rubric r.toml");
    ran.ended_with(1, &["cannot install the packages of needs.txt", "nowhere"]);
    scene.write("game/needs.txt", "steps\n-e ./steps");
    on_machine(&scene, "home", "testgame check --game ./game").refused(&["needs.txt line 2"]);
}

#[test]
#[ignore = "needs Python with venv, and the tools that the zip's set-up would otherwise install"]
fn gradescopes_set_up_installs_the_same_versions_and_plays_a_game() {
    let scene = course();
    scene.shell("mkdir game/bots; cp -r class/good game/bots; cp -r class/good submission");
    on_machine(&scene, "home", "testgame gradescope --rubric r.toml").succeeded();
    publish(&scene, 2);
    scene.shell(
        "python3 -m zipfile -e autograder.zip source; rm -r home game; cp source/run_autograder .",
    );
    on_machine(&scene, "image", "bash source/setup.sh")
        .ended_with(0, &["\"bots/good\" has played pile"]);

    // A hand-in is graded with no index to ask.
    scene.shell("rm -r index");
    on_machine(&scene, "elsewhere", "bash run_autograder").succeeded();
    let result: Value = serde_json::from_str(&scene.read("results/results.json")).unwrap();
    assert_eq!(result["score"], 2.0, "{result:#}");

    scene.write("submission/bot.py", PLAYER.replace("return", "import sympy; return"));
    on_machine(&scene, "elsewhere", "bash run_autograder").succeeded();
    assert_has(&scene.read("results/results.json"), &["\"missing_module\": \"sympy\""]);

    scene.write("source/staff/game/bots/good/bot.py", PLAYER.replace("choose", "chose"));
    let failed = on_machine(&scene, "image", "bash source/setup.sh");
    assert_eq!(failed.code, Some(1));
    assert_has(&failed.stderr, &["no bot of the staff's can play here"]);
}
