//! Finds the isolation that this kernel offers by trying it, and names what is left open.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;

use super::omissions::is_omitted;
use super::{
    BatchEnd, BatchLimits, Channel, Exit, Grants, Invocation, Mechanisms, Sandbox, SandboxSpec, os,
    own_executable, run_to_end,
};
use crate::model::spec::Access;
use crate::model::units::Bytes;

impl Mechanisms {
    /// The strongest set under which a program really starts.
    pub fn available() -> Result<Mechanisms> {
        static FOUND: OnceLock<Mechanisms> = OnceLock::new();
        if let Some(&found) = FOUND.get() {
            return Ok(found);
        }
        let worth_trying = |name| cfg!(target_os = "linux") && !is_omitted(name);
        let mut sets = Vec::new();
        let guards = [
            (worth_trying("namespaces"), Mechanisms { namespaces: true, ..Mechanisms::NONE }),
            (worth_trying("landlock"), Mechanisms { landlock: true, ..Mechanisms::NONE }),
            (
                worth_trying("other_user") && rustix::process::geteuid().is_root(),
                Mechanisms { other_user: true, ..Mechanisms::NONE },
            ),
            (true, Mechanisms::NONE),
        ];
        for (_, guard) in guards.into_iter().filter(|(is_worth_trying, _)| *is_worth_trying) {
            for (seccomp, supervisor) in [(true, true), (true, false), (false, false)] {
                sets.push(Mechanisms { seccomp, supervisor, ..guard });
            }
        }
        // A container's own supervisor, for one, leaves no room for ours.
        sets.retain(|set| {
            (!set.seccomp || worth_trying("seccomp"))
                && (!set.supervisor || worth_trying("user_notification"))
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

    /// The channel that a program gets when its protocol asks for `wanted`.
    pub fn grant(self, wanted: Channel) -> Channel {
        match wanted {
            Channel::Port(_) if !self.has_private_network() => Channel::SharedPort,
            wanted => wanted,
        }
    }

    fn has_private_network(self) -> bool {
        static HAS_NAMESPACE: OnceLock<bool> = OnceLock::new();
        let has_namespace = || self.try_out(Channel::Port(1024)).is_ok();
        self.supervisor && self.guard_files()
            || self.namespaces && *HAS_NAMESPACE.get_or_init(has_namespace)
    }

    fn try_out(self, channel: Channel) -> Result<()> {
        let sandbox = Sandbox::open(SandboxSpec {
            folder: "/".into(),
            access: Access::ReadOnly,
            view: Grants::own_view()?,
            notes_lookups: false,
            cores: Vec::new(),
            mechanisms: self,
            disk: Some(Bytes::mebibytes(1)),
            processes: 64,
            channel,
        })?;
        let words = vec![own_executable()?.to_string_lossy().into(), "--version".into()];
        let limits = BatchLimits { time: Duration::from_secs(30), memory: Bytes::mebibytes(768) };
        match run_to_end(sandbox, Invocation { words, ..Invocation::default() }, limits)? {
            (BatchEnd::Exited(Exit::Status(0)), _) => Ok(()),
            (ending, _) => anyhow::bail!("a trial program {ending}"),
        }
    }

    /// What these mechanisms leave a bot free to do. `docs/isolation.md` explains each word.
    pub fn not_enforced(self) -> Vec<&'static str> {
        let Mechanisms { namespaces, landlock, other_user, seccomp, supervisor } = self;
        let guards_signals = supervisor || other_user || landlock && os::landlock_guards_signals();
        let promises = [
            ("files", namespaces || landlock && seccomp),
            ("signals", namespaces || guards_signals),
            ("priorities", namespaces || other_user || seccomp),
            ("network", seccomp),
            ("cores", seccomp),
            ("disk", namespaces || landlock),
        ];
        promises.into_iter().filter(|(_, kept)| !kept).map(|(promise, _)| promise).collect()
    }
}
