//! Wrong clocks, killed commands and passing shortages leave no lasting harm.

use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::common::{Background, Scene, assert_has, holds_within, row, wait_until};

fn finished() -> Scene {
    let scene = Scene::new();
    scene.rogue("talker", &["1=sh echo hello >&2"]);
    scene.run("tournament talker a=SimplePlayer b=SimplePlayer --out r").succeeded();
    scene
}

fn journals(scene: &Scene, results: &str) -> Vec<String> {
    scene.shell(&format!("ls {results}/journal/*")).lines().map(String::from).collect()
}

/// A journal as a machine would have written it whose clock is an hour ahead.
fn an_hour_ahead(journal: &str) -> String {
    let shifted = |line: &str| {
        let mut entry = serde_json::from_str::<Value>(line).unwrap()["entry"].take();
        for time in ["/ruling/at_ms", "/withdrawal/at_ms", "/game/record/finished_at_ms"] {
            if let Some(time) = entry.pointer_mut(time) {
                *time = (time.as_u64().unwrap() + 3_600_000).into();
            }
        }
        let crc = crc32fast::hash(entry.to_string().as_bytes());
        format!("{{\"crc\":\"{crc:08x}\",\"entry\":{entry}}}\n")
    };
    journal.lines().map(shifted).collect()
}

/// A run whose first game has begun, and waits for as long as the file `hold` exists.
fn held_run(scene: &Scene) -> Background {
    let [hold, began] = ["hold", "began"].map(|file| scene.path(file).display().to_string());
    let wait = format!(
        "1=sh [ $TESTGAME_SEED = 0 ] && exit; touch {began}; while [ -e {hold} ]; do sleep 0.02; done"
    );
    scene.rogue("held", &[&wait]);
    let line = "tournament held a=SimplePlayer b=SimplePlayer --no-isolate --jobs 1 --out";
    scene.run(&format!("{line} elsewhere")).succeeded();
    scene.shell("rm began; touch hold");
    let run = scene.start(&format!("{line} r"));
    wait_until("a game began", || scene.path("began").exists());
    run
}

#[test]
fn the_decision_typed_last_counts_after_one_from_a_clock_that_is_ahead() {
    let scene = finished();
    let id = &scene.games("r")[0]["id"];
    scene.run(&format!("rule r {id} --winner black --reason first")).succeeded();
    scene.run("withdraw r b --reason mistake").succeeded();
    for journal in journals(&scene, "r") {
        scene.write(&journal, an_hour_ahead(&scene.read(&journal)));
    }
    scene.run("withdraw r b --undo").succeeded();
    scene.run(&format!("rule r {id} --winner white --reason corrected")).succeeded();
    let standings = scene.standings("r");
    assert_eq!(standings["rulings"][0]["reason"], "corrected");
    assert_eq!(row(&standings, "b")["withdrawn"], Value::Null);
}

#[test]
fn a_stored_game_is_not_replaced_by_a_later_play_from_a_clock_that_is_behind() {
    let scene = Scene::new();
    let run = held_run(&scene);
    let theirs = an_hour_ahead(&scene.read(&journals(&scene, "elsewhere")[0]));
    scene.write("r/journal/theirs.jsonl", theirs);
    let stored = scene.games("r");
    assert_eq!(stored.len(), 6);
    fs::remove_file(scene.path("hold")).unwrap();
    run.wait().succeeded();
    assert_eq!(scene.games("r"), stored);
}

#[test]
fn one_slow_update_does_not_hold_up_the_next() {
    let scene = Scene::new();
    let _run = held_run(&scene);
    // The run reads a changed `tournament.json` during an update, and a pipe makes that slow.
    let settings = scene.read("r/tournament.json");
    scene.shell("cp r/tournament.json kept; mkfifo slow; ln slow link; mv link r/tournament.json");
    let mut pipe = File::options().write(true).open(scene.path("slow")).unwrap();
    scene.shell("mv kept r/tournament.json; sleep 1");
    pipe.write_all(settings.as_bytes()).unwrap();
    drop(pipe);
    for (flags, is_in) in [("--reason test", false), ("--undo", true)] {
        scene.run(&format!("withdraw r b {flags}")).succeeded();
        let is_shown = || row(&scene.standings("r"), "b")["withdrawn"].is_null() == is_in;
        assert!(holds_within(Duration::from_secs(20), is_shown));
    }
}

#[test]
fn a_slot_comes_back_after_a_passing_shortage() {
    let scene = Scene::new();
    // The first two games are void, since each loses its keeper. Later ones note any overlap.
    let script = format!(
        "cd {}
        if mkdir proved || mkdir rehearsed; then exec $TESTGAME bot SimplePlayer $1; fi
        if mkdir void1 || mkdir void2; then kill -9 $PPID; exit; fi
        echo >> starts
        if mkdir busy; then sleep 0.2; rmdir busy; else wc -l < starts >> overlaps; fi
        exec $TESTGAME bot SimplePlayer $1",
        scene.path("").display()
    );
    scene.script("bot", &script);
    let ran =
        scene.run("tournament bot SimplePlayer --games-per-pair 20 --jobs 2 --no-isolate --out r");
    ran.ended_with(0, &[]);
    assert_eq!(ran.stderr.matches("is void").count(), 2, "{}", ran.stderr);
    let overlaps = scene.read("overlaps");
    assert!(overlaps.lines().any(|game| game.trim().parse::<u32>().unwrap() > 8), "{overlaps}");
}

#[test]
fn a_killed_bundle_is_retried_with_the_same_command() {
    let scene = finished();
    scene.run("bundle r --out whole").succeeded();
    // Reading this log never ends, so the kill comes halfway.
    let log = scene.shell("ls r/logs/* | tail -n 1").trim().to_owned();
    scene.shell(&format!("mv {log} kept; mkfifo {log}"));
    let bundle = scene.start("bundle r --out out");
    wait_until("a bundle was begun", || scene.path("out/talker/games").exists());
    bundle.signal(Signal::KILL);
    assert_eq!(bundle.wait().code, None);
    scene.shell(&format!("mv kept {log}; touch out/notes"));
    scene.run("bundle r --out out").refused(&["holds other files"]);
    scene.shell("rm out/notes");
    scene.run("bundle r --out out").succeeded();
    scene.shell("diff -r whole out");
}

#[test]
fn the_standings_are_current_after_the_command_that_follows_a_killed_decision() {
    let scene = finished();
    let rule = format!("rule r {} --both-lose --reason late", scene.games("r")[0]["id"]);
    for (decision, next) in [(&*rule, "show r"), ("withdraw r b --reason gone", "standings r")] {
        let (stale, entries) = (scene.standings("r"), scene.shell("cat r/journal/*"));
        // With the lock held, the command waits between its journal and the standings.
        let lock = File::open(scene.path("r/testgame.lock")).unwrap();
        lock.lock().unwrap();
        let command = scene.start(decision);
        wait_until("it was stored", || scene.shell("cat r/journal/*") != entries);
        drop(command);
        scene.run(next).succeeded();
        assert_eq!(scene.standings("r"), stale);
        lock.unlock().unwrap();
        scene.run(next).succeeded();
        let mended = scene.standings("r");
        assert_ne!(mended, stale);
        assert_eq!(mended, scene.json("standings r --format json"));
    }
}

#[test]
fn standings_that_only_lack_fields_are_left_alone_and_a_read_only_folder_opens() {
    let scene = finished();
    let mut older = scene.standings("r");
    older.as_object_mut().unwrap().remove("game_reruns");
    scene.write("r/standings.json", older.to_string());
    scene.run("standings r").succeeded();
    assert_eq!(scene.standings("r"), older);

    scene.write("r/standings.json", "damaged");
    scene.script("look", "mount --bind -o ro r r && $TESTGAME standings r");
    assert_has(&scene.shell("unshare --map-root-user --mount ./look"), &["talker"]);
    assert_eq!(scene.read("r/standings.json"), "damaged");
}

#[test]
fn an_index_changes_nothing_and_hides_no_damage() {
    let scene = Scene::new();
    scene
        .run("tournament SimplePlayer ConstantTimePlayer --games-per-pair 120 --out r")
        .succeeded();
    let read =
        || scene.run("standings r --format json").succeeded() + &scene.run("export r").succeeded();
    let first = read();
    assert_eq!(scene.shell("ls r/index").lines().count(), 1);
    assert_eq!(read(), first);
    scene.shell("for index in r/index/*; do truncate -s 500 $index; done");
    assert_eq!(read(), first);
    scene.shell("sed -i 7s/black/blank/ r/journal/*");
    scene.run("standings r").ended_with(1, &["line 7 is damaged"]);
}
