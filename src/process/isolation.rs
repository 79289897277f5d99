//! Finds the isolation that this kernel offers by trying it, and names what is left open.

use std::ffi::OsString;
#[cfg(target_os = "linux")]
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{
    BatchEnd, BatchLimits, Channel, Exit, Invocation, Sandbox, SandboxSpec, os, own_executable,
    run_to_end,
};
use crate::model::spec::Access;
use crate::model::units::Bytes;

/// Mechanisms named here are left untried, to see how a lesser machine would behave.
const SKIP_VARIABLE: &str = "TESTGAME_WITHOUT";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mechanisms {
    pub namespaces: bool,
    /// Stands in for namespaces, and adds nothing to them.
    pub landlock: bool,
    pub seccomp: bool,
}

impl Mechanisms {
    pub const NONE: Mechanisms = Mechanisms { namespaces: false, landlock: false, seccomp: false };

    /// The strongest set under which a program really starts.
    pub fn available() -> Result<Mechanisms> {
        static FOUND: OnceLock<Mechanisms> = OnceLock::new();
        if let Some(&found) = FOUND.get() {
            return Ok(found);
        }
        let skipped = std::env::var(SKIP_VARIABLE).unwrap_or_default();
        let worth_trying = |name| cfg!(target_os = "linux") && !skipped.contains(name);
        let mut sets = Vec::new();
        for (namespaces, landlock) in [(true, false), (false, true), (false, false)] {
            sets.extend([true, false].map(|seccomp| Mechanisms { namespaces, landlock, seccomp }));
        }
        sets.retain(|set| {
            (!set.namespaces || worth_trying("namespaces"))
                && (!set.landlock || worth_trying("landlock"))
                && (!set.seccomp || worth_trying("seccomp"))
        });
        let mut failure = anyhow::anyhow!("no way to start a program");
        for set in sets {
            match set.try_out(Channel::Pipes) {
                Ok(()) => return Ok(*FOUND.get_or_init(|| set)),
                Err(cause) => failure = cause,
            }
            crate::support::interrupt::check()?;
            tracing::info!(?set, cause = format!("{failure:#}"), "isolation is not available");
        }
        Err(failure)
    }

    /// The nearest to `wanted` that these mechanisms offer.
    pub fn grant(self, wanted: Channel) -> Channel {
        match wanted {
            Channel::Port(_) if !self.has_private_network() => Channel::SharedPort,
            wanted => wanted,
        }
    }

    fn has_private_network(self) -> bool {
        // A container's own seccomp supervisor, for one, leaves no room for ours.
        static CAN_INTERCEPT: OnceLock<bool> = OnceLock::new();
        let can_intercept = || self.try_out(Channel::Port(1)).is_ok();
        self.namespaces
            || self.landlock && self.seccomp && *CAN_INTERCEPT.get_or_init(can_intercept)
    }

    fn try_out(self, channel: Channel) -> Result<()> {
        let sandbox = Sandbox::open(SandboxSpec {
            folder: "/usr".into(),
            access: Access::ReadOnly,
            hidden: Vec::new(),
            shown: Vec::new(),
            cores: Vec::new(),
            mechanisms: self,
            disk: Some(Bytes::mebibytes(1)),
            processes: 64,
            channel,
        })?;
        let words = vec![own_executable()?.to_string_lossy().into(), "--version".into()];
        let limits = BatchLimits { time: Duration::from_secs(30), memory: Bytes::mebibytes(768) };
        match run_to_end(sandbox, Invocation { words, environment: Vec::new() }, limits)? {
            (BatchEnd::Exited(Exit::Status(0)), _) => Ok(()),
            (ending, _) => anyhow::bail!("a trial program {ending}"),
        }
    }

    pub fn any(self) -> bool {
        self != Mechanisms::NONE
    }

    /// What these mechanisms leave a bot free to do. `docs/isolation.md` explains each word.
    pub fn not_enforced(self) -> Vec<&'static str> {
        let Mechanisms { namespaces, landlock, seccomp } = self;
        let promises = [
            ("files", namespaces || landlock && seccomp && os::landlock_guards_truncation()),
            ("signals", namespaces || landlock && os::landlock_guards_signals()),
            ("priorities", namespaces || seccomp),
            ("network", seccomp),
            ("cores", seccomp),
            ("disk", namespaces || landlock),
        ];
        promises.into_iter().filter(|(_, kept)| !kept).map(|(promise, _)| promise).collect()
    }
}

/// The usual homes of keys and tokens. A bot's log goes back to its team.
#[cfg(target_os = "linux")]
fn secret_paths() -> Vec<PathBuf> {
    const IN_HOME: [&str; 8] = [
        ".ssh",
        ".gnupg",
        ".aws",
        ".netrc",
        ".git-credentials",
        ".config/gh",
        ".cargo/credentials.toml",
        ".bash_history",
    ];
    let home = std::env::home_dir().unwrap_or_default();
    IN_HOME.iter().filter_map(|path| home.join(path).canonicalize().ok()).collect()
}

pub fn secret_variables() -> impl Iterator<Item = OsString> {
    const MARKS: [&str; 6] = ["TOKEN", "SECRET", "PASSWORD", "_KEY", "_JWT", "SSH_AUTH"];
    let names = std::env::vars_os().map(|(name, _)| name);
    names.filter(|name| MARKS.iter().any(|mark| name.to_string_lossy().contains(mark)))
}

/// Everything that an isolated sandbox keeps out of sight.
#[cfg(target_os = "linux")]
pub fn hidden_paths(spec: &SandboxSpec) -> Vec<PathBuf> {
    [spec.hidden.clone(), secret_paths(), vec![super::storage::scratch_root()]].concat()
}
