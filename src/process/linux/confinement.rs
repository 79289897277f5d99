//! Puts the mechanisms of isolation together for a keeper and the programs that it starts.

use std::io;
use std::net::TcpListener;
use std::os::fd::BorrowedFd;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::process::{Pid, getpid, set_child_subreaper};

use super::call::CallQueue;
use super::call_rules::GroupKey;
use super::files::FileSupervisor;
use super::namespaces::{self, Namespaces};
use super::network::{self, Route};
use super::other_user::OtherUser;
use super::own_folders::OwnFolders;
use super::seccomp::Filter;
use super::segments::Segments;
use super::sockets::Sockets;
use super::spawn::PreparedProgram;
use super::starter::{Handover, Starter};
use super::supervisor::Supervisor;
use super::{call_rules, landlock};
use crate::process::spec::SpawnSpec;
use crate::process::storage::Storage;
use crate::process::{Channel, Denial, Lookups, SandboxSpec};

pub struct Confinement {
    handover: Arc<Handover>,
    namespaces: Namespaces,
    supervisor: Option<Supervisor>,
    _other_user: Option<OtherUser>,
}

/// Makes this process the keeper of a sandbox. With namespaces it forks, and only the child
/// returns.
pub fn enter(spec: &SandboxSpec) -> Result<(Storage, Confinement, Starter)> {
    withhold_descriptors();
    let mechanisms = spec.mechanisms;
    let (mut storage, namespaces) = if mechanisms.namespaces {
        namespaces::enter(spec).context("cannot make namespaces for a bot")?
    } else {
        set_child_subreaper(Some(getpid()))?;
        (Storage::copied(spec)?, Namespaces::default())
    };
    if mechanisms.any() {
        rustix::thread::set_no_new_privs(true)?;
        namespaces::withhold_capabilities()?;
    }
    let other_user = mechanisms.other_user.then(|| OtherUser::enter(spec, &mut storage));
    let other_user = other_user.transpose().context("cannot become another user")?;
    let landlock = mechanisms.landlock.then(|| landlock::ruleset(spec, &storage));
    let landlock = landlock.transpose()?.map(Arc::new);
    let group_key = GroupKey::random();
    let filter =
        || Filter::new(&call_rules::rules(spec, namespaces, group_key), mechanisms.supervisor);
    let filter = mechanisms.seccomp.then(filter).transpose()?;
    let supervisor = mechanisms.supervisor.then(|| {
        let own = OwnFolders::new(spec, &storage);
        let route = if spec.channel == Channel::SharedPort { Route::Host } else { Route::Nowhere };
        Supervisor::new(
            Sockets::new(route, own.clone(), namespaces.network, landlock.clone()),
            FileSupervisor::new(own, spec, &storage),
            Segments::new(spec.disk.map_or(u64::MAX, |disk| disk.0)),
        )
    });
    let handover = Arc::<Handover>::default();
    let starter = Starter {
        landlock,
        other_user: other_user.as_ref().map(|other| other.user),
        filter,
        group_key,
        handover: Arc::clone(&handover),
    };
    Ok((
        storage,
        Confinement { handover, namespaces, supervisor, _other_user: other_user },
        starter,
    ))
}

/// Marks the descriptors that we inherited, so that no program inherits them in turn.
fn withhold_descriptors() {
    // SAFETY: the call takes no pointers, and closes nothing.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } == 0
    {
        return;
    }
    // Before Linux 5.11 each has to be marked by itself.
    let entries = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok());
    for number in numbers.filter(|&number| number >= 3) {
        // SAFETY: as above.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

impl Confinement {
    /// Opens the listener that programs reach at this port of 127.0.0.1.
    pub fn listen(&mut self, port: u16) -> io::Result<TcpListener> {
        let (route, listener) = match (self.namespaces.network, &self.supervisor) {
            (true, _) => (Route::Namespace(port), network::listen_in_namespace(port)?),
            (false, Some(_)) => Route::emulated(port)?,
            (false, None) => return Err(io::ErrorKind::Unsupported.into()),
        };
        if let Some(supervisor) = &mut self.supervisor {
            supervisor.sockets.route = route;
        }
        Ok(listener)
    }

    /// Starts a program. [`Confinement::supervise`] must follow, whether or not this succeeds.
    pub fn spawn(&self, program: &SpawnSpec) -> io::Result<Pid> {
        self.handover.start(PreparedProgram::new(program)?)
    }

    /// Takes charge of the calls of the program that has just been started.
    pub fn supervise(&mut self) -> Result<()> {
        let Some(supervisor @ Supervisor { queue: None, .. }) = &mut self.supervisor else {
            return Ok(());
        };
        let queue =
            CallQueue::new(self.handover.take_listener().context("the filter is not in place")?);
        supervisor.queue = Some(queue.context("this kernel's seccomp is too old")?);
        Ok(())
    }

    /// Becomes readable when a program waits for [`Confinement::answer_call`].
    pub fn calls(&self) -> Option<BorrowedFd<'_>> {
        self.supervisor.as_ref()?.queue.as_ref().map(CallQueue::descriptor)
    }

    pub fn answer_call(&mut self) {
        if let Some(supervisor) = &mut self.supervisor {
            supervisor.answer_call();
        }
    }

    /// Whether the call that was just answered had the kernel reap a process's children.
    pub fn take_discards_children(&mut self) -> bool {
        self.supervisor.as_mut().is_some_and(|one| std::mem::take(&mut one.discards_children))
    }

    /// Call this when no process is left. Returns the program's denials and lookups.
    pub fn finish(&mut self) -> (Vec<Denial>, Option<Lookups>) {
        self.supervisor.as_mut().map(Supervisor::finish).unwrap_or_default()
    }
}
