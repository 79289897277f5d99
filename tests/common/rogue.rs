//! The bot of `tests/bots/rogue.rs`, and a look at what is left of bots afterwards.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::{PROGRAMS_VARIABLE, Scene, testgame};

/// Cargo builds it by itself only for a run of every test.
pub fn executable() -> &'static Path {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| {
        if std::env::var_os(PROGRAMS_VARIABLE).is_none() {
            let mut cargo = Command::new(env!("CARGO"));
            cargo
                .args(["build", "--quiet", "--example", "rogue"])
                .args((!cfg!(debug_assertions)).then_some("--release"));
            assert!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
        }
        testgame().with_file_name("examples").join("rogue")
    })
}

/// The flag that shows it to bots where it is not on the `PATH`, as on a worker that ssh starts.
pub fn shared() -> String {
    format!("--share '{}'", executable().display())
}

impl Scene {
    /// Writes a bot that commits these deeds. Its processes can be told by [`Scene::survivors`].
    pub fn rogue(&self, file: &str, orders: &[&str]) {
        let mark = format!("mark={}", self.mark());
        let words =
            [executable().to_str().unwrap(), &mark].into_iter().chain(orders.iter().copied());
        self.script(file, &format!("exec {} \"$@\"", shlex::try_join(words).unwrap()));
    }

    /// An order with which the bot waits for as long as the file `gate/hold` exists. An isolated bot
    /// needs `--share gate`. Its rehearsal, whose seed is 0, does not wait.
    pub fn wait_at_gate(&self, when: &str) -> String {
        fs::create_dir_all(self.path("gate")).unwrap();
        let hold = self.path("gate/hold");
        format!(
            "{when}=sh while [ $TESTGAME_SEED != 0 -a -e {} ]; do sleep 0.02; done",
            hold.display()
        )
    }

    /// A long time for `sleep`, which no other test uses.
    pub fn mark(&self) -> String {
        let name = self.0.path().file_name().unwrap().as_encoded_bytes();
        format!("300.{}", name.iter().map(|byte| format!("{byte:03}")).collect::<String>())
    }

    /// The ids of the processes that have this scene's mark in their command line.
    #[cfg(not(target_os = "linux"))]
    pub fn survivors(&self) -> Vec<i32> {
        let listed = self.shell("ps -A -ww -o pid= -o args=");
        let marked = listed.lines().filter(|line| line.contains(&self.mark()));
        marked.filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect()
    }

    /// The ids of the processes that have this scene's mark in their command line.
    #[cfg(target_os = "linux")]
    pub fn survivors(&self) -> Vec<i32> {
        let mark = self.mark();
        let is_marked = |pid: &i32| {
            fs::read(format!("/proc/{pid}/cmdline"))
                .is_ok_and(|words| String::from_utf8_lossy(&words).contains(&mark))
        };
        let pids = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        pids.filter(is_marked).collect()
    }
}
