//! Moves a keeper into user, mount, PID, network and IPC namespaces of its own.

use std::{fs, io};

use anyhow::Result;
use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Resource, Signal, WaitOptions, getegid, geteuid, set_parent_process_death_signal, waitpid,
};
use rustix::thread::{CapabilitySet, UnshareFlags, capabilities, unshare_unsafe};

use super::mounts;
use crate::process::storage::Storage;
use crate::process::{SandboxSpec, unix};

/// Returns in the first process of the new PID namespace. The caller waits for that and exits.
pub fn enter(spec: &SandboxSpec) -> Result<Storage> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let all = UnshareFlags::NEWUSER
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    // SAFETY: the hazard is unsharing the descriptor table, which these flags do not.
    unsafe { unshare_unsafe(all) }?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;

    // SAFETY: a keeper has one thread, so the child's memory is in a consistent state.
    match unsafe { libc::fork() } {
        ..0 => return Err(io::Error::last_os_error().into()),
        0 => set_parent_process_death_signal(Some(Signal::KILL))?,
        child => {
            let _ = retry_on_intr(|| waitpid(Pid::from_raw(child), WaitOptions::empty()));
            std::process::exit(0);
        }
    }
    let storage = mounts::arrange(spec)?;
    // Here the limit counts this sandbox alone. It is a backstop: the verdict comes from sampling.
    unix::lower_limit(Resource::Nproc, u64::from(spec.processes) * 2)?;
    Ok(storage)
}

/// Sees to it that programs started from here have no capabilities, even as root.
pub fn withhold_capabilities() -> Result<()> {
    if capabilities(None)?.effective.contains(CapabilitySet::SETPCAP) {
        // SAFETY: the call takes no pointers, and fails past the last capability.
        let drop =
            |capability: libc::c_ulong| unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability) };
        (0..).find(|&capability| drop(capability) != 0);
    }
    Ok(())
}
