//! Moves a keeper into user, mount and PID namespaces of its own, and if it can, network and IPC.

use std::{fs, io};

use anyhow::{Context, Result};
use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Resource, Signal, WaitOptions, getegid, geteuid, set_parent_process_death_signal, waitpid,
};
use rustix::thread::{CapabilitySet, UnshareFlags, capabilities, unshare_unsafe};

use super::mounts;
use crate::process::omissions::is_omitted;
use crate::process::storage::Storage;
use crate::process::{SandboxSpec, unix};

/// Which of the optional namespaces a sandbox has. A host can switch off each one separately.
#[derive(Clone, Copy, Default)]
pub struct Namespaces {
    pub network: bool,
    pub ipc: bool,
}

/// Forks, and returns in the first process of the new PID namespace. The parent waits and exits.
pub fn enter(spec: &SandboxSpec) -> Result<(Storage, Namespaces)> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    // SAFETY: the hazard is unsharing the descriptor table, which no flag below does.
    let unshare = |flags| unsafe { unshare_unsafe(flags) };
    unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNS | UnshareFlags::NEWPID)?;
    let namespaces = Namespaces {
        network: !is_omitted("network_namespace") && unshare(UnshareFlags::NEWNET).is_ok(),
        ipc: !is_omitted("ipc_namespace") && unshare(UnshareFlags::NEWIPC).is_ok(),
    };
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;

    // SAFETY: the keeper has one thread so far, so the child's memory is in a consistent state.
    match unsafe { libc::fork() } {
        ..0 => return Err(io::Error::last_os_error()).context("cannot start a process"),
        0 => set_parent_process_death_signal(Some(Signal::KILL))?,
        child => {
            let _ = retry_on_intr(|| waitpid(Pid::from_raw(child), WaitOptions::empty()));
            std::process::exit(0);
        }
    }
    let storage = mounts::arrange(spec)?;
    // Here the limit counts this sandbox alone. It is a backstop: the verdict comes from sampling.
    // The keeper's second thread counts too.
    unix::lower_limit(Resource::Nproc, u64::from(spec.processes) * 2 + 1)?;
    Ok((storage, namespaces))
}

/// Ensures that programs started from here have no capabilities, even as root.
pub fn withhold_capabilities() -> Result<()> {
    if capabilities(None)?.effective.contains(CapabilitySet::SETPCAP) {
        // SAFETY: the call takes no pointers, and fails past the last capability.
        let drop =
            |capability: libc::c_ulong| unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability) };
        (0..).find(|&capability| drop(capability) != 0);
    }
    Ok(())
}
