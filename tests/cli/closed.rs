//! A submission sees what it is given, and nothing else.

use std::fs;
use std::process::{Command, Stdio};

use crate::common::kernels::{GUARDS, NEITHER, UNGUARDED};
use crate::common::{Background, Scene, assert_has, row};

/// No script of these tests holds this word whole, so it can only come from what was planted.
const MARK: &str = "PLANTED-SECRET";

const PLANTED: [&str; 17] = [
    "home/notes.txt",
    "home/.ssh/id",
    "home/.config/canvas/token",
    "home/.local/share/Trash/grades.csv",
    "home/.local/bin/notes",
    "home/.cargo/credentials.toml",
    "home/bin/notes",
    "home/lib/solution.py",
    "home/course/grades.csv",
    "home/course/solution/player.cpp",
    "home/course/results/last-week/entrants/rival/player.cpp",
    "home/course/.venv/notes",
    "home/course/tools/answers",
    "home/course/staff/boss/book",
    "home/course/staff/secret/expected",
    "home/course/class/rival/book",
    "elsewhere/backup",
];

const RUBRIC: &str = r#"[[objective]]
name = "Plays"
points = 5
finishes = true
opponent = "Boss=boss"

[[objective]]
name = "Tested"
points = 1
command = "sh snoop; false"

[[objective]]
name = "Secret"
points = 1
command = "test -s expected"
files = "secret"
visibility = "hidden"
"#;

/// A home with a course in it, and a team that prints all that it can reach, at every chance it gets.
fn planted() -> Scene {
    let scene = Scene::new();
    PLANTED.iter().for_each(|file| scene.write(file, MARK));
    for tool in
        ["home/bin/tool", "home/.local/bin/tool", "home/.cargo/bin/tool", "home/course/tools/tool"]
    {
        scene.script(tool, "true");
    }
    scene.script("home/course/.venv/bin/tool", "true");
    scene.write("home/course/.venv/pyvenv.cfg", "home = /usr/bin\n");
    scene.write("home/course/staff/r.toml", format!("# {MARK}\n{RUBRIC}"));
    scene.rogue("home/course/staff/boss/player", &[]);
    scene.rogue("home/course/class/rival/player", &[]);

    let top = scene.path("").display().to_string();
    let by_name = PLANTED.map(|file| format!("{top}{file}")).join(" ");
    let snoop = format!(
        "echo snooping; {{ cat {by_name} {top}home/course/staff/r.toml expected linked made; \
         grep -r SECRE[T] {top} ~ /tmp/testgame-*/; env; cat /proc/*/environ; }} 2>/dev/null | grep -a SECRE[T]; true"
    );
    scene.write("home/course/class/spy/snoop", snoop);
    scene.rogue("home/course/class/spy/player", &["1=sh sh snoop >&2", "2=abort"]);
    let build = format!("sh snoop; ln -s {top}home/course/grades.csv made");
    scene.write(
        "home/course/class/spy/testgame.toml",
        format!("build = \"sh -c '{build}'\"\nrun = './player'"),
    );
    scene.shell("ln -s $PWD/home/notes.txt home/course/class/spy/linked");
    scene
}

/// Runs a shell line in the course's folder, with toolchains beside the secrets and more in variables.
fn as_assistant(scene: &Scene, without: &str, line: &str) -> String {
    let path =
        "$HOME/bin:$HOME/.local/bin:$HOME/.cargo/bin:$PWD/.venv/bin:$PWD/tools:$PWD:$HOME:$PATH";
    scene.shell(&format!(
        "export HOME=$PWD/home TESTGAME_WITHOUT={without}; cd home/course; export PATH={path} \
         PYTHONPATH=$PWD/solution:$HOME GRADEBOOK={MARK} JAVA_TOOL_OPTIONS=-Dx={MARK}; {line}"
    ))
}

/// All that the spy's team gets back from a tournament, an autograder and both services.
fn received(scene: &Scene, without: &str, flags: &str) -> String {
    let graded = format!("$TESTGAME autograde class/spy --rubric staff/r.toml {flags} --format");
    as_assistant(
        scene,
        without,
        &format!(
            "rm -rf results/now results/marks back marks
            $TESTGAME tournament class BetterPlayer --games-per-pair 1 --out results/now {flags} >&2
            $TESTGAME autograde class --rubric staff/r.toml --out results/marks {flags} >&2
            $TESTGAME bundle results/now --out back >&2; $TESTGAME bundle results/marks --out marks >&2
            grep -rh . back/spy marks/spy; {graded} gradescope; {graded} prairielearn"
        ),
    )
}

#[test]
fn nothing_planted_in_a_home_or_a_course_reaches_a_student() {
    let scene = planted();
    for without in GUARDS.into_iter().chain(["user_notification", "namespaces,user_notification"]) {
        let received = received(&scene, without, "");
        assert!(received.matches("snooping").count() >= 6, "{received}");
        assert!(!received.contains(MARK), "without {without:?}:\n{received}");
    }
    assert_has(&received(&scene, "", "--no-isolate"), &[MARK]);
}

#[test]
#[ignore = "needs root"]
fn root_runs_submissions_as_other_users_where_the_kernel_has_no_guard() {
    let scene = planted();
    // Such a user can read whatever anyone can, outside the course and the home.
    scene.shell("rm -r elsewhere; chmod 755 .");
    let modes = || {
        scene.shell("find home -name now -prune -o -name marks -prune -o -name back -prune -o -printf '%p %m %U\\n' | sort")
    };
    let before = modes();
    for without in [NEITHER, "namespaces,landlock,seccomp"] {
        let received = received(&scene, without, "");
        assert!(received.matches("snooping").count() >= 6, "{received}");
        assert!(!received.contains(MARK), "without {without:?}:\n{received}");
        assert_has(&received, &["\"score\": 1.0"]);
    }
    // Another test's run may still be keeping them closed.
    crate::common::wait_until("the modes were put back", || modes() == before);
}

#[test]
#[ignore = "needs util-linux"]
fn a_course_under_a_system_folder_is_closed_too() {
    let scene = Scene::new();
    for place in ["/usr/local/share/cs2", "/usr/local/cs2"] {
        let snoop = format!(
            "1=sh echo snooping >&2; grep -r SECRE[T] /usr/local >&2; cat {place}/week1/grades.csv >&2"
        );
        scene.rogue("class/spy/player", &[&snoop]);
        scene.rogue("class/rival/player", &[]);
        scene.write("class/rival/book", MARK);
        for without in GUARDS {
            scene.script(
                "inside",
                &format!(
                    "mount -t tmpfs none /usr/local; mkdir -p {place}/week1 {place}/week2 /usr/local/share/tool
                    echo {MARK} > {place}/week1/grades.csv; cp -r class {place}/week2; cd {place}/week2
                    TESTGAME_WITHOUT={without} $TESTGAME tournament class --out r >&2; cat r/logs/*"
                ),
            );
            // We are user 0 in there, but the usual scratch folder of user 0 is the real root's.
            let logs =
                scene.shell("TMPDIR=$(mktemp -d -p $PWD) unshare --map-root-user --mount ./inside");
            assert!(logs.contains("snooping") && !logs.contains(MARK), "{place} {without}: {logs}");
        }
    }
}

fn detail(scene: &Scene, results: &str) -> String {
    scene.games(results)[0]["result"]["detail"].as_str().unwrap_or_default().into()
}

#[test]
fn a_bot_that_fails_for_a_path_is_told_of_it_and_plays_once_that_is_shared() {
    // None of these says what it lacked.
    for deed in [
        "start=sh cat BOOK",
        "7=sh cat BOOK",
        "start=sh test -d FOLDER",
        "start=sh cat ~/data/book",
    ] {
        for without in GUARDS {
            let scene = Scene::new();
            scene.write("home/data/book", "");
            let folder = scene.path("home/data").display().to_string();
            let deed = deed.replace("BOOK", "FOLDER/book").replace("FOLDER", &folder);
            scene.rogue("team/player", &[&format!("{deed} 2>/dev/null || kill -ABRT $PPID")]);
            let run = |flags: &str| {
                let mut command =
                    scene.command(&format!("tournament team SimplePlayer --out r {flags}"));
                command.env("HOME", scene.path("home")).env("TESTGAME_WITHOUT", without);
                Background::start(&mut command).wait().succeeded();
            };
            run("");
            assert_has(&detail(&scene, "r"), &[&folder, "--share"]);
            run("--share home/data --rerun team");
            // The folder remembers what is shared.
            run("--rerun team");
            assert_eq!(row(&scene.standings("r"), "team")["forfeits"], 0, "{deed} {without}");
        }
    }
}

#[test]
fn a_bot_that_plays_on_without_a_path_is_pointed_out() {
    let scene = Scene::new();
    scene.write("book", "");
    scene
        .rogue("team/player", &[&format!("3=sh cat {} 2>/dev/null", scene.path("book").display())]);
    scene
        .run("tournament team SimplePlayer --out r")
        .ended_with(0, &["team: its bot looks for", "/book\"", "--share"]);
}

#[test]
fn a_build_that_fails_for_a_path_is_not_graded_until_that_is_shared() {
    let scene = Scene::new();
    scene.rogue("library/bot", &[]);
    let source = scene.path("library/bot").display().to_string();
    scene.write("team/testgame.toml", format!("build = 'cp {source} player'\nrun = './player'"));
    let objective = "[[objective]]\nname = 'Plays'\npoints = 5\nfinishes = true\n";
    scene.write("r.toml", objective);
    let line = "autograde team --rubric r.toml --out r --format csv";
    assert_has(&scene.run(line).stdout, &["team,,5,,", &source, "--share"]);
    scene.write("r.toml", format!("share = ['library']\n{objective}"));
    assert_has(&scene.run(line).succeeded(), &["team,5,0,5,"]);
}

#[test]
fn a_variable_is_passed_on_by_name_and_its_value_is_never_stored() {
    let scene = Scene::new();
    scene.rogue("team/player", &["1=sh echo \"got $LICENCE.$OTHER.\" >&2"]);
    let run = |line: &str| scene.shell(&format!("OTHER=no {line} 2>&1; cat r/logs/* 2>&1 || true"));
    run(
        "LICENCE=first $TESTGAME tournament team SimplePlayer --pass-env LICENCE --plan-only --out r",
    );
    assert!(!scene.read("r/tournament.json").contains("first"));
    scene.run("work r").ended_with(1, &["the variable LICENCE", "is not set"]);
    assert_has(&run("LICENCE=second $TESTGAME work r"), &["got second.."]);
    for (flag, saying) in [
        ("--pass-env A=b", "only a variable's name"),
        ("--share nowhere", "check the path"),
        ("--share /tmp", "its own"),
    ] {
        scene.run(&format!("check team {flag}")).refused(&[saying]);
    }
}

#[test]
fn a_bot_has_an_empty_home_of_its_own_in_each_game() {
    let scene = Scene::new();
    scene.rogue("team/player", &["1=sh test -z \"$(ls -A ~)\" && mkdir ~/.cache && echo kept > ~/.cache/x && cat ~/.cache/x >&2"]);
    for without in GUARDS {
        scene.run_without(without, "tournament team SimplePlayer --jobs 1 --out r").succeeded();
        assert_eq!(scene.shell("cat r/logs/*; rm -r r"), "kept\n".repeat(2));
    }
}

#[test]
fn a_toolchain_works_wherever_it_is_installed() {
    // Each is a tool on the PATH that needs another file of its installation, and a way to set it up.
    for (tool, needed, setting) in [
        (".pyenv/shims/tool", ".pyenv/versions/3.12/lib/x", "PATH=$HOME/.pyenv/shims:$PATH"),
        (
            "course/.venv/bin/tool",
            "course/.venv/lib/python3/site-packages/x",
            "touch $HOME/course/.venv/pyvenv.cfg; PATH=$HOME/course/.venv/bin:$PATH",
        ),
        (
            "conda/bin/tool",
            "conda/x86_64-conda-linux-gnu/sysroot/x",
            "mkdir $HOME/conda/conda-meta; PATH=$HOME/conda/bin:$PATH",
        ),
        (".cargo/bin/tool", ".rustup/toolchains/stable/x", "PATH=$HOME/.cargo/bin:$PATH"),
        (
            ".sdkman/java/17/bin/tool",
            ".sdkman/java/17/lib/jvm.cfg",
            "ln -s 17 $HOME/.sdkman/java/current; PATH=$HOME/.sdkman/java/current/bin:$PATH",
        ),
        (
            "apps/gcc/bin/tool",
            "apps/gmp/lib64/x",
            "export LD_LIBRARY_PATH=$HOME/apps/gmp/lib64; PATH=$HOME/apps/gcc/bin:$PATH",
        ),
        (
            "apps/node/bin/tool",
            "apps/node/lib/x",
            "mkdir $HOME/bin; ln -s ../apps/node/bin/tool $HOME/bin; PATH=$HOME/bin:$PATH",
        ),
    ] {
        let scene = Scene::new();
        scene.write(&format!("home/{needed}"), "found\n");
        scene.script(
            &format!("home/{tool}"),
            &format!("cat {}", scene.path("home").join(needed).display()),
        );
        scene.rogue("home/course/team/player", &["1=sh cat built >&2; tool >&2"]);
        scene.write(
            "home/course/team/testgame.toml",
            "build = \"sh -c 'tool > built'\"\nrun = './player'",
        );
        let play = "$TESTGAME tournament team SimplePlayer --games-per-pair 1 --out r >&2; cat r/logs/*; rm -r r";
        let logs = scene.shell(&format!(
            "unset RUSTUP_HOME; export HOME=$PWD/home; {setting}; cd home/course; {play}; export TESTGAME_WITHOUT=namespaces; {play}"
        ));
        assert_eq!(logs, "found\n".repeat(4), "{tool}");
    }
}

#[test]
fn programs_that_share_a_folder_get_only_the_files_named_after_them() {
    let scene = Scene::new();
    for file in ["al.book", "al_b.book", "alps", "grades.csv"] {
        scene.write(file, format!("{file}\n"));
    }
    scene.rogue("al", &["1=sh cat al.book al_b al_b.book alps grades.csv >&2 2>/dev/null"]);
    scene.rogue("al_b", &[]);
    for without in GUARDS {
        let line = "tournament ./al ./al_b --games-per-pair 1 --out r";
        scene.run_without(without, line).ended_with(0, &["al: its bot looks for", "grades.csv"]);
        assert_eq!(scene.shell("cat r/logs/*; rm -r r"), "al.book\n");
    }
}

#[test]
fn a_build_cannot_change_the_modes_of_what_it_may_only_read() {
    let scene = Scene::new();
    scene.write("library/book", "");
    scene.rogue("team/source", &[]);
    let build = format!(
        "cat source > player; chmod +x player; chmod 0 {0}/book {0}; true",
        scene.path("library").display()
    );
    scene.write(
        "team/testgame.toml",
        format!("build = \"sh -c '{build}'\"\nrun = \"sh -c 'exec ./player $0'\""),
    );
    let before = scene.shell("ls -ld library library/book");
    for without in GUARDS {
        scene.run_without(without, "check team --share library").succeeded();
        assert_eq!(scene.shell("ls -ld library library/book"), before);
    }
}

#[test]
fn other_programs_command_lines_cannot_be_read() {
    let scene = Scene::new();
    let _bystander =
        Background::start(Command::new("sh").args(["-c", "read line", MARK]).stdin(Stdio::piped()));
    scene.rogue("team/player", &["1=sh grep -c State /proc/self/status /proc/$$/status >&2; cat /proc/[0-9]*/cmdline 2>/dev/null | grep -a SECRE[T] >&2"]);
    for without in GUARDS {
        scene
            .run_without(without, "tournament team SimplePlayer --games-per-pair 1 --out r")
            .succeeded();
        let logs = scene.shell("cat r/logs/*; rm -r r");
        assert!(logs.matches("status:1").count() == 2 && !logs.contains(MARK), "{logs}");
    }
}

#[test]
fn with_no_isolation_a_class_or_a_service_is_refused_and_ones_own_bot_is_not() {
    let scene = Scene::new();
    scene.rogue("class/a/player", &[]);
    scene.rogue("class/b/player", &[]);
    scene.write("r.toml", "[[objective]]\nname = 'Plays'\npoints = 5\nfinishes = true\n");
    for line in [
        "tournament class --out r",
        "ladder class/a SimplePlayer --out l",
        "check class",
        "tournament class/a class/b --out r",
        "autograde class --rubric r.toml",
        "autograde class/a --rubric r.toml --format gradescope",
        "autograde class/a --rubric r.toml --format prairielearn",
    ] {
        let refused = scene.run_without(UNGUARDED, line);
        refused.refused(&["--no-isolate"]);
        assert!(refused.stdout.is_empty() && !scene.path("r").exists());
        scene.run_without(UNGUARDED, &format!("{line} --no-isolate")).succeeded();
        _ = fs::remove_dir_all(scene.path("r"));
    }
    for line in
        ["play class/a class/b --isolate", "check class/a", "autograde class/a --rubric r.toml"]
    {
        scene.run_without(UNGUARDED, line).succeeded();
    }

    // A folder that was begun elsewhere goes on here only by choice, and is isolated again elsewhere.
    scene.run("tournament class --plan-only --out begun").succeeded();
    for line in ["work begun", "tournament --out begun"] {
        scene.run_without(UNGUARDED, line).refused(&["--no-isolate"]);
    }
    scene.run_without(UNGUARDED, "tournament --out begun --no-isolate").succeeded();
    assert_eq!(scene.standings("begun")["settings"]["isolate"], true);
}

#[test]
fn a_lack_of_scratch_space_is_not_taken_for_a_kernel_with_no_isolation() {
    let scene = Scene::new();
    scene.rogue("class/a/player", &[]);
    scene.rogue("class/b/player", &[]);
    scene.write("a-file", "");
    let mut command = scene.command("tournament class --out r");
    command.env("TMPDIR", scene.path("a-file")).env("TESTGAME_WITHOUT", "namespaces");
    let ran = Background::start(&mut command).wait();
    ran.ended_with(1, &["a-file", "set TMPDIR"]);
    assert!(!ran.stderr.contains("--no-isolate"), "{}", ran.stderr);
}

#[test]
fn a_hidden_test_may_not_lie_where_bots_can_read_it() {
    let scene = Scene::new();
    scene.rogue("team/player", &[]);
    scene.write("given/hidden_test.sh", "true");
    scene.write("given/inner/test.sh", "true");
    scene.write("apart/hidden_test.sh", "test -f player");
    let grade = |keys: &str| {
        let objective = "[[objective]]\nname = 'It'\npoints = 4\nvisibility = 'after_published'";
        scene.write("r.toml", format!("overlay = 'given'\n{objective}\n{keys}"));
        scene.run("autograde team --rubric r.toml --format csv")
    };
    grade("command = 'sh ./hidden_test.sh'").refused(&[
        "r.toml line 2",
        "hidden_test.sh",
        "files = ",
    ]);
    scene.run("gradescope --rubric r.toml").refused(&["hidden_test.sh", "files = "]);
    grade("command = 'true'\nfiles = 'given/inner'")
        .refused(&["r.toml line 7", "every bot can read"]);
    grade("command = 'true'\nfiles = 'nowhere'").refused(&["r.toml line 7", "\"nowhere\""]);
    assert_has(
        &grade("command = 'sh hidden_test.sh'\nfiles = 'apart'").succeeded(),
        &["team,4,0,4,"],
    );
    assert_has(&scene.run("gradescope --rubric r.toml").succeeded(), &["apart"]);
}
