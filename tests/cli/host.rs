//! Signals, kills, damage and shortages: none may cost a result or become a forfeit.

use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Background, Scene, assert_has, holds_within, wait_until};

/// Starts a tournament whose games wait at their second move for as long as `gate/hold` exists.
fn held_run(scene: &Scene, flags: &str) -> Background {
    let wait = scene.wait_at_gate("2");
    scene.write("gate/hold", "");
    let [child, daemon] =
        ["sleep", "setsid sleep"].map(|program| format!("1=spawn exec {program} {}", scene.mark()));
    scene.rogue("held", &[&child, &daemon, &wait]);
    let run = scene.start(&format!(
        "tournament held SimplePlayer --games-per-pair 4 --jobs 1 --share gate --out r {flags}"
    ));
    wait_until("the bot, its child and its daemon ran", || {
        run.stderr().contains("at a time") && scene.survivors().len() >= 3
    });
    run
}

fn finish(scene: &Scene) {
    let _ = fs::remove_file(scene.path("gate/hold"));
    scene.run("tournament --out r").succeeded();
    assert_eq!(
        scene.games("r").iter().filter(|game| game["result"]["kind"] == "finished").count(),
        4
    );
}

fn signal_survivors(scene: &Scene, signal: Signal) {
    for pid in scene.survivors().into_iter().filter_map(Pid::from_raw) {
        _ = kill_process(pid, signal);
    }
}

fn journals(scene: &Scene, results: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(scene.path(results).join("journal")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn journal_lines(scene: &Scene, results: &str) -> usize {
    journals(scene, results)
        .iter()
        .map(|journal| fs::read_to_string(journal).unwrap().matches('\n').count())
        .sum()
}

#[test]
fn a_signal_stops_the_run_scores_nothing_and_says_how_to_resume() {
    for (signal, to_group, flags) in [
        (Signal::INT, true, ""),
        (Signal::TERM, false, "--no-isolate"),
        (Signal::HUP, true, "--no-isolate"),
    ] {
        let scene = Scene::new();
        let run = held_run(&scene, flags);
        if to_group {
            run.signal_group(signal)
        } else {
            run.signal(signal)
        }
        run.wait().ended_with(130, &["testgame tournament --out r"]);
        assert_eq!((scene.survivors(), scene.games("r").len()), (vec![], 0));
        finish(&scene);
    }
}

#[test]
fn a_drain_finishes_the_game_in_play_and_begins_no_other() {
    let scene = Scene::new();
    let run = held_run(&scene, "--drain");
    run.signal_group(Signal::INT);
    wait_until("it drained", || run.stderr().contains("Finishing the games in play"));
    fs::remove_file(scene.path("gate/hold")).unwrap();
    run.wait().ended_with(130, &[]);
    assert_eq!(scene.games("r").len(), 1);
}

#[test]
fn no_bot_outlives_a_referee_that_is_killed() {
    for flags in ["", "--no-isolate"] {
        let scene = Scene::new();
        held_run(&scene, flags).signal_group(Signal::KILL);
        assert!(holds_within(Duration::from_secs(10), || scene.survivors().is_empty()));
        finish(&scene);
    }
}

#[test]
fn a_shutdown_that_reaches_the_bots_first_is_no_forfeit() {
    let scene = Scene::new();
    let run = held_run(&scene, "");
    signal_survivors(&scene, Signal::TERM);
    sleep(Duration::from_millis(50));
    run.signal(Signal::TERM);
    run.wait().ended_with(130, &[]);
    finish(&scene);
}

#[test]
fn a_hundred_kills_at_random_moments_change_no_game() {
    const COMMAND: &str = "tournament SimplePlayer ConstantTimePlayer BetterPlayer bot team --games-per-pair 40 --seed 5";
    let scene = Scene::new();
    scene.rogue("bot", &["3=sleep 20", "4=sh echo a log >&2"]);
    scene.rogue("team/player", &["3=sleep 20"]);
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut kills = 0;
    for round in 0..100 {
        let before = journal_lines(&scene, "broken");
        let mut run = scene.start(&format!("{COMMAND} --jobs 2 --out broken"));
        // Half of the kills fall in the start-up, and half among the games, however slow the machine.
        if round % 2 == 1 {
            wait_until("a game was stored", || {
                journal_lines(&scene, "broken") > before || run.has_ended()
            });
        }
        sleep(Duration::from_micros(random.random_range(0..30_000)));
        kills += usize::from(!run.has_ended());
    }
    assert_eq!(kills, 100);
    scene.run(&format!("{COMMAND} --out broken")).succeeded();
    scene.run(&format!("{COMMAND} --jobs 3 --out whole")).succeeded();
    assert_eq!(scene.move_lists("broken"), scene.move_lists("whole"));
    assert_eq!(scene.placings("broken"), scene.placings("whole"));
    assert_eq!(journal_lines(&scene, "broken"), 400, "a game was played twice");
}

#[test]
fn a_torn_last_line_is_replayed_and_other_damage_is_reported() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer --games-per-pair 4 --out r").succeeded();
    let (whole, journal) = (scene.move_lists("r"), journals(&scene, "r").remove(0));
    let text = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, &text[..text.len() - 40]).unwrap();
    assert_eq!(scene.games("r").len(), 3);
    scene.run("tournament --out r").ended_with(0, &["1 still to play"]);
    assert_eq!(scene.move_lists("r"), whole);

    let second = text.find('\n').unwrap();
    fs::write(
        &journal,
        [&text[..second], &text[second..].replacen("\"score\":", "\"score\":1", 1)].concat(),
    )
    .unwrap();
    for command in ["standings r", "tournament --out r"] {
        scene.run(command).ended_with(1, &[".jsonl line 2 is damaged", "delete the line"]);
    }
}

#[test]
fn a_second_run_other_settings_and_a_changed_bot_are_refused() {
    let scene = Scene::new();
    let run = held_run(&scene, "--clock 5m");
    scene.run("tournament --out r").refused(&["another testgame is running in r"]);
    assert_eq!(scene.json("standings r --format json")["complete"], false);
    drop(run);
    scene
        .run("tournament --out r --clock 6m --seed 9")
        .refused(&["--clock was 5m and is now 6m", "--seed was 1 and is now 9"]);
    scene.rogue("held", &[]);
    for command in ["tournament --out r", "tournament held SimplePlayer --out r", "work r"] {
        scene.run(command).refused(&["\"held\" has changed", "--rerun"]);
    }
}

#[test]
fn nobody_loses_on_time_while_the_referee_stands_still() {
    let scene = Scene::new();
    let run = held_run(&scene, "--clock 3s");
    run.signal_group(Signal::STOP);
    sleep(Duration::from_secs(4));
    fs::remove_file(scene.path("gate/hold")).unwrap();
    run.signal_group(Signal::CONT);
    run.wait().succeeded();
    finish(&scene);
}

#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    let scene = Scene::new();
    let line = "tournament SimplePlayer BetterPlayer --games-per-pair 40";
    assert_has(
        &scene.shell(&format!("ulimit -f 40; $TESTGAME {line} --out r 2>&1 || echo exit $?")),
        &["cannot store a result in r", "exit 1"],
    );
    scene.run("tournament --out r").succeeded();
    scene.run(&format!("{line} --out whole")).succeeded();
    assert_eq!(scene.move_lists("r"), scene.move_lists("whole"));
}

/// Asserts that under each limit a run succeeds or names the cause, and resumes to the same games.
fn assert_survives(limited: impl Fn(u32) -> String, limits: &[u32], causes: &[&str]) {
    let scene = Scene::new();
    let line = "tournament SimplePlayer BetterPlayer --games-per-pair 6 --jobs 4";
    scene.run(&format!("{line} --out whole")).succeeded();
    for &limit in limits {
        let said = scene.shell(&format!(
            "({} $TESTGAME {line} --out r{limit}) 2>&1 || echo exit $?",
            limited(limit)
        ));
        let names_cause =
            said.ends_with("exit 1\n") && causes.iter().any(|cause| said.contains(cause));
        assert!(!said.contains("exit ") || names_cause, "{limit}: {said}");
        scene.run(&format!("{line} --out r{limit}")).succeeded();
        assert_eq!(scene.move_lists(&format!("r{limit}")), scene.move_lists("whole"));
        let not_enforced = |results: &str| scene.standings(results)["not_enforced"].clone();
        assert_eq!(not_enforced(&format!("r{limit}")), not_enforced("whole"), "{limit}");
    }
}

#[test]
fn an_unusable_scratch_folder_is_not_taken_for_a_kernel_without_isolation() {
    let scene = Scene::new();
    scene.write("a-file", "");
    let mut command = scene.command("tournament SimplePlayer BetterPlayer --out r");
    command.env("TMPDIR", scene.path("a-file")).env("TESTGAME_WITHOUT", "namespaces");
    Background::start(&mut command).wait().ended_with(1, &["a-file", "set TMPDIR"]);
}

#[test]
fn a_misspelt_kernel_feature_is_refused() {
    Scene::new()
        .run_without("seccomp,namespace", "tournament SimplePlayer BetterPlayer --out r")
        .refused(&["TESTGAME_WITHOUT", "\"namespace\""]);
}

#[test]
fn a_shortage_of_descriptors_is_never_a_forfeit() {
    assert_survives(
        |limit| format!("ulimit -n {limit}; exec"),
        &[8, 12, 15, 17, 19, 21, 24, 40],
        &["open files"],
    );
}

#[test]
fn a_shortage_of_memory_is_never_a_forfeit() {
    assert_survives(
        |limit| format!("ulimit -v {limit}; exec"),
        &[300_000, 700_000],
        &["ulimit gives each process only"],
    );
}

#[test]
#[ignore = "needs util-linux, and an ordinary user for the limit to bind"]
fn a_shortage_of_processes_is_never_a_forfeit() {
    // In a user namespace the limit counts this run alone.
    let limited = |limit| format!("exec unshare --map-current-user prlimit --nproc={limit}");
    assert_survives(limited, &[1, 2, 4, 6, 8, 9, 10, 12, 16, 20], &["cannot start a", "processes"]);
}

#[test]
#[ignore = "needs util-linux, and an ordinary user for the limit to bind"]
fn results_are_read_without_a_spare_thread_or_the_shortage_is_named() {
    let scene = Scene::new();
    scene.rogue("team/player", &[]);
    scene.run("tournament team BetterPlayer --out r").succeeded();
    let limited = |line| {
        scene.shell(&format!(
            "unshare --map-current-user prlimit --nproc=1 $TESTGAME {line} 2>&1 || echo exit $?"
        ))
    };
    assert_eq!(limited("standings r"), scene.run("standings r").succeeded());
    for line in ["bundle r --out back", "export r --format html"] {
        let said = limited(line);
        if rustix::process::getuid().is_root() {
            assert!(!said.contains("exit "), "{said}");
        } else {
            assert_has(&said, &["cannot start a thread", "exit 1\n"]);
        }
    }
}

#[test]
#[ignore = "needs util-linux, and an ordinary user for the limit to bind"]
fn a_persons_game_is_played_or_the_shortage_of_threads_is_named() {
    let scene = Scene::new();
    let play = |limit| {
        let limited = format!("unshare --map-current-user prlimit --nproc={limit}");
        scene.shell(&format!(
            "echo resign | {limited} $TESTGAME play Human SimplePlayer 2>&1 || echo exit $?"
        ))
    };
    for said in (1..8).map(play) {
        assert!(said.contains("resigned") || said.ends_with("exit 1\n"), "{said}");
    }
    assert_has(&play(64), &["resigned"]);
}

#[test]
#[ignore = "needs util-linux"]
fn a_disk_that_really_fills_loses_nothing() {
    let scene = Scene::new();
    scene.rogue("talker", &["1=sh echo a log >&2"]);
    let line = "tournament talker SimplePlayer --games-per-pair 60";
    let mount = "mkdir small; mount -t tmpfs -o size=200k none small";
    scene.script(
        "fill",
        &format!("{mount}; $TESTGAME {line} --out small/r 2>&1; echo exit $?; cp -r small/r r"),
    );
    assert_has(
        &scene.shell("unshare --map-root-user --mount ./fill"),
        &["No space left on device", "exit 1"],
    );
    scene.run("tournament --out r").succeeded();
    scene.run(&format!("{line} --out whole")).succeeded();
    assert_eq!(scene.move_lists("r"), scene.move_lists("whole"));
}

#[test]
fn a_killed_keeper_voids_the_game_which_is_played_again() {
    let scene = Scene::new();
    let run = held_run(&scene, "--no-isolate");
    let parent = |pid: i32| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse::<i32>().ok()
    };
    let keeper = scene
        .survivors()
        .into_iter()
        .filter_map(parent)
        .find(|&pid| parent(pid) == Some(run.pid().as_raw_pid()));
    kill_process(Pid::from_raw(keeper.unwrap()).unwrap(), Signal::KILL).unwrap();
    wait_until("the game was void", || run.stderr().contains("counts against nobody"));
    fs::remove_file(scene.path("gate/hold")).unwrap();
    run.wait().succeeded();
    // With its keeper gone, a bot that is not isolated can leave its daemon, but not its child.
    assert!(holds_within(Duration::from_secs(10), || scene.survivors().len() <= 1));
    signal_survivors(&scene, Signal::KILL);
    finish(&scene);
}

#[test]
fn more_jobs_than_cores_get_a_warning() {
    Scene::new()
        .run("tournament SimplePlayer BetterPlayer --jobs 999 --out r")
        .ended_with(0, &["999 jobs are more than"]);
}

#[test]
fn a_million_games_start_without_being_listed() {
    let scene = Scene::new();
    let run = scene
        .start("tournament SimplePlayer BetterPlayer --games-per-pair 1000000 --jobs 1 --out r");
    wait_until("a game was stored", || journal_lines(&scene, "r") > 0);
    let status = fs::read_to_string(format!("/proc/{}/status", run.pid().as_raw_pid())).unwrap();
    let peak_kib: u64 =
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    assert!(peak_kib < 50_000, "{peak_kib}");
    assert_eq!(scene.standings("r")["games_scheduled"], 1_000_000);
}
