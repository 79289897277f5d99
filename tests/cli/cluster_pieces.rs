//! The order in which games are played, and what a cluster can do to a run.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::common::lab::Lab;
use crate::common::{Scene, assert_has, wait_until};

/// Ten teams, of which the two named `slow` take over a second a game.
fn uneven_class() -> Scene {
    let scene = Scene::new();
    (0..8).for_each(|team| scene.rogue(&format!("class/quick{team}/player"), &[]));
    (0..2).for_each(|team| scene.rogue(&format!("class/slow{team}/player"), &["1=sleep 1500"]));
    scene
}

fn ids_as_stored(scene: &Scene) -> Vec<String> {
    let id = |line: &str| {
        let line: Value = serde_json::from_str(line).unwrap();
        line["entry"]["game"]["record"]["id"].as_str().unwrap().to_owned()
    };
    scene.shell("cat $(ls r/journal/* | sort)").lines().map(id).collect()
}

#[test]
fn a_local_run_plays_the_benchmarks_first_and_then_the_longest() {
    let scene = uneven_class();
    scene
        .run("tournament class ConstantTimePlayer --games-per-pair 1 --jobs 1 --out r")
        .succeeded();
    let ids = ids_as_stored(&scene);
    assert!(ids[..10].iter().all(|id| id.contains("constanttimeplayer")), "{ids:?}");
    assert!(ids[45..].iter().all(|id| !id.contains("slow")), "{ids:?}");
}

#[test]
fn pieces_play_each_game_once_and_a_later_wave_is_cut_by_the_times_so_far() {
    let scene = uneven_class();
    scene.run("tournament class --games-per-pair 1 --plan-only --out r").succeeded();
    scene.write("r/cluster/pieces/.keep", "");
    for wave in [0..3, 3..6] {
        let workers = Vec::from_iter(
            wave.map(|piece| scene.start(&format!("work r --jobs 1 --piece 7/3/2/0/0/0/{piece}"))),
        );
        workers.into_iter().for_each(|worker| _ = worker.wait().succeeded());
    }
    assert_eq!(
        (ids_as_stored(&scene).len(), &scene.standings("r")["complete"]),
        (45, &Value::from(true))
    );
    let mut slow_turns = [0; 3];
    for wave in 0..2 {
        let pieces: Vec<(usize, Vec<Value>)> =
            serde_json::from_str(&scene.read(&format!("r/cluster/pieces/7-{wave}.json"))).unwrap();
        for (lane, games) in pieces {
            let teams = games.iter().flat_map(|game| game["pair"].as_array().unwrap());
            slow_turns[lane] += teams.filter(|team| team.as_u64() >= Some(8)).count();
        }
    }
    assert!(slow_turns.iter().all(|turns| (5..=7).contains(turns)), "{slow_turns:?}");
}

#[test]
fn a_wave_takes_over_the_games_of_one_that_the_scheduler_has_ended() {
    let scene = Scene::new();
    scene
        .run("tournament SimplePlayer BetterPlayer --games-per-pair 10 --plan-only --out r")
        .succeeded();
    scene.write("r/cluster/pieces/.keep", "");
    // Each task has an hour. The first wave's worker never starts, so its six games stay missing.
    let last_wave = "work r --piece 7/1/2/0/0/3600/1";
    scene.run(last_wave).succeeded();
    assert_eq!(scene.games("r").len(), 4);
    scene.shell("rm r/cluster/pieces/7-1.json; touch -d '1 hour ago' r/cluster/pieces/7-0.json");
    scene.run(last_wave).succeeded();
    assert_eq!(scene.games("r").len(), 10);
}

#[test]
fn a_line_that_reads_as_nul_bytes_for_a_moment_is_no_damage() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer --out r").succeeded();
    scene.shell(
        "cp r/journal/* whole; dd if=/dev/zero of=$(ls r/journal/*) bs=100 count=1 conv=notrunc",
    );
    let reader = scene.start("standings r");
    std::thread::sleep(Duration::from_secs(1));
    scene.shell("dd if=whole of=$(ls r/journal/*) conv=notrunc");
    assert_has(&reader.wait().succeeded(), &["BetterPlayer"]);

    scene.shell("dd if=/dev/zero of=$(ls r/journal/*) bs=100 count=1 conv=notrunc; touch -d 2020-01-01 r/journal/*");
    scene.run("standings r").ended_with(1, &["line 1 is damaged"]);
}

const TWO: &str =
    "testgame tournament SimplePlayer BetterPlayer --games-per-pair 24 --engine slurm";

#[test]
#[ignore = "needs Slurm and root"]
fn slurm_is_asked_for_whole_cores_and_all_memory_and_its_job_is_found_wherever_it_hides() {
    let settings = [
        ("SHARING", "CR_Core_Memory"),
        ("LARGEST_ARRAY", "100"),
        ("NODE", "Sockets=1 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=9000"),
        ("PARTITION", "Hidden=YES MaxTime=5"),
    ];
    let (lab, scene) = (Lab::with("slurm.sh", &settings), Scene::new());
    let line = format!("env SQUEUE_PARTITION=other {TWO} --cores-per-game 2 --out r");
    let held = lab.start_in(&scene, &format!("{line} --sbatch=--hold"));
    wait_until("it was submitted", || held.stderr().contains("Submitted"));
    assert_has(&held.stderr(), &["Slurm ends each task after 5m", "24 games as 12 pieces"]);
    let job = lab.run(&scene, "scontrol --all show job").succeeded();
    assert_has(
        &job,
        &["ArrayTaskThrottle=3", "CPUs/Task=2", "ReqB:S:C:T=0:0:*:1", "MinMemoryNode=3840M"],
    );
    // Long enough to have taken the job for lost, and submitted another.
    std::thread::sleep(Duration::from_secs(4));
    held.signal_group(Signal::INT);
    assert_eq!(held.wait().stderr.matches("Submitted").count(), 1);
    assert_eq!(lab.run(&scene, "squeue --all --noheader").succeeded(), "");
}

#[test]
#[ignore = "needs Slurm and root"]
fn slurm_gets_one_job_through_a_lost_answer_and_a_task_for_each_whole_node() {
    let settings = [("PARTITION", "OverSubscribe=EXCLUSIVE"), ("LARGEST_ARRAY", "100")];
    let (lab, scene) = (Lab::with("slurm.sh", &settings), Scene::new());
    let real = scene.shell("command -v sbatch");
    // The first request never arrives, and the answer to the second never comes back.
    let sbatch = format!(
        "case \"$*\" in *--parsable*) ;; *) exec {0} \"$@\" ;; esac
         echo >> tries; [ $(wc -l < tries) = 1 ] || {0} \"$@\" > /dev/null
         echo 'Socket timed out on send/recv operation' >&2; exit 1",
        real.trim()
    );
    scene.script("bin/sbatch", &sbatch);
    let path = format!("{}:{}", scene.path("bin").display(), std::env::var("PATH").unwrap());
    let line = format!("env 'PATH={path}' {TWO} --out r");
    lab.run(&scene, &line).ended_with(0, &["24 games as 12 pieces", "6 at a time"]);
    assert_eq!((scene.read("tries").len(), scene.games("r").len()), (2, 24));
}

#[test]
#[ignore = "needs Slurm and root"]
fn a_job_on_another_cluster_is_watched_and_cancelled_there() {
    let (lab, scene) = (Lab::start("slurm.sh"), Scene::new());
    // A second cluster needs Slurm's database, so these pass the one cluster off as `other`.
    for (tool, without, then) in [
        ("sbatch", ":", "| sed 's/^[0-9]*$/&;other/'"),
        ("squeue", "exit 0", "| sed '1i CLUSTER: other'"),
        ("scancel", "exit 0", ""),
    ] {
        let real = scene.shell(&format!("command -v {tool}"));
        let body = format!(
            "if [ $1 = --clusters=other ]; then shift; else {without}; fi; {} \"$@\" {then}",
            real.trim()
        );
        scene.script(&format!("bin/{tool}"), &body);
    }
    let path = format!("{}:{}", scene.path("bin").display(), std::env::var("PATH").unwrap());
    let line = format!("env 'PATH={path}' {TWO} --sbatch=--hold --out r");
    let run = lab.start_in(&scene, &line);
    wait_until("it was submitted", || run.stderr().contains("Submitted"));
    std::thread::sleep(Duration::from_secs(4));
    run.signal_group(Signal::INT);
    assert_eq!(run.wait().stderr.matches("Submitted").count(), 1);
    assert_eq!(lab.run(&scene, "squeue --noheader").succeeded(), "");
}
