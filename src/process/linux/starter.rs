//! The keeper's first thread, which only starts programs while a second thread does the rest.
//!
//! The kernel takes longer to compile a seccomp filter than to start a program. A filter binds one
//! thread and all that it starts, so this thread installs it once, and every program of the sandbox
//! inherits it. This has to be the first thread, because `/proc` lists a process's children by
//! thread, and the referee looks for programs under the first.

use std::convert::Infallible;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, Uid, set_parent_process_death_signal};

use super::call_rules::GroupKey;
use super::seccomp::Filter;
use super::spawn::PreparedProgram;
use super::{landlock, other_user};
use crate::support::threads::lock;

/// Holds the restrictions that each program takes on. They do not bind the keeper's other threads.
pub struct Starter {
    pub(super) landlock: Option<Arc<OwnedFd>>,
    pub(super) other_user: Option<Uid>,
    pub(super) filter: Option<Filter>,
    pub(super) group_key: GroupKey,
    pub(super) handover: Arc<Handover>,
}

/// Where the two threads pass a program to each other.
///
/// The filter makes some calls wait for the second thread, which cannot answer while it waits for
/// the first. So the first thread must make no call that `call_rules.rs` leaves to the keeper. It
/// does not even free memory, for which the C library can open a file, and gives each program back.
#[derive(Default)]
pub struct Handover {
    slot: Mutex<HandoverSlot>,
    changed: Condvar,
}

#[derive(Default)]
struct HandoverSlot {
    program: Option<PreparedProgram>,
    outcome: Option<io::Result<Pid>>,
    listener: Option<OwnedFd>,
}

impl Handover {
    /// Has the first thread start a program.
    pub fn start(&self, program: PreparedProgram) -> io::Result<Pid> {
        lock(&self.slot).program = Some(program);
        self.changed.notify_one();
        let mut slot = self.wait_until(|slot| slot.outcome.is_some());
        slot.program = None;
        slot.outcome.take().expect("it was waited for")
    }

    /// The descriptor at which the programs' calls wait. It is there from the first start.
    pub fn take_listener(&self) -> Option<OwnedFd> {
        lock(&self.slot).listener.take()
    }

    fn wait_until(&self, holds: impl Fn(&HandoverSlot) -> bool) -> MutexGuard<'_, HandoverSlot> {
        let waited = self.changed.wait_while(lock(&self.slot), |slot| !holds(slot));
        waited.unwrap_or_else(PoisonError::into_inner)
    }
}

impl Starter {
    /// Runs the `keeper` on a second thread, and starts the programs that it asks for. The process
    /// exits when the keeper returns, so this returns only if there can be no second thread.
    pub fn run_beside(self, keeper: impl FnOnce() + Send + 'static) -> Result<Infallible> {
        let keep_and_exit = || {
            let kept = std::panic::catch_unwind(std::panic::AssertUnwindSafe(keeper));
            std::process::exit(kept.is_err().into());
        };
        thread::Builder::new().spawn(keep_and_exit).context("cannot start a thread")?;
        let installed = self.filter.as_ref().map(Filter::install).transpose();
        let is_installed = installed.is_ok();
        lock(&self.handover.slot).listener = installed.unwrap_or_default().flatten();
        loop {
            let mut slot =
                self.handover.wait_until(|slot| slot.program.is_some() && slot.outcome.is_none());
            let program = slot.program.as_mut().expect("it was waited for");
            slot.outcome = Some(program.spawn(&|| {
                // The real error is replaced, because it could be mistaken for a defect of the program.
                let is_confined = is_installed && self.confine_child();
                if is_confined { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ENOSYS)) }
            }));
            drop(slot);
            self.handover.changed.notify_one();
        }
    }

    /// Runs in a child just before `exec`, and returns whether every step worked.
    fn confine_child(&self) -> bool {
        // A change of user clears the parent-death signal, so the user is changed first.
        self.group_key.lead_new_group()
            && self.other_user.is_none_or(|user| other_user::give_up_root(user).is_ok())
            && set_parent_process_death_signal(Some(Signal::KILL)).is_ok()
            && self.landlock.as_deref().is_none_or(landlock::restrict_self)
    }
}
