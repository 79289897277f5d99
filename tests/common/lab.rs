//! A private Slurm or ssh server, on a network that has only loopback. It needs root.

use std::path::Path;
use std::process::Command;

use super::{Background, Ran, Scene, testgame, wait_until};

pub struct Lab {
    /// Every daemon ends with this, since they are in its PID namespace.
    holder: Background,
    home: Scene,
}

impl Lab {
    /// `script` is one of those in `tests/labs`.
    pub fn start(script: &str) -> Lab {
        Lab::with(script, &[])
    }

    /// `settings` are variables that the script reads.
    pub fn with(script: &str, settings: &[(&str, &str)]) -> Lab {
        let home = Scene::new();
        let mut unshare = home.inside(Command::new("unshare"));
        unshare
            .args(["--net", "--pid", "--mount-proc", "--kill-child", "sh"])
            .envs(settings.iter().copied());
        let mut holder = Background::start(
            unshare.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/labs").join(script)),
        );
        wait_until("the lab was ready", || holder.has_ended() || holder.stdout().contains("ready"));
        assert!(!holder.has_ended(), "{}", holder.stderr());
        Lab { holder, home }
    }

    /// Starts a command line on the lab's network.
    pub fn start_in(&self, scene: &Scene, line: &str) -> Background {
        let mut command = scene.inside(Command::new("nsenter"));
        command.arg(format!("--net=/proc/{}/ns/net", self.holder.pid().as_raw_pid()));
        let words = shlex::split(line).unwrap().into_iter();
        command.args(words.map(|word| if word == "testgame" { testgame() } else { word.into() }));
        command
            .env("SLURM_CONF", self.home.path("slurm.conf"))
            .env("PARALLEL_HOME", self.home.path(""));
        Background::start(
            command
                .env("PARALLEL_SSH", format!("ssh -F {}", self.home.path("ssh_config").display())),
        )
    }

    pub fn run(&self, scene: &Scene, line: &str) -> Ran {
        self.start_in(scene, line).wait()
    }
}
