//! Nothing that a user typed is dropped, or taken for something else, in silence.

use crate::common::{Scene, assert_has, row};

const PLAYERS: &str = "SimplePlayer BetterPlayer";

#[test]
fn a_clock_that_was_surely_not_meant_as_milliseconds_is_refused() {
    let scene = Scene::new();
    scene.write("class.toml", "clock = 16\nentrants = ['SimplePlayer', 'BetterPlayer']\n");
    scene.run("tournament class.toml --out r").refused(&["class.toml", "16s, 16m"]);
    scene.run("tournament SimplePlayer BetterPlayer --clock 10 --out r").refused(&["10s, 10m"]);
    assert_eq!(
        scene.json("SimplePlayer SimplePlayer --clock 10ms --json")["limits"]["clock_ms"],
        10
    );
}

#[test]
fn a_bare_number_is_a_time_only_for_a_bots_limits() {
    let scene = Scene::new();
    for line in [
        "gradescope --rubric cs2-week1 --time-budget 600",
        "autograde . --rubric cs2-week1 --time-budget 600",
        "tournament a b --out r --grace 3600",
        "tournament a b --out r --build-limit 600",
        "ladder a b --out r --every 3600",
    ] {
        scene.run(line).refused(&["with its unit"]);
    }
    let limits = "--clock 1m30s --move-limit 2500 --init-limit 4000 --increment 10 --grace 2d";
    scene.run(&format!("tournament {PLAYERS} {limits} --plan-only --out r")).succeeded();
    let settings = &scene.standings("r")["settings"];
    let stored = ["clock_ms", "move_limit_ms", "init_limit_ms", "increment_ms"];
    assert_eq!(stored.map(|key| settings[key].as_u64()), [90_000, 2500, 4000, 10].map(Some));
    assert_has(&scene.read("r/tournament.json"), &["\"grace_ms\": 172800000"]);
    scene.run("play SearchPlayer:budget=50 SimplePlayer").succeeded();
}

#[test]
fn an_option_of_an_engine_that_is_not_chosen_plays_nothing() {
    let scene = Scene::new();
    for options in [
        "--sbatch --partition=class",
        "--hosts lab1",
        "--parallel --nice=10",
        "--worker /opt/testgame",
        "--engine local --sbatch --partition=class",
        "--engine parallel --hosts lab1 --sbatch --partition=class",
    ] {
        for command in ["tournament", "ladder"] {
            scene.run(&format!("{command} {PLAYERS} {options} --out r")).refused(&["add --engine"]);
        }
    }
    assert!(!scene.path("r").exists());
    // A file that is meant for a cluster can still be tried on this machine.
    scene.write("class.toml", "engine = 'slurm'\nsbatch = '--partition=class'");
    scene.run(&format!("tournament class.toml {PLAYERS} --engine local --out r")).succeeded();
}

#[test]
fn a_list_is_taken_whole_or_refused() {
    let scene = Scene::new();
    for list in ["build = ['a', 'b']", "clock = ['1s', '2s']", "engine = ['slurm', 'local']"] {
        scene.write("f.toml", format!("\n{list}\n"));
        let saying = ["f.toml line 2", "takes one value"];
        scene.run(&format!("tournament f.toml {PLAYERS} --out r")).refused(&saying);
    }
    let objective = "[[objective]]\nname = 'a'\npoints = 1\n";
    scene.write("r.toml", format!("build = ['a', 'b']\n{objective}finishes = true"));
    scene.run("autograde . --rubric r.toml").refused(&["r.toml line 1", "FIRST && SECOND"]);
    scene.write("r.toml", format!("{objective}command = ['a', 'b']"));
    scene.run("autograde . --rubric r.toml").refused(&["r.toml line 4", "takes one value"]);

    scene.rogue("team/player", &[]);
    scene.write("team/testgame.toml", "run = ['./player']");
    let game = scene.json("play team SimplePlayer --json");
    assert_eq!(game["result"]["kind"], "finished");
    scene.write("team/testgame.toml", "build = ['touch one', 'touch two']");
    scene.write("f.toml", "pass-env = ['PATH', 'TESTGAME']");
    scene.run("tournament f.toml team SimplePlayer --plan-only --out r").succeeded();
    let problem = row(&scene.standings("r"), "team")["problem"].to_string();
    assert_has(&problem, &["testgame.toml line 1", "takes one value"]);
    assert_has(&scene.read("r/tournament.json"), &["\"PATH\"", "\"TESTGAME\""]);
}

#[test]
fn two_values_for_one_setting_are_refused() {
    let scene = Scene::new();
    for flags in [
        "--clock 1s --clock 2s",
        "--build a --build b",
        "--opening f5 --openings balanced",
        "--game nim --rule stones=9 --rule stones=20",
        "--game nim --rule Stones=9 --rule stones=20",
        "--rerun a=here --rerun a=there",
        &format!("--build {0}1 --build {0}2", "a".repeat(100)),
    ] {
        scene.run(&format!("tournament {PLAYERS} {flags} --out r")).refused(&["keep one"]);
    }
    for flags in ["--benchmark a=1 --benchmark a=2", "--ta a --benchmark a=2"] {
        scene.run(&format!("grade r {flags}")).refused(&["keep one"]);
    }
    scene.run("analyze f --player SearchPlayer:threads=2 --threads 1").refused(&["keep one"]);
    scene.run(&format!("{PLAYERS} -q --isolate --no-isolate")).ended_with(0, &["the later one"]);
    scene.write("f.toml", "clock = '9s'\nopenings = 'balanced'");
    let flags = "--clock 1s --clock 1s --opening f5";
    scene.run(&format!("tournament f.toml {PLAYERS} {flags} --plan-only --out r")).succeeded();
    assert_eq!(scene.standings("r")["settings"]["clock_ms"], 1000);
}

#[test]
fn a_command_names_the_settings_of_a_file_that_it_does_not_use() {
    let scene = Scene::new();
    scene.write("f.toml", "entrants = 'SimplePlayer'\nengine = 'slurm'\nseed = 2");
    scene.run("check f.toml").ended_with(0, &["does not use these settings", ": engine\n"]);
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let scene = Scene::new();
    for line in [
        "analyze f --leaves 2 --seed 1",
        "analyze f --solve --seed 1",
        "check a --json --format csv",
        "tournament a b --out r --plan-only --drain",
        "tournament a b --out r --plan-only --engine slurm",
        "standings r --history --round 1",
        "grade r --column c --format csv",
        "grade r --column c --by student",
        "grade r --column c --team a",
        "mark r a --late-days 1 --points 2",
        "mark r --from f --points 2",
        "mark r a --objective o --points 2 --undo",
        "mark r a --objective o --comment c --undo",
        "withdraw r a --undo --reason why",
    ] {
        scene.run(line).refused(&["cannot be used with"]);
    }
    scene.run("starter game g").succeeded();
    scene.run(&format!("tournament {PLAYERS} --plan-only --out r")).succeeded();
    for (line, saying) in [
        ("analyze f --seed 1", "leave out --seed"),
        ("check --game ./g --clock 1s", "--clock would have no effect"),
        ("check --game ./g --jobs 1", "--jobs would have no effect"),
        ("check --game ./g --format csv", "--format json"),
        ("export r --graphs", "are for --format html"),
        ("export r --format ggf --out o", "are for --format html"),
        ("init settings.txt", "ends in .toml"),
    ] {
        scene.run(line).refused(&[saying]);
    }
}

#[test]
fn what_cannot_be_refused_is_named_when_it_is_not_used() {
    let scene = Scene::new();
    scene.write("f.toml", "engine = 'slurm'\nsbatch = '--partition=class'");
    scene.rogue("team/player", &[]);
    let planned = scene.run(&format!("tournament f.toml team {PLAYERS} --plan-only --out r"));
    planned.ended_with(0, &["--plan-only` does not use", ": engine, sbatch\n"]);

    let objective = "[[objective]]\nname = 'a'\npoints = 1\nfinishes = true\ngames = 1\n";
    scene.write("r.toml", format!("clock = '5s'\n{objective}[late]\nper-day = '10%'"));
    scene.run("grade r --rubric r.toml").ended_with(0, &["only `autograde` uses", ": clock\n"]);
    scene.run("mark r team --late-days 2").succeeded();
    scene.run("mark r team --late-days 1 --undo").ended_with(0, &["whatever number"]);

    scene.write("r.toml", format!("clock = '5s'\n{objective}"));
    scene.write("f.toml", "entrants = 'a=SimplePlayer'\nclock = '9s'");
    let graded = scene.run("autograde f.toml --rubric r.toml --submission-metadata m --out s");
    graded.ended_with(0, &["both set clock", "--submission-metadata is not used"]);
    assert_eq!(scene.standings("s")["settings"]["clock_ms"], 9000);

    let traced = scene.shell("RUST_LOG=testgame=loud $TESTGAME schema game 2>&1");
    assert_has(&traced, &["RUST_LOG is not used"]);
}

#[test]
fn two_files_cannot_give_one_setting_two_values() {
    let scene = Scene::new();
    scene.write("a.toml", "seed = 3\nclock = '1s'");
    scene.write("b.toml", "clock = '2s'\nseed = 3");
    let line = format!("tournament a.toml b.toml {PLAYERS} --plan-only --out r");
    scene.run(&line).refused(&["b.toml line 1", "a.toml line 2", "choose with --clock"]);
    scene.run(&format!("{line} --clock 3s")).succeeded();
    scene.write("b.toml", "opening = 'f5'\nopenings = 'balanced'");
    scene.run(&line).refused(&["b.toml line 2", "b.toml line 1"]);
    scene.write("b.toml", "build = []");
    scene.run(&line).refused(&["b.toml line 1", "empty list"]);
}

#[test]
fn a_path_in_a_file_never_starts_from_the_current_folder() {
    let scene = Scene::new();
    scene.write("here/file", "f5\n");
    scene.write("lab", "lab1\n");
    for setting in [
        "openings = 'here/file'",
        "members = 'here/file'",
        "overlay = 'here'",
        "share = 'here'",
        "game = './here'",
        "hosts = 'lab'",
        "out = '~/r'",
        "overlay = ''",
    ] {
        scene.write("course/f.toml", setting);
        let saying = ["f.toml line 1: there is no", "from this file's folder"];
        scene.run(&format!("tournament course/f.toml {PLAYERS}")).refused(&saying);
    }
    scene.write("course/f.toml", "openings = 'gone'\nout = 'r'");
    scene.run(&format!("tournament course/f.toml {PLAYERS} --opening f5 --plan-only")).succeeded();
    assert!(scene.path("course/r").exists());
}

#[test]
fn a_quotation_that_is_never_closed_swallows_no_team() {
    let scene = Scene::new();
    scene.write("r.csv", "path,name\nSimplePlayer,a\nSimplePlayer,\"b\nSimplePlayer,c\n");
    scene.run("tournament r.csv --out r").refused(&["r.csv line 3", "never closed"]);
    scene.write("r.csv", "path,name\nSimplePlayer,a\nSimplePlayer,\"b\nSimplePlayer,\"c\n");
    scene.run("tournament r.csv --out r").refused(&["r.csv line 3", "never closed"]);
}

#[test]
fn text_is_read_as_it_is_or_refused() {
    let scene = Scene::new();
    let unmarked: Vec<_> = "name,path\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    scene.write("r.csv", unmarked);
    scene.run("tournament r.csv --out r").refused(&["r.csv", "byte-order mark", "UTF-8"]);

    scene.rogue("team/player", &[]);
    let objective = "[[objective]]\nname = 'a'\npoints = 1\ncommand = 'false'\n";
    scene.write("r.toml", format!("{objective}hint = '''Run\n```sh\nmake\n```'''"));
    let grades = scene.json("autograde team --rubric r.toml --format json");
    assert_has(&grades.to_string(), &["```sh"]);
}

#[test]
fn a_name_in_a_command_that_is_advised_runs_nothing_when_pasted() {
    let (scene, name) = (Scene::new(), "$(touch ran) `touch ran`'; touch ran");
    scene.rogue(&format!("class/{name}/player"), &[]);
    scene.rogue("class/b/player", &[]);
    scene.run("tournament class --plan-only --out r").succeeded();
    scene.write(&format!("class/{name}/more"), "");
    let ran = scene.run("tournament class --out r");
    let (_, advised) = ran.stderr.trim_end().rsplit_once("--rerun ").unwrap();
    assert_eq!(scene.shell(&format!("printf %s {advised}")), name);
    assert!(!scene.path("ran").exists());
}

#[test]
fn damage_that_an_index_hides_is_named() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer a=SimplePlayer --games-per-pair 100 --out r").succeeded();
    scene.run("standings r").succeeded();
    scene.shell(
        "cd r; ls index/*; j=$(ls journal/*); touch -r $j ../stamp
         printf '~' | dd of=$j bs=1 seek=100 conv=notrunc; touch -r ../stamp $j",
    );
    scene.run("export r").ended_with(1, &["line 1 is damaged"]);
}
