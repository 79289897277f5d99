//! Ordinary programs get the same verdict in `play` and at every level of isolation. Where the
//! sandbox has to refuse something, the verdict says so.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::common::kernels::{NEITHER, UNGUARDED};
use crate::common::{Background, Scene, assert_has, rogue, testgame};

/// What `TESTGAME_WITHOUT` is set to: namespaces, Landlock, another user if we are root, and seccomp alone.
const LEVELS: [&str; 4] = ["", "namespaces", NEITHER, UNGUARDED];

/// Between them they lack each feature that a sandbox can do without, and still run everything.
const LESSER_KERNELS: [&str; 2] = [
    "network_namespace,ipc_namespace,mount_setattr,spec_allow",
    "namespaces,landlock_abi2,wait_killable",
];

/// A team whose bot runs a shell command, and plays if that succeeds.
fn team(scene: &Scene, command: &str) {
    let player = rogue::executable().display();
    scene.script("team/player", &format!("{command} || exit 1\nexec {player} \"$@\""));
}

/// Plays one game, and gives its result and all that was shown meanwhile.
fn outcome(command: &mut Command, without: &str) -> (Value, String) {
    let ran = Background::start(command.env("TESTGAME_WITHOUT", without)).wait();
    let shown = ran.stderr.clone();
    let game: Value = serde_json::from_str(&ran.succeeded()).unwrap();
    (game["result"].clone(), shown)
}

fn isolated(scene: &Scene, bot: &str) -> Command {
    scene.command(&format!("play --json --isolate --init-limit 100s {bot} SimplePlayer"))
}

fn verdict(scene: &Scene, bot: &str, without: &str) -> String {
    let (result, shown) = outcome(&mut isolated(scene, bot), without);
    result["detail"].as_str().unwrap_or_else(|| panic!("{without}: {result}\n{shown}")).into()
}

#[track_caller]
fn assert_plays(command: &mut Command, without: &str) {
    let (result, shown) = outcome(command, without);
    assert_eq!(result["kind"], "finished", "without {without:?}: {result}\n{shown}");
}

fn assert_plays_everywhere(scene: &Scene) {
    assert_plays(&mut scene.command("play --json --init-limit 100s team SimplePlayer"), "");
    for without in LEVELS.into_iter().chain(LESSER_KERNELS) {
        assert_plays(&mut isolated(scene, "team"), without);
    }
}

/// The command must play, and must not be told of any refusal when it crashes for its own reasons.
fn assert_ordinary(scene: &Scene, command: &str) {
    team(scene, command);
    assert_plays_everywhere(scene);
    team(scene, &format!("{command} && sleep 0.1 && echo && read request && false"));
    for without in LEVELS {
        let (result, shown) = outcome(&mut isolated(scene, "team"), without);
        assert_has(&shown, &["all done"]);
        assert!(!result["detail"].as_str().unwrap().contains("sandbox"), "{without}: {result}");
    }
}

#[test]
#[ignore = "needs Python"]
fn python_has_pools_a_manager_temporary_files_shared_memory_and_asyncio() {
    let scene = Scene::new();
    scene.write("team/ordinary.py", include_str!("../bots/ordinary/ordinary.py"));
    assert_ordinary(&scene, "python3 ordinary.py");

    // A socket's path is limited to 107 bytes.
    let long = "long".repeat(25);
    fs::create_dir(scene.path(&long)).unwrap();
    team(&scene, "python3 ordinary.py");
    for without in LEVELS {
        assert_plays(isolated(&scene, "team").env("TMPDIR", scene.path(&long)), without);
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp_has_threads_temporary_files_and_each_kind_of_shared_memory() {
    let scene = Scene::new();
    scene.write("ordinary.cpp", include_str!("../bots/ordinary/ordinary.cpp"));
    scene.shell("mkdir team; g++ -std=c++17 -pthread ordinary.cpp -o team/ordinary -lrt");
    assert_ordinary(&scene, "./ordinary");
}

#[test]
#[ignore = "needs Java"]
fn java_has_threads_temporary_files_and_child_processes() {
    let scene = Scene::new();
    scene.write("Ordinary.java", include_str!("../bots/ordinary/Ordinary.java"));
    scene.shell("javac -d team Ordinary.java");
    assert_ordinary(&scene, "java Ordinary");
}

#[test]
fn a_file_of_the_hosts_does_not_take_a_name_in_tmp() {
    let (scene, host) = (Scene::new(), tempfile::NamedTempFile::new_in("/tmp").unwrap());
    fs::write(&host, "host").unwrap();
    let path = host.path().display();
    let write = format!("test -z \"$(ls -A $TMPDIR)\" && echo bot > {path} && grep -q bot {path}");
    team(&scene, &format!("{write} && rm {path}"));
    for without in LEVELS.into_iter().chain(LESSER_KERNELS) {
        assert_plays(&mut isolated(&scene, "team"), without);
    }
    team(&scene, &write);
    assert_plays(&mut isolated(&scene, "team"), "user_notification");
    assert_eq!(fs::read_to_string(&host).unwrap(), "host");
}

#[test]
fn a_bare_program_in_tmp_itself_reads_the_files_named_after_it() {
    let scene = Scene::new();
    let bot = tempfile::Builder::new().prefix("bot").tempfile_in("/tmp").unwrap().into_temp_path();
    let book = tempfile::TempPath::try_from_path(bot.with_extension("book")).unwrap();
    fs::write(&book, "").unwrap();
    team(&scene, &format!("cat {}", book.file_name().unwrap().display()));
    scene.shell(&format!("cp -p team/player {}", bot.display()));
    for without in LEVELS.into_iter().chain(["user_notification"]) {
        assert_plays(&mut isolated(&scene, bot.to_str().unwrap()), without);
    }
}

#[test]
fn a_build_moves_files_between_its_folders_under_the_first_landlock() {
    let scene = Scene::new();
    team(&scene, "cat to/linked to/moved");
    // Unlike `ln`, `mv` copies a file that it cannot move, which gives it a new inode.
    let moves = "mkdir from to; : > from/a; ln from/a to/linked; mv from/a to/moved";
    scene.script("team/build", &format!("{moves}; test to/linked -ef to/moved"));
    scene.write("team/testgame.toml", "build = './build'\nrun = './player'");
    let mut command = scene.command("tournament team SimplePlayer --games-per-pair 1 --out r");
    Background::start(command.env("TESTGAME_WITHOUT", "namespaces,landlock_abi2"))
        .wait()
        .succeeded();
    assert_eq!(scene.games("r")[0]["result"]["kind"], "finished");
}

#[test]
fn a_refused_write_is_named_once_even_if_the_bot_says_nothing() {
    let scene = Scene::new();
    for quiet in ["", "exec 2>/dev/null"] {
        scene.script("bots/bare", &format!("{quiet}\necho > first; echo > notes; exit 1"));
        for without in &LEVELS[..2] {
            let verdict = verdict(&scene, "bots/bare", without);
            assert_has(&verdict, &["The sandbox refused a write to", "notes", "$TMPDIR"]);
            assert_eq!(verdict.matches("sandbox").count(), 1, "{verdict}");
        }
    }
    let checked = scene.run("check bots/bare");
    assert_has(&(checked.stdout + &checked.stderr), &["The sandbox refused a write"]);
    scene.script("bots/bare", "echo > notes; exit 1");
    for without in ["user_notification", "namespaces,user_notification"] {
        assert_has(&verdict(&scene, "bots/bare", without), &["The sandbox refused", "$TMPDIR"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn each_refused_call_is_named() {
    let scene = Scene::new();
    fs::create_dir(scene.path("shared")).unwrap();
    let socket = scene.path("shared/socket");
    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    for (statement, named) in [
        ("socket().bind(('127.0.0.1', 0))", "a network socket"),
        ("socket(type=SOCK_DGRAM)", "a network socket"),
        ("socketpair(type=SOCK_RAW)", "a datagram socket"),
        (&format!("socket(AF_UNIX).connect('{}')", socket.display()), "the socket"),
        ("os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))", "scheduling priority"),
        ("assert CDLL(None).semget(0, 1, 0o600) >= 0", "System V semaphore"),
        ("assert CDLL(None).shmget(0, 2**31 - 1, 0o600) >= 0", "System V shared memory"),
    ] {
        let imports = "import os; from socket import *; from ctypes import CDLL";
        team(&scene, &format!("python3 -c \"{imports}; {statement}\" 2>/dev/null"));
        for without in LEVELS {
            assert_has(
                &verdict(&scene, "team --share shared", without),
                &["The sandbox refused", named],
            );
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_wait_that_a_freeze_interrupts_is_named_even_if_the_bot_says_nothing() {
    let scene = Scene::new();
    scene.write("interrupted.cpp", include_str!("../bots/ordinary/interrupted.cpp"));
    scene.shell("g++ interrupted.cpp -o interrupted");
    for without in LEVELS {
        assert_has(&verdict(&scene, "./interrupted", without), &["status 1", "epoll_wait"]);
    }
}

/// Plays the team with `TMPDIR` on a file system of the test's own, which has these options.
fn play_with_scratch_space(scene: &Scene, options: &str) -> crate::common::Ran {
    let mount = format!("mkdir -p scratch && mount -t tmpfs -o {options} tmpfs scratch");
    let play = format!("TMPDIR=$PWD/scratch {} play team SimplePlayer", testgame().display());
    let mut unshare = scene.inside(Command::new("unshare"));
    Background::start(unshare.args(["-rm", "sh", "-c", &format!("{mount} && {play}")])).wait()
}

#[test]
fn scratch_space_that_is_full_or_noexec_is_the_hosts_failure() {
    let scene = Scene::new();
    team(&scene, "true");
    scene.write("team/book", vec![1; 1 << 20]);
    // There is room for the copy that is built, and not for the game's own.
    play_with_scratch_space(&scene, "size=1536k").ended_with(1, &["scratch", "TMPDIR"]);
    for run in ["./player", "sh -c ./player"] {
        scene.write("team/testgame.toml", format!("run = '{run}'"));
        play_with_scratch_space(&scene, "noexec").ended_with(1, &["scratch", "noexec", "TMPDIR"]);
    }
}
