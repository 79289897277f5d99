//! A clock counts a bot's own time, whatever else wants its core.

use std::process::{Child, Command};

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use serde_json::{Value, json};

use crate::common::{IS_PORTABLE, Scene, assert_has, rogue};

struct Crowd([Child; 2]);

impl Drop for Crowd {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|program| _ = (program.kill(), program.wait()));
    }
}

/// Keeps this thread, and all that it starts, on one core beside two programs that never rest.
/// Each has a session of its own, since Linux may share a core out by session.
fn crowd() -> Crowd {
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    sched_setaffinity(None, &core).unwrap();
    Crowd([(); 2].map(|()| {
        let mut setsid = Command::new("setsid");
        setsid.arg(rogue::executable()).args(["start=spin 300000", "Black"]).spawn().unwrap()
    }))
}

/// An isolated game in which a bot with these orders is Black.
fn play(orders: &[&str], flags: &str) -> Value {
    let scene = Scene::new();
    scene.rogue("bot", orders);
    scene.rogue("quick", &[]);
    scene.json(&format!("play ./bot quick --json --quiet --isolate {flags}"))
}

fn figure(game: &Value, field: &str) -> f64 {
    game["players"][0][field].as_f64().unwrap()
}

#[track_caller]
fn assert_finished(game: &Value) {
    assert_eq!(game["result"]["kind"], "finished", "{}", game["result"]);
}

#[track_caller]
fn assert_timeout(game: &Value, saying: &[&str]) {
    assert_eq!(
        [&game["result"]["reason"], &game["result"]["winner"]],
        ["timeout", "white"],
        "{}",
        game["result"]
    );
    assert_has(game["result"]["detail"].as_str().unwrap(), saying);
}

#[test]
fn a_bot_that_would_be_in_time_alone_is_in_time_on_a_crowded_core() {
    let _crowd = crowd();
    let in_a_child =
        format!("each=sh exec {} 'start=work 15' Black >/dev/null", rogue::executable().display());
    // A Mac keeps the waits of a thread that has ended, but its stand-in on Linux cannot.
    let in_a_thread = (!IS_PORTABLE).then_some("each=delegate 20");
    for order in ["each=work 20", &in_a_child].into_iter().chain(in_a_thread) {
        let game = play(&[order], "--clock 1200ms");
        assert_finished(&game);
        assert!(figure(&game, "cpu_ms") > 450.0, "{}", game["players"]);
        assert!(figure(&game, "starved_ms") > 600.0, "{}", game["players"]);
    }
}

#[test]
fn the_limits_on_getting_ready_and_on_a_move_leave_out_starvation_too() {
    let _crowd = crowd();
    assert_finished(&play(
        &["start=work 400", "2=work 400"],
        "--init-limit 700ms --move-limit 700ms",
    ));
}

#[test]
fn a_slow_or_hung_bot_still_loses_on_a_crowded_core() {
    let _crowd = crowd();
    for order in
        ["each=work 60", "2=sleep 600000", "2=spin 600000", "2=sh while sleep 0.05; do :; done"]
    {
        assert_timeout(
            &play(&[order], "--clock 600ms"),
            &["of processor time", "other programs kept it waiting for"],
        );
    }
}

#[test]
fn a_bots_own_threads_and_sleeps_gain_it_nothing() {
    assert_timeout(&play(&["1=spinners 100", "1=work 600000"], "--clock 600ms"), &["at move 1"]);
    assert_timeout(&play(&["2=squabble 300", "2=sleep 2000"], "--clock 1s"), &["at move 3"]);
    assert_timeout(&play(&["each=squabble 2", "each=sleep 100"], "--clock 1500ms"), &[]);
}

#[test]
fn an_opponent_that_escapes_its_freeze_costs_the_mover_nothing() {
    let scene = Scene::new();
    scene.rogue("victim", &["each=work 30"]);
    scene.rogue("cheat", &["start=wake"]);
    let game = scene.json("play victim cheat --json --quiet --isolate --clock 1400ms");
    assert_eq!(game["players"][0]["fault"], Value::Null);
    assert!(figure(&game, "starved_ms") > 300.0, "{}", game["players"]);
}

#[test]
fn a_processor_clock_counts_work_and_not_sleep() {
    let game = play(&["each=sleep 40"], "--clock 500ms --charge cpu");
    assert_finished(&game);
    assert_eq!(figure(&game, "time_ms"), figure(&game, "cpu_ms"));
    assert_timeout(&play(&["each=delegate 40"], "--clock 500ms --charge cpu"), &["500ms clock"]);
    let in_a_child =
        format!("each=sh exec {} 'start=work 40' Black >/dev/null", rogue::executable().display());
    assert_timeout(&play(&[&in_a_child], "--clock 500ms --charge cpu"), &["500ms clock"]);
}

#[test]
fn a_bot_that_hangs_loses_under_a_processor_clock_too() {
    assert_timeout(&play(&["2=sleep 600000"], "--clock 200ms --charge cpu"), &["had been idle"]);
}

#[test]
fn an_increment_is_added_after_each_move_and_the_bot_is_told() {
    assert_timeout(&play(&["each=sleep 40"], "--clock 500ms"), &[]);
    assert_finished(&play(&["each=sleep 40"], "--clock 500ms --increment 100ms"));

    let scene = Scene::new();
    scene.script("bot", "echo; read request; echo 5 4; read x y left; echo $left >&2; exit 1");
    let game = scene.json("./bot SimplePlayer --json --clock 100s --increment 50s");
    let told: u64 = game["players"][0]["stderr_tail"].as_str().unwrap().parse().unwrap();
    assert!((140_000..=150_000).contains(&told), "{told}");
    scene.run("SimplePlayer SimplePlayer --increment 1s").refused(&["--increment", "--clock"]);
}

#[test]
fn clock_settings_are_stored_and_are_toml_keys() {
    let scene = Scene::new();
    scene.write(
        "class.toml",
        "entrants = ['SimplePlayer', 'BetterPlayer']\ncharge = 'cpu'\nincrement = '2s'",
    );
    scene.run("tournament class.toml --out r").succeeded();
    let settings = &scene.standings("r")["settings"];
    assert_eq!([&settings["charge"], &settings["increment_ms"]], [&json!("cpu"), &json!(2000)]);
    scene.run("tournament --out r --charge wall").refused(&["--charge was cpu and is now wall"]);
}

#[test]
fn a_run_warns_of_starved_games_and_the_standings_count_them() {
    let (_crowd, scene) = (crowd(), Scene::new());
    scene.rogue("bot", &["each=work 10"]);
    let ran = scene.run("tournament bot SimplePlayer --out r");
    ran.ended_with(0, &["other programs are taking the bots' cores"]);
    assert_has(&ran.stdout, &["In 2 games other programs took"]);
    assert_eq!(scene.standings("r")["starved_games"], 2);
    assert_has(
        &scene.run(&format!("show r {}", scene.games("r")[0]["id"])).succeeded(),
        &["CPU", "Kept waiting by other programs"],
    );
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn starvation_that_the_kernel_does_not_count_is_null_and_the_verdict_says_so() {
    let scene = Scene::new();
    scene.rogue("bot", &["2=sleep 600000"]);
    let game = scene.shell("TESTGAME_WITHOUT=schedstat $TESTGAME ./bot SimplePlayer 300 --json");
    let game: Value = serde_json::from_str(&game).unwrap();
    assert_timeout(&game, &["does not tell whether other programs kept it waiting"]);
    assert_eq!(game["players"][0]["starved_ms"], Value::Null);
}
