//! Puts the mechanisms of isolation together for a keeper and the programs that it starts.

use std::io;
use std::net::TcpListener;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

use super::call::CallQueue;
use super::files::FileSupervisor;
use super::namespaces::{self, Namespaces};
use super::network::{self, Route};
use super::other_user::OtherUser;
use super::own_folders::OwnFolders;
use super::seccomp::Filter;
use super::segments::Segments;
use super::sockets::Sockets;
use super::spawn::spawn;
use super::supervisor::Supervisor;
use super::{call_rules, landlock};
use crate::process::spec::SpawnSpec;
use crate::process::storage::Storage;
use crate::process::{Channel, Denial, Lookups, SandboxSpec, control};

pub struct Confinement {
    restrictions: Restrictions,
    namespaces: Namespaces,
    supervisor: Option<Supervisor>,
    /// The socket on which each new program sends the keeper its queue of calls.
    from_program: UnixStream,
}

/// The restrictions that each program takes on just before `exec`. They do not bind the keeper.
struct Restrictions {
    landlock: Option<Arc<OwnedFd>>,
    other_user: Option<OtherUser>,
    filter: Option<Filter>,
    to_keeper: UnixStream,
}

/// Makes this process the keeper of a sandbox. With namespaces it forks, and only the child
/// returns.
pub fn enter(spec: &SandboxSpec) -> Result<(Storage, Confinement)> {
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
    let filter = || Filter::new(&call_rules::rules(spec, namespaces), mechanisms.supervisor);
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
    let (from_program, to_keeper) = UnixStream::pair()?;
    from_program.set_nonblocking(true)?;
    let restrictions = Restrictions { landlock, other_user, filter, to_keeper };
    Ok((storage, Confinement { restrictions, namespaces, supervisor, from_program }))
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
        spawn(program, &|| {
            // A change of user clears the parent-death signal, so the user is changed first.
            let applied = self
                .restrictions
                .other_user
                .as_ref()
                .is_none_or(|user| user.give_up_root().is_ok())
                && set_parent_process_death_signal(Some(Signal::KILL)).is_ok()
                && self.restrictions.landlock.as_deref().is_none_or(landlock::restrict_self)
                && self.restrictions.install_filter().is_ok();
            // The real error is replaced, because it could be mistaken for a defect of the program.
            if applied { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ENOSYS)) }
        })
    }

    /// Takes charge of the calls of the program that has just been started.
    pub fn supervise(&mut self) -> Result<()> {
        let Some(supervisor) = &mut self.supervisor else { return Ok(()) };
        let (_, mut sent) = control::receive_bytes(&self.from_program, &mut [0])?;
        let queue = CallQueue::new(sent.pop().context("too many open files")?);
        supervisor.queue = Some(queue.context("this kernel's seccomp is too old")?);
        Ok(())
    }

    /// Becomes readable when a program waits for [`Confinement::answer_call`], and hangs up when
    /// no process is left to call.
    pub fn calls(&self) -> Option<BorrowedFd<'_>> {
        self.supervisor.as_ref()?.queue.as_ref().map(CallQueue::descriptor)
    }

    pub fn answer_call(&mut self) {
        if let Some(supervisor) = &mut self.supervisor {
            supervisor.answer_call();
        }
    }

    pub fn stop_listening(&mut self) {
        if let Some(supervisor) = &mut self.supervisor {
            supervisor.queue = None;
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

impl Restrictions {
    fn install_filter(&self) -> io::Result<()> {
        if let Some(listener) = self.filter.as_ref().map(Filter::install).transpose()?.flatten() {
            control::send_bytes(&self.to_keeper, &[0], &[listener.as_fd()])?;
        }
        Ok(())
    }
}
