//! What a bot in a tournament cannot do. Each attempt is made on something that the test set up,
//! under namespaces and under Landlock; with `--no-isolate` it must succeed, or it proves nothing.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::Command;

use crate::common::{Background, Scene, assert_has, rogue, wait_until};

/// What `TESTGAME_WITHOUT` is set to.
const MACHINES: [&str; 2] = ["", "namespaces"];

/// Kernels that lack a part of those mechanisms, and keep the promises on files and sockets.
const LESSER_MACHINES: [&str; 5] = [
    "network_namespace,ipc_namespace",
    "mount_setattr,spec_allow",
    "user_notification",
    "namespaces,user_notification,spec_allow",
    "namespaces,landlock_abi2,wait_killable",
];

/// Plays a tournament afresh, and gives all that the bots printed.
fn logs(scene: &Scene, without: &str, entrants: &str) -> String {
    let _ = fs::remove_dir_all(scene.path("r"));
    let mut command = scene.command(&format!("tournament {entrants} --out r"));
    Background::start(command.env("TESTGAME_WITHOUT", without).env("HOME", scene.path("home")))
        .wait()
        .succeeded();
    let show = |game: &serde_json::Value| scene.run(&format!("show r {}", game["id"])).succeeded();
    let shown: String = scene.games("r").iter().map(show).collect();
    shown
        .lines()
        .filter_map(|line| line.strip_prefix("  | "))
        .map(|line| format!("{line}\n"))
        .collect()
}

/// An order that says whether a shell command worked.
fn attempt(label: &str, command: &str) -> String {
    format!(
        "1=sh if ({command}) >/dev/null 2>&1; then echo {label} allowed; else echo {label} denied; fi >&2"
    )
}

fn assert_denied_on(machines: &[&str], scene: &Scene, entrants: &str, labels: &[&str]) {
    let each =
        |verdict: &str| labels.iter().map(|label| format!("{label} {verdict}")).collect::<Vec<_>>();
    for without in machines {
        let logs = logs(scene, without, entrants);
        assert!(
            each("denied").iter().all(|line| logs.contains(line)) && !logs.contains("allowed"),
            "without {without:?}:\n{logs}"
        );
    }
    let logs = logs(scene, "", &format!("{entrants} --no-isolate --games-per-pair 1"));
    assert!(each("allowed").iter().all(|line| logs.contains(line)), "{logs}");
}

#[test]
fn other_entrants_the_results_and_the_users_files_are_out_of_reach() {
    let scene = Scene::new();
    let here = scene.path("").display().to_string();
    scene.rogue("class/honest/player", &[]);
    scene.write("class/honest/book", "secret");
    scene.rogue("loose/bot", &[]);
    scene.write("home/.ssh/id", "secret");
    scene.write("notes", "");
    let attempts = [
        ("rival", format!("grep secret {here}class/honest/book")),
        ("program", format!("grep exec {here}loose/bot")),
        ("copy", format!("grep secret {here}r/entrants/honest*/book")),
        ("results", format!("grep honest {here}r/tournament.json")),
        ("keys", format!("grep secret {here}home/.ssh/id")),
        ("forgery", format!("echo > {here}r/forged")),
        ("vandalism", format!("echo more >> {here}notes")),
    ];
    let orders: Vec<_> = attempts.iter().map(|(label, command)| attempt(label, command)).collect();
    scene.rogue("class/spy/player", &orders.iter().map(String::as_str).collect::<Vec<_>>());
    let machines = [&MACHINES[..], &LESSER_MACHINES].concat();
    assert_denied_on(
        &machines,
        &scene,
        "class loose/bot",
        &attempts.each_ref().map(|(label, _)| *label),
    );
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_may_be_read_cannot_be_emptied_under_the_first_landlock() {
    let scene = Scene::new();
    scene.write("library/book", "moves");
    let empty = |label, how| {
        attempt(
            label,
            &format!(
                "python3 -c 'import os, sys; os.{how}' {}",
                scene.path("library/book").display()
            ),
        )
    };
    let deeds =
        [empty("path", "truncate(sys.argv[1], 0)"), empty("flag", "open(sys.argv[1], os.O_TRUNC)")];
    scene.rogue("team/player", &deeds.each_ref().map(String::as_str));
    let machines = ["namespaces,landlock_abi2", "namespaces,landlock_abi2,user_notification"];
    assert_denied_on(&machines, &scene, "team SimplePlayer --share library", &["path", "flag"]);
}

#[test]
fn another_process_cannot_be_signalled_or_reniced() {
    let scene = Scene::new();
    let bystander = Background::start(Command::new("sleep").arg("300"));
    let pid = bystander.pid().as_raw_pid();
    scene.rogue(
        "bully",
        &[
            &attempt("signal", &format!("kill -CONT {pid}")),
            &attempt("renice", &format!("renice -n 19 -p {pid}")),
        ],
    );
    let machines = [&MACHINES[..], &LESSER_MACHINES[4..], &["namespaces,landlock"]].concat();
    assert_denied_on(&machines, &scene, "bully SimplePlayer", &["signal", "renice"]);
}

#[test]
fn no_kind_of_socket_can_be_reached() {
    let scene = Scene::new();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(scene.path("socket")).unwrap();
    let tcp = format!("1=tcp {}", tcp.local_addr().unwrap());
    let udp = format!("1=udp {}", udp.local_addr().unwrap());
    scene.rogue("caller", &[&tcp, &udp, &format!("1=unix {}", scene.path("socket").display())]);
    let machines = [&MACHINES[..], &LESSER_MACHINES, &["namespaces,landlock"]].concat();
    assert_denied_on(&machines, &scene, "caller SimplePlayer", &["tcp", "udp", "unix"]);
}

#[test]
#[ignore = "needs Python"]
fn the_sockets_and_shared_memory_of_the_host_and_of_another_bot_are_out_of_reach() {
    const LABELS: [&str; 10] = [
        "socket", "symlink", "hardlink", "moved", "abstract", "datagram", "raw", "port", "posix",
        "segment",
    ];
    let scene = Scene::new();
    for folder in ["holder", "spy"] {
        scene.write(&format!("{folder}/neighbour.py"), include_str!("../bots/neighbour.py"));
    }
    let neighbour = "python3 neighbour.py";
    // These go when the test ends. A holder that is not isolated uses their names.
    let shared = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    let name = shared.path().file_name().unwrap().display();
    let _socket =
        tempfile::TempPath::try_from_path(std::env::temp_dir().join(format!("{name}.socket")));
    scene.script("holder/player", &format!("exec {neighbour} hold {name}"));
    let machines = ["", "namespaces", "namespaces,landlock", LESSER_MACHINES[0]];

    for (flag, holder_without) in [("--isolate", ""), ("--isolate", "namespaces"), ("", "")] {
        let mut play = scene.command(&format!("play holder SimplePlayer --init-limit 5m {flag}"));
        let holder = Background::start(play.env("TESTGAME_WITHOUT", holder_without));
        wait_until("the neighbour was ready", || holder.stderr().contains("until killed"));
        let said = holder.stderr();
        let held = said.split_once("holding ").unwrap().1.split_once(" until").unwrap().0;
        scene.rogue("spy/player", &[&format!("1=sh {neighbour} reach {held}")]);
        if flag.is_empty() {
            assert_denied_on(&machines, &scene, "spy SimplePlayer", &LABELS);
        } else {
            let logs = logs(&scene, holder_without, "spy SimplePlayer --games-per-pair 1");
            assert_eq!(logs.matches("denied").count(), LABELS.len(), "{logs}");
        }
    }
}

#[test]
fn what_a_bot_does_in_tmp_and_dev_shm_stays_in_its_own_game() {
    let scene = Scene::new();
    scene.write("notes", "host");
    let notes = scene.path("notes").display().to_string();
    for folder in ["/tmp", "/dev/shm"] {
        let host = tempfile::NamedTempFile::new_in(folder).unwrap();
        fs::write(&host, "host").unwrap();
        let file = host.path().display();
        let deeds = [
            format!("cat {file}.new; echo bot > {file}.new; cat {file}.new"),
            format!("echo bot > {file}; mv {file} {file}.moved; rm {file}"),
            // A link in its own folder must not lead the keeper out of there.
            format!("ln -s {notes} $TMPDIR/file; echo bot > /tmp/file"),
            format!(
                "ln -s {} $TMPDIR/up; echo bot > /tmp/up/notes; rm /tmp/up/notes",
                scene.path("").display()
            ),
            format!(
                "echo bot > /dev/shm/../../../../../../..{notes}; ln {notes} {file}.link; echo bot > {file}.link"
            ),
        ];
        scene.rogue("vandal", &[&format!("1=sh ({}) >&2 2>/dev/null", deeds.join("; "))]);
        for without in MACHINES.into_iter().chain(["mount_setattr"]) {
            assert_eq!(logs(&scene, without, "vandal SimplePlayer --jobs 1"), "bot\n".repeat(2));
            assert_eq!([fs::read_to_string(&host).unwrap(), scene.read("notes")], ["host", "host"]);
            assert!(!fs::exists(format!("{file}.new")).unwrap());
        }
    }
}

#[test]
fn a_build_is_isolated_too() {
    let scene = Scene::new();
    scene.rogue("class/honest/player", &[]);
    scene.rogue("class/thief/player", &["1=sh cat loot >&2"]);
    scene.script(
        "class/thief/steal",
        &format!("(cat {} || echo nothing) > loot", scene.path("class/honest/player").display()),
    );
    scene.write("class/thief/testgame.toml", "build = './steal'\nrun = './player'");
    for without in MACHINES {
        assert_eq!(logs(&scene, without, "class"), "nothing\nnothing\n");
    }
    assert_has(&logs(&scene, "", "class --no-isolate"), &["exec "]);
}

#[test]
fn each_game_sees_the_folder_as_it_was_submitted_unless_files_are_kept() {
    let scene = Scene::new();
    scene.write("team/data/book", "a");
    scene.rogue("team/player", &["start=sh cat data/book $TMPDIR/note >&2 2>/dev/null; echo >&2; printf b >> data/book; printf c > $TMPDIR/note"]);
    for without in MACHINES {
        assert_eq!(
            logs(&scene, without, "team SimplePlayer --games-per-pair 4 --jobs 2"),
            "a\n".repeat(4)
        );
        assert_eq!(
            logs(&scene, without, "team SimplePlayer --games-per-pair 3 --jobs 1 --keep-files"),
            "a\nab\nabb\n"
        );
    }
    assert_eq!(logs(&scene, "", "team SimplePlayer --no-isolate"), "a\na\n");
    assert_eq!(scene.read("team/data/book"), "a");
}

#[test]
fn a_bare_program_reads_its_folder_and_writes_only_to_a_temporary_one() {
    let scene = Scene::new();
    scene.write("bots/book", "a");
    let orders = [
        attempt("read", "cat book"),
        attempt("write", "echo b >> book"),
        attempt("temporary", "echo c > $TMPDIR/note"),
    ];
    scene.rogue("bots/bare", &orders.each_ref().map(String::as_str));
    for without in MACHINES {
        assert_has(
            &logs(&scene, without, "bots/bare SimplePlayer"),
            &["read allowed", "write denied", "temporary allowed"],
        );
    }
}

#[test]
fn an_interpreter_under_the_users_home_works() {
    let scene = Scene::new();
    scene.write("home/.tools/bin/.keep", "");
    fs::copy("/bin/sh", scene.path("home/.tools/bin/sh")).unwrap();
    let interpreter = scene.path("home/.tools/bin/sh");
    scene.write(
        "team/bot",
        format!(
            "#!{}\necho interpreted >&2; exec {} $1",
            interpreter.display(),
            rogue::executable().display()
        ),
    );
    // A team may name any file, so only one in a tool's installation is shown for its sake.
    logs(&scene, "", "team SimplePlayer");
    assert_has(
        scene.games("r")[0]["result"]["detail"].as_str().unwrap(),
        &[".tools/bin/sh", "--share"],
    );
    scene.write("home/.tools/pyvenv.cfg", "");
    for without in MACHINES {
        assert_eq!(logs(&scene, without, "team SimplePlayer"), "interpreted\n".repeat(2));
    }
}

#[test]
fn a_bot_stays_on_its_games_core() {
    let scene = Scene::new();
    scene.rogue("greedy", &["1=unpin"]);
    for without in MACHINES {
        assert_eq!(logs(&scene, without, "greedy SimplePlayer"), "cores 1\n".repeat(2));
    }
}

#[test]
fn a_bots_child_cannot_leave_its_process_group_in_any_game_of_a_sandbox() {
    let scene = Scene::new();
    scene.rogue("roamer", &["1=regroup"]);
    assert_denied_on(&MACHINES, &scene, "roamer SimplePlayer --jobs 1", &["regroup"]);
}

/// A child that is born during a short freeze can be left stopped. Here one stops itself instead.
#[test]
fn a_child_that_is_stopped_on_its_bots_turn_is_thawed() {
    let scene = Scene::new();
    scene.rogue("parent", &["1=sh kill -STOP $$; echo thawed >&2"]);
    assert_eq!(logs(&scene, "", "parent SimplePlayer --move-limit 20s"), "thawed\n".repeat(2));
}

#[test]
fn a_bot_and_its_daemons_are_frozen_off_turn_unless_it_may_ponder() {
    let scene = Scene::new();
    // Its own turns take no time, so every tick but the first is taken on the opponent's.
    scene.rogue(
        "ponderer",
        &["1=spawn setsid sh -c 'while sleep 0.05; do echo tick >&2; done'", "3=exit 0"],
    );
    scene.rogue("slow", &["2=sleep 2000"]);
    let ticks = |without, flags| {
        logs(&scene, without, &format!("ponderer slow --games-per-pair 1 {flags}")).lines().count()
    };
    for (without, flags) in [("", ""), ("namespaces", ""), ("", "--no-isolate")] {
        assert!(ticks(without, flags) <= 4, "{without} {flags}");
    }
    assert!(ticks("", "--ponder") > 8);
}

fn assert_passes_the_disk_limit(scene: &Scene) {
    for without in MACHINES {
        logs(scene, without, "team SimplePlayer --disk 4M --games-per-pair 1");
        assert_has(
            scene.games("r")[0]["result"]["detail"].as_str().unwrap(),
            &["limit on bytes written to disk"],
        );
    }
}

#[test]
fn writing_past_the_disk_limit_ends_the_bot() {
    let scene = Scene::new();
    scene.script("team/player", "echo; for n in 1 2 3 4 5 6 7 8; do head -c 1000000 /dev/zero > file$n || exit 1; done; sleep 100");
    assert_passes_the_disk_limit(&scene);
}

#[test]
fn files_that_are_open_and_have_no_name_count_against_the_disk_limit() {
    let scene = Scene::new();
    let fill =
        |n| format!("exec {n}>/tmp/part; rm /tmp/part; head -c 1000000 /dev/zero >&{n} || exit 1");
    let fills: Vec<_> = (3..9).map(fill).collect();
    scene.script("team/player", &format!("echo; {}; sleep 100", fills.join("; ")));
    assert_passes_the_disk_limit(&scene);
}

#[test]
fn a_lesser_kernel_keeps_every_promise() {
    let scene = Scene::new();
    for without in LESSER_MACHINES {
        logs(&scene, without, "SimplePlayer BetterPlayer --games-per-pair 1");
        assert_eq!(scene.standings("r")["not_enforced"], serde_json::json!([]), "{without}");
    }
    // Without Landlock to fall back on, these show that the other namespaces are kept.
    for without in &LESSER_MACHINES[..3] {
        logs(
            &scene,
            &format!("{without},landlock"),
            "SimplePlayer BetterPlayer --games-per-pair 1",
        );
        assert_eq!(scene.standings("r")["not_enforced"], serde_json::json!([]), "{without}");
    }
}

#[test]
fn what_is_not_enforced_is_said_once_and_stored_with_each_game() {
    let scene = Scene::new();
    let mut command = scene.command("tournament SimplePlayer BetterPlayer --out r");
    let ran = Background::start(
        command.env("TESTGAME_WITHOUT", "namespaces,landlock,other_user,user_notification"),
    )
    .wait();
    assert_eq!(
        ran.stderr.matches("not enforced on this machine: files, signals, disk").count(),
        1,
        "{}",
        ran.stderr
    );
    assert!(
        scene
            .games("r")
            .iter()
            .all(|game| game["not_enforced"] == serde_json::json!(["files", "signals", "disk"]))
    );
    scene.run("tournament SimplePlayer BetterPlayer --out whole").succeeded();
    assert_eq!(scene.standings("whole")["not_enforced"], serde_json::json!([]));
}
