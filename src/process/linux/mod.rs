//! What Linux offers. `portable.rs` has the same items for other systems.
#![allow(unsafe_code)]

mod landlock;
mod machine;
mod mappings;
mod mounts;
mod namespaces;
mod network;
mod seccomp;
mod times;
mod tree;

use std::io;
use std::net::TcpListener;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::process::{Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

pub use self::landlock::{landlock_guards_signals, landlock_guards_truncation};
use self::network::ConnectInterceptor;
use super::SandboxSpec;
use super::storage::Storage;
pub use machine::{
    CoreClaim, allowed_cores, available_memory, claim, current_core, is_claimed,
    out_of_memory_kills, pin_this_thread, shared_memory_in_use, spare_tasks, yield_to_everyone,
};
pub use mappings::{footprint, shared_memory};
pub use times::{core_times, is_runnable, own_wait, process_cpu_time, thread_times, totals};
pub use tree::{children, descendants, own_executable, parent};

/// What each program takes on between `fork` and `exec`, and the keeper itself does not.
pub struct Confinement {
    rules: Arc<Rules>,
    interceptor: Option<ConnectInterceptor>,
}

struct Rules {
    landlock: Option<OwnedFd>,
    seccomp: Option<Vec<libc::sock_filter>>,
}

/// Makes this process the keeper of a sandbox. With namespaces it is a child that returns.
pub fn enter(spec: &SandboxSpec) -> Result<(Storage, Confinement)> {
    // SAFETY: no pointers; it only marks what we inherited, so that no bot inherits it in turn.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    let storage = if spec.mechanisms.namespaces {
        namespaces::enter(spec).context("cannot make namespaces for a bot")?
    } else {
        set_child_subreaper(Some(getpid()))?;
        Storage::copied(spec)?
    };
    if spec.mechanisms.any() {
        rustix::thread::set_no_new_privs(true)?;
        namespaces::withhold_capabilities()?;
    }
    let landlock = spec.mechanisms.landlock.then(|| landlock::ruleset(spec, &storage));
    let seccomp = spec.mechanisms.seccomp.then(|| seccomp::filter(spec));
    let rules = Rules { landlock: landlock.transpose()?, seccomp: seccomp.transpose()? };
    Ok((storage, Confinement { rules: Arc::new(rules), interceptor: None }))
}

impl Confinement {
    /// The listener that programs reach at this port of 127.0.0.1.
    pub fn listen(&mut self, spec: &SandboxSpec, port: u16) -> io::Result<TcpListener> {
        if spec.mechanisms.namespaces {
            return network::listen_in_namespace(port);
        }
        let (interceptor, listener) = ConnectInterceptor::install(port)?;
        self.interceptor = Some(interceptor);
        Ok(listener)
    }

    /// Becomes readable when a program waits for [`Confinement::answer_call`].
    pub fn calls(&self) -> Option<BorrowedFd<'_>> {
        self.interceptor.as_ref().map(ConnectInterceptor::calls)
    }

    pub fn answer_call(&mut self) {
        self.interceptor.iter_mut().for_each(ConnectInterceptor::answer);
    }

    pub fn apply_to(&self, command: &mut Command) {
        let rules = Arc::clone(&self.rules);
        let confine = move || {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            let applied = rules.landlock.as_ref().is_none_or(landlock::restrict_self)
                && rules.seccomp.as_deref().is_none_or(seccomp::install);
            // Not the real cause, which could read as the program's own fault.
            if applied { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ENOSYS)) }
        };
        // SAFETY: the keeper has one thread, and the closure makes only system calls.
        unsafe { command.pre_exec(confine) };
    }
}
