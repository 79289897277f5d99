//! Small wrappers around Unix calls. All the `unsafe` code that is not for Linux alone is here.
#![allow(unsafe_code)]

use std::io;
use std::mem::zeroed;
use std::os::unix::net::UnixStream;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, getpid, getrlimit, setrlimit};

use super::Exit;

/// Waits until a source is ready, and returns whether one is. A signal ends the wait early.
pub fn wait_for_any(sources: &mut [PollFd<'_>], timeout: Duration) -> io::Result<bool> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(sources, Some(&timeout)) {
        Ok(ready) => Ok(ready > 0),
        Err(Errno::INTR) => Ok(false),
        Err(cause) => Err(cause.into()),
    }
}

/// Lowers a limit for good, for this process and all that it starts.
pub fn lower_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).maximum.map_or(limit, |maximum| maximum.min(limit)));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

/// Closes every descriptor but the standard three. A keeper calls this before it opens anything.
///
/// A Mac cannot make or receive a pipe or a socket and mark it close-on-exec in one step. So a keeper
/// that starts between those steps inherits another game's, and would keep its end from being seen.
#[cfg(any(feature = "portable", not(target_os = "linux")))]
pub fn close_inherited_descriptors() {
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number >= 3) {
        // SAFETY: nothing in this process owns these. The listing's own is closed already, and no
        // other thread exists to have opened its number again.
        unsafe { libc::close(number) };
    }
}

/// Gives this thread the lowest priority of its scheduling policy.
#[cfg(any(feature = "portable", not(target_os = "linux")))]
pub fn take_lowest_priority() {
    // SAFETY: all zeros is a valid `sched_param`, and the pointers are valid for each call.
    unsafe {
        let (mut policy, mut settings) = (0, zeroed::<libc::sched_param>());
        if libc::pthread_getschedparam(libc::pthread_self(), &mut policy, &mut settings) == 0 {
            settings.sched_priority = libc::sched_get_priority_min(policy);
            libc::pthread_setschedparam(libc::pthread_self(), policy, &settings);
        }
    }
}

/// Keeps a keeper alive to clean up. It uses handlers, since a bot would inherit ignored signals.
pub fn survive_termination_signals() -> io::Result<()> {
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR1] {
        signal_hook::flag::register(signal, Arc::<AtomicBool>::default())?;
    }
    Ok(())
}

/// Whether we run under `nohup`.
pub fn hangups_are_ignored() -> bool {
    // SAFETY: with no new action the call only fills in `current`, for which all zeros is valid.
    unsafe {
        let mut current: libc::sigaction = zeroed();
        libc::sigaction(libc::SIGHUP, null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

/// A socket that becomes readable whenever a child ends.
pub fn notice_ended_children() -> io::Result<UnixStream> {
    let (read_end, write_end) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, write_end)?;
    // Without this flag, every freeze and thaw would wake the keeper.
    // SAFETY: all zeros is a valid `sigaction`, and the handler is put back as it was read.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        libc::sigaction(libc::SIGCHLD, null(), &mut action);
        action.sa_flags |= libc::SA_NOCLDSTOP;
        libc::sigaction(libc::SIGCHLD, &action, null_mut());
    }
    Ok(read_end)
}

/// Returns a child that has ended, without reaping it.
pub fn peek_at_ended_child() -> Option<(Pid, Exit)> {
    // SAFETY: `waitid` fills in `info` or leaves it zeroed; both are valid to read as a child's.
    let (pid, code, status) = unsafe {
        let mut info: libc::siginfo_t = zeroed();
        libc::waitid(libc::P_ALL, 0, &mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT);
        (info.si_pid(), info.si_code, info.si_status())
    };
    Some((Pid::from_raw(pid)?, exit_of(code, status)?))
}

/// `None` if the child has not ended. Asked only for ended children, a Mac reports stopped ones too,
/// and a frozen bot must not pass for one that was killed.
fn exit_of(code: i32, status: i32) -> Option<Exit> {
    match code {
        libc::CLD_EXITED => Some(Exit::Status(status)),
        libc::CLD_KILLED | libc::CLD_DUMPED => Some(Exit::Signal(status)),
        _ => None,
    }
}

pub enum Reaped {
    One { peak_memory: u64 },
    NoneEnded,
    NoChildren,
}

/// Reaps the given child, or any.
pub fn reap(pid: Option<Pid>, block: bool) -> Reaped {
    const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let pid = pid.map_or(-1, Pid::as_raw_pid);
    // SAFETY: all zeros is a valid `rusage`, and the status may be null.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = zeroed();
        (libc::wait4(pid, null_mut(), if block { 0 } else { libc::WNOHANG }, &mut usage), usage)
    };
    match reaped {
        1.. => Reaped::One { peak_memory: usage.ru_maxrss as u64 * RSS_UNIT },
        0 => Reaped::NoneEnded,
        _ => Reaped::NoChildren,
    }
}

/// Kills everything else in the PID namespace that this process heads.
pub fn kill_namespace() {
    // Anywhere else this call would reach all of the user's processes.
    assert!(getpid().is_init(), "not the first process of a PID namespace");
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(-1, libc::SIGKILL) };
}

/// Ends this process as that signal would, whatever handler it has.
pub fn die_of(signal: i32) {
    _ = signal_hook::low_level::emulate_default_handler(signal);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_that_is_only_stopped_has_not_ended() {
        assert_eq!(exit_of(libc::CLD_STOPPED, libc::SIGSTOP), None);
        assert_eq!(exit_of(libc::CLD_DUMPED, libc::SIGSEGV), Some(Exit::Signal(libc::SIGSEGV)));
    }
}
