//! Drives the executable as a user does, in a folder of its own.
// Each test program uses a part of this.
#![allow(dead_code)]

pub mod kernels;
pub mod lab;
pub mod rogue;

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::Value;
use tempfile::TempDir;

/// For a machine that is very busy. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Whether the executable has the back end of a Mac, and so no isolation.
pub const IS_PORTABLE: bool = cfg!(any(feature = "portable", not(target_os = "linux")));

/// Names a folder with copies of the programs, for a user who cannot read the checkout.
pub const PROGRAMS_VARIABLE: &str = "TESTGAME_TEST_PROGRAMS";

pub fn testgame() -> PathBuf {
    let copy =
        std::env::var_os(PROGRAMS_VARIABLE).map(|folder| Path::new(&folder).join("testgame"));
    copy.unwrap_or(env!("CARGO_BIN_EXE_testgame").into())
}

/// A working folder that goes when the test ends. Command lines are split as a shell would.
pub struct Scene(TempDir);

impl Scene {
    pub fn new() -> Scene {
        // testgame prints paths with their links resolved, and a Mac's `TMPDIR` is behind a link.
        let temporary = std::env::temp_dir().canonicalize().unwrap();
        Scene(tempfile::Builder::new().prefix("scene").tempdir_in(temporary).unwrap())
    }

    pub fn path(&self, inside: &str) -> PathBuf {
        self.0.path().join(inside)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_else(|cause| panic!("{file}: {cause}"))
    }

    /// An executable shell script.
    pub fn script(&self, file: &str, body: &str) {
        self.write(file, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(file), Permissions::from_mode(0o755)).unwrap();
    }

    /// Runs a shell command here, which must succeed, and gives its output.
    pub fn shell(&self, line: &str) -> String {
        Background::start(self.inside(Command::new("sh")).args(["-ec", line])).wait().succeeded()
    }

    pub fn inside(&self, mut command: Command) -> Command {
        command.current_dir(self.0.path()).env("TESTGAME", testgame()).stdin(Stdio::null());
        // Bots see the programs on the `PATH`, and those of the tests start the rogue bot or a built-in.
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&usual)
            .chain(["examples", ""].map(|name| testgame().with_file_name(name)));
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command.env_remove("RUST_LOG").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Where there is no isolation, this accepts that, as the staff would have to for a class.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.command_as_typed(line);
        let first = line.split(' ').next().unwrap_or_default();
        let runs_a_class = ["tournament", "ladder", "autograde", "check"].contains(&first);
        let names_no_bot = line.starts_with("check --game");
        if IS_PORTABLE && runs_a_class && !names_no_bot && !line.contains("isolate") {
            command.arg("--no-isolate");
        }
        command
    }

    pub fn command_as_typed(&self, line: &str) -> Command {
        let mut command = self.inside(Command::new(testgame()));
        command.args(shlex::split(line).expect("quotation marks are closed"));
        command
    }

    pub fn start(&self, line: &str) -> Background {
        Background::start(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> Ran {
        self.start(line).wait()
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Ran {
        self.write(".input", input);
        Background::start(self.command(line).stdin(File::open(self.path(".input")).unwrap())).wait()
    }

    /// The output of a command that must succeed.
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line).succeeded()).unwrap()
    }

    pub fn games(&self, results: &str) -> Vec<Value> {
        let lines = self.run(&format!("export {results}")).succeeded();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// What has to be equal in two runs with one seed: each game's id, moves and result.
    pub fn move_lists(&self, results: &str) -> Vec<String> {
        let course =
            |game: &Value| format!("{} {} {}", game["id"], moves(game).join(" "), game["result"]);
        let mut courses: Vec<_> = self.games(results).iter().map(course).collect();
        courses.sort();
        courses
    }

    /// The standings, without the one figure that depends on how busy the machine was.
    pub fn placings(&self, results: &str) -> Value {
        let mut standings = self.standings(results);
        standings["starved_games"].take();
        standings
    }

    /// As the run left them.
    pub fn standings(&self, results: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{results}/standings.json"))).unwrap()
    }
}

pub fn moves(game: &Value) -> Vec<&str> {
    game["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|played| played["move"].as_str().unwrap())
        .collect()
}

/// An entrant's row of the standings.
pub fn row<'a>(standings: &'a Value, name: &str) -> &'a Value {
    let found = standings["standings"].as_array().unwrap().iter().find(|row| row["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {:#}", standings["standings"]))
}

/// A process in a group of its own, which is killed if the test ends first.
pub struct Background {
    child: Child,
    output: TempDir,
}

impl Background {
    pub fn start(command: &mut Command) -> Background {
        let output = tempfile::tempdir().unwrap();
        let file = |name| File::create(output.path().join(name)).unwrap();
        let child =
            command.stdout(file("stdout")).stderr(file("stderr")).process_group(0).spawn().unwrap();
        Background { child, output }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// As a terminal sends it.
    pub fn signal_group(&self, signal: Signal) {
        kill_process_group(self.pid(), signal).unwrap();
    }

    fn written(&self, stream: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path().join(stream)).unwrap()).into_owned()
    }

    pub fn stdout(&self) -> String {
        self.written("stdout")
    }

    pub fn stderr(&self) -> String {
        self.written("stderr")
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn wait(mut self) -> Ran {
        let ended = holds_within(PATIENCE, || self.has_ended());
        assert!(ended, "it never ended:\n{}", self.stderr());
        Ran {
            code: self.child.wait().unwrap().code(),
            stdout: self.stdout(),
            stderr: self.stderr(),
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Gives its stdout.
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn ended_with(&self, code: i32, saying: &[&str]) {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        assert_has(&self.stderr, saying);
    }

    #[track_caller]
    pub fn refused(&self, saying: &[&str]) {
        self.ended_with(2, saying);
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

pub fn holds_within(patience: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !condition() {
        if began.elapsed() > patience {
            return false;
        }
        std::thread::sleep(
            (began.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(50)),
        );
    }
    true
}

#[track_caller]
pub fn wait_until(what: &str, condition: impl FnMut() -> bool) {
    assert!(holds_within(PATIENCE, condition), "it never happened that {what}");
}
