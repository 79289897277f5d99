//! Keeps a program to its own processes where it shares the host's list of them.
//!
//! Without a PID namespace, `/proc` shows every command line on the machine, and before Linux 6.12
//! Landlock lets a program signal any process of the user.

use std::path::Path;

use rustix::fs::{Mode, OFlags, ResolveFlags, open, openat2};
use rustix::io::Errno;
use rustix::process::{Pid, getpid};

use super::call::{Call, CallAnswer};
use super::tree::parent;
use crate::process::{Denial, denial};

/// The first argument of each of these calls is the process or the thread that gets the signal.
pub const SIGNALLING: &[libc::c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

fn is_own(id: i32) -> bool {
    let first_parent = Pid::from_raw(id.max(0)).and_then(parent);
    std::iter::successors(first_parent, |&pid| parent(pid)).any(|pid| pid == getpid())
}

/// Lets a program signal only its own processes. The target is passed in a register, so the caller
/// cannot change it after the check.
pub fn answer_signal(call: &Call, denials: &mut Vec<Denial>) -> CallAnswer {
    // A negative number names a group by its leader, and -1 names everybody.
    let target = call.int(0).saturating_abs();
    if target == 0 || is_own(target) {
        CallAnswer::Proceed
    } else if Path::new(&format!("/proc/{target}")).exists() {
        denial::note(denials, Denial::ProcessControl);
        CallAnswer::Fail(Errno::PERM)
    } else {
        CallAnswer::Fail(Errno::SRCH)
    }
}

/// Opens a file in the `/proc` folder of one of the program's own processes. `None` leaves the call
/// to Landlock, which denies every process's folder and judges a link by where it leads.
pub fn open_own_file(call: &Call, path: &Path, flags: OFlags) -> Option<CallAnswer> {
    let mut steps = path.strip_prefix("/proc").ok()?.components();
    let folder = match steps.next()?.as_os_str().to_str()? {
        "self" => format!("/proc/{}", call.process()?),
        "thread-self" => call.in_proc("").to_string_lossy().into(),
        id => format!("/proc/{}", id.parse().ok().filter(|&id: &i32| is_own(id))?),
    };
    let folder = open(folder, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let reading = flags & OFlags::DIRECTORY | OFlags::CLOEXEC;
    let inside = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
    let file = openat2(folder, Path::new(".").join(steps), reading, Mode::empty(), inside).ok()?;
    Some(CallAnswer::Open { file, close_on_exec: flags.contains(OFlags::CLOEXEC) })
}
