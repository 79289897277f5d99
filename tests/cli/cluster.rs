//! Workers by hand, under real Slurm, and under real GNU parallel.

use std::fs;

use rustix::process::Signal;

use crate::common::lab::Lab;
use crate::common::{Background, Scene, assert_has, rogue, wait_until};

const FIELD: &str =
    "held team SimplePlayer ConstantTimePlayer --games-per-pair 4 --seed 9 --share gate";

/// Has played `local`. In later runs, `held` waits at its second move until it is released.
fn with_local_run(flags: &str) -> Scene {
    let scene = Scene::new();
    scene.rogue("held", &[&scene.wait_at_gate("2")]);
    scene.rogue("team/player", &["9=sh kill -TERM $PPID; sleep 9"]);
    scene.run(&format!("tournament {FIELD} {flags} --out local")).succeeded();
    scene.write("gate/hold", "");
    scene
}

fn release(scene: &Scene) {
    fs::remove_file(scene.path("gate/hold")).unwrap();
}

/// Counts the bots' processes on the workers. Bots that run before the job is submitted are playing
/// their rehearsals, and are not counted.
fn bots_on_workers(scene: &Scene, run: &Background) -> usize {
    if run.stderr().contains("Submitted") { scene.survivors().len() } else { 0 }
}

fn assert_same_as_local(scene: &Scene, results: &str) {
    assert_eq!(scene.move_lists(results), scene.move_lists("local"));
    assert_eq!(scene.placings(results), scene.placings("local"));
}

#[test]
fn shards_can_be_killed_repeated_and_run_twice_at_once() {
    let scene = with_local_run("");
    scene.run(&format!("tournament {FIELD} --plan-only --out r")).succeeded();
    assert!(scene.games("r").is_empty());
    let killed = scene.start("work r --shard 0/3");
    wait_until("a game was held", || !scene.survivors().is_empty());
    drop(killed);
    release(&scene);
    for worker in [0, 1, 1].map(|shard| scene.start(&format!("work r --shard {shard}/3"))) {
        worker.wait().succeeded();
    }
    assert_eq!(scene.games("r").len(), 16);
    assert!(scene.games("r").iter().all(|game| game["host"] != ""));
    scene.run("tournament --out r").ended_with(0, &["8 still to play"]);
    assert_same_as_local(&scene, "r");
}

#[test]
fn a_missing_engine_an_unseen_folder_and_another_version_get_clear_errors() {
    let scene = Scene::new();
    for (engine, tool) in [("slurm", "sbatch"), ("parallel --hosts lab1", "parallel")] {
        let mut command = scene
            .command(&format!("tournament SimplePlayer BetterPlayer --out r --engine {engine}"));
        Background::start(command.env("PATH", "/nowhere"))
            .wait()
            .refused(&[&format!("no {tool} on the PATH")]);
    }
    scene
        .run("tournament SimplePlayer BetterPlayer --out r --engine parallel --hosts 'a$(b)'")
        .refused(&["is not a host"]);
    scene.run("work r").refused(&["cannot see r"]);
    scene.run("tournament SimplePlayer BetterPlayer --out r --plan-only").succeeded();
    scene.write(
        "r/tournament.json",
        scene.read("r/tournament.json").replace(env!("CARGO_PKG_VERSION"), "0.0.0"),
    );
    scene.run("work r").refused(&["planned by testgame 0.0.0", "one version on every machine"]);
}

/// The id and the node of each running task.
fn tasks(lab: &Lab, scene: &Scene) -> Vec<(String, String)> {
    let listed =
        lab.run(scene, "squeue --noheader --states=RUNNING,PENDING --format='%i %N'").succeeded();
    listed
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(id, node)| (id.into(), node.into()))
        .collect()
}

#[test]
#[ignore = "needs Slurm and root"]
fn slurm_gives_the_local_result_through_a_logout_a_cancelled_task_and_a_lost_node() {
    let (lab, scene) = (Lab::start("slurm.sh"), with_local_run(""));
    let line = format!(
        "testgame tournament {FIELD} --out r --engine slurm --sbatch '--partition=class --time=10'"
    );
    let first = lab.start_in(&scene, &line);
    wait_until("six games were held", || {
        bots_on_workers(&scene, &first) >= 6
            && tasks(&lab, &scene).iter().all(|(_, node)| !node.is_empty())
    });
    first.signal_group(Signal::HUP);
    first.wait().ended_with(130, &["The workers go on"]);

    let second = lab.start_in(&scene, &line);
    wait_until("it attached", || second.stderr().contains("Attached"));
    assert!(!second.stderr().contains("Submitted"));
    let running = tasks(&lab, &scene);
    let (_, lost_node) = running.iter().find(|(_, node)| *node != running[0].1).unwrap();
    lab.run(&scene, &format!("scancel {}", running[0].0)).succeeded();
    lab.run(&scene, &format!("scontrol update NodeName={lost_node} State=DOWN Reason=test"))
        .succeeded();
    wait_until("their bots had gone", || scene.survivors().len() <= 3);
    release(&scene);
    second.wait().ended_with(0, &["Submitted"]);
    assert_same_as_local(&scene, "r");
}

#[test]
#[ignore = "needs Slurm and root"]
fn slurm_is_cancelled_on_ctrl_c_goes_round_by_round_and_gives_up_with_the_cause() {
    let (lab, scene) = (Lab::start("slurm.sh"), with_local_run("--schedule knockout"));
    let line = format!("testgame tournament {FIELD} --schedule knockout --out r --engine slurm");
    lab.run(&scene, &format!("{line} --sbatch --partition=none"))
        .refused(&["sbatch refused the job", "partition"]);
    scene.script("old", "echo 'error: this worker is too old' >&2; exit 2");
    lab.run(&scene, &format!("{line} --worker old"))
        .ended_with(1, &["after 3 submissions", "this worker is too old"]);

    let run = lab.start_in(&scene, &format!("{line} --jobs 500"));
    wait_until("a game was held", || bots_on_workers(&scene, &run) >= 1);
    run.signal_group(Signal::INT);
    run.wait().ended_with(130, &[]);
    assert_eq!(tasks(&lab, &scene), []);
    wait_until("the bots had gone", || scene.survivors().is_empty());
    release(&scene);
    lab.run(&scene, &line).succeeded();
    assert_same_as_local(&scene, "r");
}

#[test]
#[ignore = "needs GNU parallel, an ssh server and root"]
fn parallel_over_ssh_gives_the_local_result_through_a_logout_ctrl_c_and_a_dead_host() {
    let (lab, scene) = (Lab::start("ssh.sh"), with_local_run("--schedule swiss"));
    scene.write("hosts.txt", "lab1\r\nlab2 # by the window\r\n");
    let line = format!(
        "testgame tournament {FIELD} {} --schedule swiss --out 'r {{}} $x' --engine parallel --jobs 1",
        rogue::shared()
    );
    let first = lab.start_in(&scene, &format!("{line} --hosts hosts.txt"));
    wait_until("both hosts held a game", || bots_on_workers(&scene, &first) >= 2);
    first.signal_group(Signal::HUP);
    first.wait().ended_with(130, &["The workers go on"]);

    let second = lab.start_in(&scene, &format!("{line} --hosts hosts.txt"));
    wait_until("it attached", || second.stderr().contains("Attached"));
    second.signal_group(Signal::INT);
    assert!(!second.wait().stderr.contains("Submitted"));
    wait_until("the bots had gone", || scene.survivors().is_empty());
    release(&scene);
    assert_has(
        &lab.run(&scene, &format!("{line} --hosts dead,lab1,lab2")).succeeded(),
        &["Points against"],
    );
    fs::rename(scene.path("r {} $x"), scene.path("r")).unwrap();
    assert_same_as_local(&scene, "r");
}

#[test]
#[ignore = "needs Slurm, GNU parallel, an ssh server and root"]
fn nothing_is_left_on_a_cluster_after_a_budget_even_if_the_user_has_logged_out() {
    for (script, engine) in [("slurm.sh", "slurm"), ("ssh.sh", "parallel --hosts lab1")] {
        let (lab, scene) = (Lab::start(script), with_local_run(""));
        scene
            .run(&format!("tournament {FIELD} {} --plan-only --out r", rogue::shared()))
            .succeeded();
        let line =
            format!("testgame tournament --out r --time-budget 8s --engine {engine} --jobs 1");
        let is_empty = || {
            scene.survivors().is_empty() && (engine != "slurm" || tasks(&lab, &scene).is_empty())
        };
        lab.run(&scene, &line).ended_with(0, &["is used up", &format!("Go on with: {line}\n")]);
        wait_until("the workers had gone", is_empty);

        scene.shell("rm -f r/cluster/*.log");
        let left = lab.start_in(&scene, &line);
        wait_until("a game was held", || bots_on_workers(&scene, &left) >= 1);
        left.signal_group(Signal::HUP);
        left.wait().ended_with(130, &["The workers go on"]);
        wait_until("a worker stopped by itself", || {
            scene.shell("cat r/cluster/*.log").contains("The time budget is used up")
        });
        wait_until("the others had gone too", is_empty);

        release(&scene);
        lab.run(&scene, &line.replace("8s", "8h").replace("--jobs 1", "--jobs 6")).succeeded();
        assert_same_as_local(&scene, "r");
    }
}
