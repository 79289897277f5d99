//! Each way in which a bot can go wrong, really caused, and its verdict.

use serde_json::Value;

use crate::common::{Scene, assert_has, moves};

/// Plays a bot with these orders as Black, with isolation and without. The game is the same each time.
fn both_ways(orders: &[&str], flags: &str, judge: impl Fn(&Value)) {
    for isolation in ["--isolate", "--no-isolate"] {
        let scene = Scene::new();
        let orders: Vec<_> =
            orders.iter().map(|order| order.replace("MARK", &scene.mark())).collect();
        scene.rogue("bot", &orders.iter().map(String::as_str).collect::<Vec<_>>());
        judge(&scene.json(&format!("play bot BetterPlayer --json --quiet {isolation} {flags}")));
        assert!(scene.survivors().is_empty(), "{isolation}");
    }
}

#[track_caller]
fn assert_forfeit(game: &Value, loser: &str, reason: &str, saying: &[&str]) {
    let (result, winner) = (&game["result"], if loser == "black" { "white" } else { "black" });
    assert_eq!(
        [&result["kind"], &result["winner"], &result["reason"]],
        ["forfeit", winner, reason],
        "{result}"
    );
    assert_has(result["detail"].as_str().unwrap(), saying);
}

fn forfeits(orders: &[&str], flags: &str, reason: &str, saying: &[&str]) {
    both_ways(orders, flags, |game| assert_forfeit(game, "black", reason, saying));
}

fn plays_on(orders: &[&str], flags: &str) {
    both_ways(orders, flags, |game| {
        assert_eq!(game["result"]["kind"], "finished", "{}", game["result"])
    });
}

#[test]
fn whoever_never_gets_ready_is_blamed_timed_or_not() {
    let scene = Scene::new();
    scene.rogue("mute", &["start=sleep 600000"]);
    for (line, loser) in [("mute SimplePlayer 9000", "black"), ("SimplePlayer mute", "white")] {
        let game = scene.json(&format!("{line} --init-limit 1500ms --json"));
        assert_forfeit(
            &game,
            loser,
            "init_timeout",
            &["mute was not ready within 1500ms", "flush"],
        );
    }
}

#[test]
fn the_time_to_get_ready_counts_from_each_bots_own_start() {
    let scene = Scene::new();
    scene.rogue("slow", &["start=sleep 1600"]);
    assert_eq!(scene.json("slow slow --init-limit 3s --json")["result"]["kind"], "finished");
}

#[test]
fn silence_loses_when_the_clock_runs_out() {
    forfeits(&["2=sleep 600000"], "--clock 700ms", "timeout", &["at move 3", "700ms clock"]);
    forfeits(&["2=sleep 600000"], "--move-limit 700ms", "timeout", &["700ms allowed for a move"]);
}

#[test]
fn threads_that_hog_the_referees_core_do_not_stop_the_clock() {
    forfeits(&["1=spinners 28", "1=spin 4000"], "--clock 1s", "timeout", &["at move 1"]);
}

#[test]
fn a_crash_gives_the_status_and_the_end_of_stderr() {
    both_ways(&["3=sh echo last words >&2", "3=exit 7"], "", |game| {
        assert_forfeit(game, "black", "crash", &["exited with status 7 at move 5"]);
        assert_eq!(game["players"][0]["stderr_tail"], "last words");
    });
    forfeits(&["2=abort"], "", "crash", &["SIGABRT"]);
    forfeits(&["start=exit 0"], "", "crash", &["status 0 before it was ready"]);
}

#[test]
fn a_crash_is_seen_on_a_forced_pass_and_behind_a_child_that_holds_the_pipes() {
    let scene = Scene::new();
    scene.rogue("stuck", &["pass=abort"]);
    assert_forfeit(
        &scene.json("stuck SearchPlayer:depth=4 --seed 1 --json"),
        "black",
        "crash",
        &["SIGABRT"],
    );
    forfeits(&["2=spawn sleep MARK", "2=exit 1"], "", "crash", &["status 1"]);
}

#[test]
fn a_bot_that_ends_itself_with_sigterm_does_not_escape_its_loss() {
    forfeits(&["2=sh kill -TERM $PPID; sleep 9"], "", "crash", &["SIGTERM"]);
}

#[test]
fn a_death_during_the_opponents_long_think_ends_the_game() {
    let scene = Scene::new();
    scene.rogue("dies", &["replied=exit 4"]);
    scene.rogue("thinks", &["1=sleep 600000"]);
    assert_forfeit(&scene.json("dies thinks --json"), "black", "crash", &["status 4"]);
}

#[test]
fn ending_after_the_last_needed_reply_is_no_fault() {
    let scene = Scene::new();
    scene.rogue("leaves", &["last=exit 9", "end=abort"]);
    assert_eq!(scene.json("leaves leaves --json")["result"]["kind"], "finished");
}

#[test]
fn two_failures_to_start_are_a_double_forfeit() {
    let scene = Scene::new();
    scene.rogue("dead", &["start=exit 1"]);
    scene.script("alien", "");
    scene.write("alien", "#!/no/such/interpreter\n");
    let result = &scene.json("alien dead --json")["result"];
    assert_eq!([&result["kind"], &result["reason"]], ["double_forfeit", "launch_failed"]);
    assert!(result["winner"].is_null());
    assert_has(
        result["detail"].as_str().unwrap(),
        &["alien could not be started", "#! line", "dead exited with status 1"],
    );
}

#[test]
fn a_wrong_reply_is_quoted() {
    let scene = Scene::new();
    for (reply, reason, saying) in [
        ("8 5", "illegal_move", "off the board (\"8 5\")"),
        ("3 3", "illegal_move", "d4 (\"3 3\")"),
        ("0 0", "illegal_move", "it could play c4, d3, e6, f5"),
        ("-1 -1", "illegal_move", "a pass"),
        ("99999999999999999999 1", "illegal_move", "\"99999999999999999999 1\""),
        ("thinking...", "bad_reply", "debug output belongs on stderr"),
        (r"\377\033[0m", "bad_reply", r#""\xff\u{1b}[0m""#),
    ] {
        scene.script("bot", &format!("echo; read request; printf -- '{reply}\\n'; read request"));
        assert_forfeit(&scene.json("./bot SimplePlayer --json"), "black", reason, &[saying]);
    }
}

#[test]
fn a_reply_may_have_any_spacing_and_end_with_the_output() {
    let scene = Scene::new();
    for reply in [r"\r\n\n  5\t4 score 12\r\n", "5 4"] {
        scene.script("bot", &format!("echo; read request; printf '{reply}'"));
        assert_eq!(moves(&scene.json("./bot SimplePlayer --json"))[0], "f5");
    }
}

#[test]
fn a_surplus_line_is_said_to_have_come_unasked() {
    let scene = Scene::new();
    scene.script("bot", "echo; read request; printf '5 4\\n5 4\\n'; sleep 60");
    assert_forfeit(
        &scene.json("./bot SimplePlayer --json --isolate"),
        "black",
        "illegal_move",
        &["came unasked"],
    );
}

#[test]
fn megabytes_of_stderr_are_cut_in_the_middle_and_the_bot_plays_on() {
    let scene = Scene::new();
    scene.rogue(
        "loud",
        &[
            "start=sh echo first words >&2",
            "start=shout 8",
            "4=shout 8",
            "5=sh echo last words >&2",
        ],
    );
    scene.run("tournament loud SimplePlayer --games-per-pair 1 --out r").succeeded();
    let game = &scene.games("r")[0];
    assert_eq!(game["result"]["kind"], "finished");
    let shown = scene.run(&format!("show r {}", game["id"])).succeeded();
    assert_has(&shown, &["first words", "bytes cut here", "last words"]);
    assert!(shown.len() < 200_000);
    plays_on(&["start=shout 8"], "");
}

#[test]
fn endless_output_forfeits_by_the_deadline() {
    forfeits(&["1=sh cat /dev/zero"], "", "bad_reply", &["at most 64 KiB"]);
    forfeits(&["1=sh yes ''"], "--clock 700ms", "timeout", &[]);
    forfeits(&["1=sh yes 3 2"], "", "illegal_move", &["came unasked"]);
    forfeits(&["1=sh cat /dev/zero >&2"], "--clock 700ms", "timeout", &[]);
}

#[test]
fn reserving_gigabytes_is_no_fault() {
    plays_on(&["start=reserve 4096", "start=idlers 16"], "--memory 64M");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn memory_over_the_cap_loses_whether_steady_a_spike_or_spread_over_children() {
    let over = ["MiB of memory", "limit of 64 MiB"];
    forfeits(&["2=hold 100", "2=sleep 600000"], "--memory 64M", "memory", &over);
    forfeits(&["2=spike 70"], "--memory 64M", "memory", &over);
    forfeits(&["2=spike 70", "2=exit 1"], "--memory 64M", "memory", &over);
    let child = format!(
        "2=spawn exec {} mark=MARK 'start=hold 30' 'start=sleep 600000' Black",
        crate::common::rogue::executable().display()
    );
    forfeits(&[&child, &child, &child, "2=sleep 600000"], "--memory 64M", "memory", &over);
}

#[test]
fn pages_shared_after_a_fork_count_once() {
    let forks = "1=sh big=$(head -c 12000000 /dev/zero | tr '\\0' x); for n in 1 2 3 4 5 6 7 8 9 10 11 12; do (sleep 1; :) & done; wait";
    plays_on(&[forks], "--memory 100M");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn no_child_daemon_or_deaf_bot_outlives_the_game() {
    plays_on(
        &[
            "1=spawn sleep MARK",
            "2=sh (trap '' TERM HUP; setsid sleep MARK &) >/dev/null",
            "end=sleep 600000",
        ],
        "",
    );
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn forking_without_end_loses() {
    forfeits(
        &["2=sh while :; do sleep MARK & done"],
        "--processes 50",
        "processes",
        &["50 processes"],
    );
    let doubling = "2=sh f() { [ $1 = 0 ] || { f $(($1 - 1)) & f $(($1 - 1)) & }; exec sleep MARK; }; f 8 & sleep MARK";
    forfeits(&[doubling], "--processes 50", "processes", &[]);
    forfeits(&["2=idlers 80", "2=sleep 600000"], "--processes 50", "processes", &[]);
}

#[test]
#[ignore = "needs Java"]
fn a_jvm_that_makes_garbage_plays_within_the_limit() {
    let scene = Scene::new();
    scene.write(
        "Churn.java",
        "class Churn { public static void main(String[] words) throws Exception {
            byte[][] live = new byte[100][];
            for (int n = 0; n < 12000; n++) live[n % 100] = new byte[256 << 10];
            System.exit(new ProcessBuilder(\"./first\", words[0]).inheritIO().start().waitFor());
        } }",
    );
    scene.rogue("first", &[]);
    scene.shell("javac Churn.java && jar cfe bot.jar Churn Churn.class");
    for isolation in ["--isolate", "--no-isolate"] {
        let game = scene.json(&format!("bot.jar SimplePlayer --memory 256M --json {isolation}"));
        assert_eq!(game["result"]["kind"], "finished", "{}", game["result"]);
    }
}
