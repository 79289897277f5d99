//! Finds the isolation that this kernel offers by trying it, and names what is left open.

use std::fs::File;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};

use super::host_watch::ensure_spare_tasks;
use super::omissions::{self, is_omitted};
use super::storage::Storage;
use super::{
    BatchEnd, BatchLimits, Channel, Exit, Grants, Invocation, Mechanisms, Sandbox, SandboxSpec, os,
    own_executable, run_to_end,
};
use crate::model::{Access, Bytes};

/// Upper bounds on the processes that a trial needs, and on the descriptors in any one of them.
const TRIAL_TASKS: u32 = 4;
const TRIAL_DESCRIPTORS: usize = 16;

impl Mechanisms {
    /// The strongest set of mechanisms under which a trial program really runs. If the host's state
    /// would explain a failed trial, that is an error, so a shortage does not weaken the isolation.
    pub fn available() -> Result<Mechanisms> {
        static FOUND: OnceLock<Mechanisms> = OnceLock::new();
        if let Some(&found) = FOUND.get() {
            return Ok(found);
        }
        omissions::refuse_unknown_words()?;
        let worth_trying = |name| os::ABILITIES.isolates && !is_omitted(name);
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
        // A container's own supervisor, for example, rules out ours.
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
            set.rule_out_host()?;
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

    /// Fails if the host lacks something that a trial needs, other than these mechanisms. The
    /// trial's own error is ambiguous: `ENOSPC` can mean a full disk or forbidden namespaces.
    fn rule_out_host(self) -> Result<()> {
        let spare = (0..TRIAL_DESCRIPTORS).map(|_| File::open("/dev/null"));
        spare.collect::<Result<Vec<_>, _>>().context("cannot start a sandbox; raise ulimit -n")?;
        ensure_spare_tasks(TRIAL_TASKS)?;
        if !self.namespaces {
            // Without mounts of its own, a sandbox needs scratch folders on the host's disk.
            Storage::copied(&self.trial_spec(Channel::Pipes)?)?;
        }
        Ok(())
    }

    fn trial_spec(self, channel: Channel) -> Result<SandboxSpec> {
        Ok(SandboxSpec {
            folder: "/".into(),
            access: Access::ReadOnly,
            view: Grants::own_view()?.into(),
            notes_lookups: false,
            cores: Vec::new(),
            mechanisms: self,
            disk: Some(Bytes::mebibytes(1)),
            processes: 64,
            channel,
        })
    }

    fn try_out(self, channel: Channel) -> Result<()> {
        let sandbox = Sandbox::open(self.trial_spec(channel)?)?;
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
