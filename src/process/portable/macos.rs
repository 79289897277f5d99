//! What the kernel of macOS says about a process. Any user may ask these things about their own.
//!
//! Apple has no manual for `libproc`, so the comments name the places in the kernel's source, XNU,
//! that give each call its meaning.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};
use std::io;
use std::mem::zeroed;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

use crate::process::readings::{Account, ThreadTimes};

/// The call cuts a longer list short. This is more than the processes that a build may have.
const MOST_CHILDREN: usize = 2048;

/// The list includes children that have ended and are not yet reaped.
pub fn children(pid: Pid) -> io::Result<Vec<Pid>> {
    let mut ids = [0 as libc::pid_t; MOST_CHILDREN];
    let bytes = size_of_val(&ids) as c_int;
    // It takes a size in bytes and returns a count of ids, which is 0 on failure (`libproc.c`).
    // SAFETY: the call writes at most `bytes` bytes to `ids`.
    let count =
        unsafe { libc::proc_listchildpids(pid.as_raw_pid(), ids.as_mut_ptr().cast(), bytes) };
    Ok(ids.into_iter().take(count.max(0) as usize).filter_map(Pid::from_raw).collect())
}

pub fn parent(pid: Pid) -> Option<Pid> {
    // SAFETY: this is the flavour's structure, and it holds only numbers.
    let found: libc::proc_bsdinfo = unsafe { information(pid, libc::PROC_PIDTBSDINFO) }?;
    Pid::from_raw(found.pbi_ppid as i32)
}

/// Whether any thread is running or waiting for a core (`fill_taskprocinfo`).
pub fn is_runnable(pid: Pid) -> bool {
    // SAFETY: this is the flavour's structure, and it holds only numbers.
    let found: Option<libc::proc_taskinfo> = unsafe { information(pid, libc::PROC_PIDTASKINFO) };
    found.is_some_and(|task| task.pti_numrunning > 0)
}

/// `None` if the process has ended.
///
/// # Safety
/// Any bytes must be a valid `T`.
unsafe fn information<T>(pid: Pid, flavour: c_int) -> Option<T> {
    let bytes = size_of::<T>() as c_int;
    // SAFETY: the call writes at most `bytes` bytes, and the caller vouches for what they are.
    unsafe {
        let mut found: T = zeroed();
        let filled =
            libc::proc_pidinfo(pid.as_raw_pid(), flavour, 0, (&raw mut found).cast(), bytes);
        (filled == bytes).then_some(found)
    }
}

/// `None` once the process is reaped. `fill_task_rusage` fills in most of these figures.
pub fn account(pid: Pid) -> Option<Account> {
    // SAFETY: all zeros is a valid `rusage_info_v4`, which is what this flavour writes. In spite of
    // its declared type, the last argument is the address of the structure itself.
    let (status, usage) = unsafe {
        let mut usage: libc::rusage_info_v4 = zeroed();
        let address = (&raw mut usage).cast();
        (libc::proc_pid_rusage(pid.as_raw_pid(), libc::RUSAGE_INFO_V4, address), usage)
    };
    let ran = usage.ri_user_time + usage.ri_system_time;
    // A process that has ended keeps the figures of its last moment, but holds no memory.
    let while_alive = |bytes| if usage.ri_proc_exit_abstime == 0 { bytes } else { 0 };
    (status == 0).then(|| Account {
        // The footprint is Activity Monitor's "Memory". It leaves out mapped files.
        private: while_alive(usage.ri_phys_footprint),
        resident: while_alive(usage.ri_resident_size),
        peak_private: usage.ri_lifetime_max_phys_footprint,
        times: ThreadTimes {
            ran: duration(ran),
            // A thread counts as runnable while it runs, too.
            waited: duration(usage.ri_runnable_time.saturating_sub(ran)),
        },
        children_cpu: duration(usage.ri_child_user_time + usage.ri_child_system_time),
    })
}

/// The kernel counts time in ticks, which are nanoseconds only on Intel's processors.
fn duration(ticks: u64) -> Duration {
    // The `libc` crate deprecates its own declaration of this call, in favour of another crate.
    unsafe extern "C" {
        fn mach_timebase_info(numerator_and_denominator: *mut [u32; 2]) -> c_int;
    }
    static NANOSECONDS_IN_A_TICK: LazyLock<[u32; 2]> = LazyLock::new(|| {
        let mut fraction = [1, 1];
        // SAFETY: the call fills in a structure of two `u32`s, which is laid out as this array is.
        unsafe { mach_timebase_info(&mut fraction) };
        fraction
    });
    let [numerator, denominator] = NANOSECONDS_IN_A_TICK.map(u128::from);
    Duration::from_nanos((u128::from(ticks) * numerator / denominator.max(1)) as u64)
}

/// A bot would think far more slowly on an efficiency core, so only the performance cores count.
/// They are level 0 (`bsd/sys/sysctl.h`). An older macOS knows no levels.
pub fn full_speed_cores() -> Option<usize> {
    let number = |name: &CStr| {
        let (mut value, mut bytes): (c_int, _) = (0, size_of::<c_int>());
        // SAFETY: the name ends with a null, and the call writes at most `bytes` bytes to `value`.
        let status = unsafe {
            libc::sysctlbyname(name.as_ptr(), (&raw mut value).cast(), &mut bytes, null_mut(), 0)
        };
        (status == 0 && value > 0).then_some(value as usize)
    };
    number(c"hw.perflevel0.physicalcpu").or_else(|| number(c"hw.physicalcpu"))
}

/// Whether the disk that holds `path` is mounted `noexec`. A Mac's `statvfs` leaves that flag out.
pub fn forbids_programs(path: &Path) -> bool {
    rustix::fs::statfs(path).is_ok_and(|mount| mount.f_flags & libc::MNT_NOEXEC as u32 != 0)
}
