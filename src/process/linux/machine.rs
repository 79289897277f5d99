//! This machine's cores and memory.

use std::fs;
use std::io::ErrorKind;
use std::mem::zeroed;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::{Path, PathBuf};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::tree::field;
use crate::process::readings::Core;

pub fn allowed_cores() -> Vec<Core> {
    let Ok(allowed) = sched_getaffinity(None) else { return Vec::new() };
    let first_sibling = |id: usize| -> Option<usize> {
        let path = format!("/sys/devices/system/cpu/cpu{id}/topology/thread_siblings_list");
        fs::read_to_string(path).ok()?.trim().split([',', '-']).next()?.parse().ok()
    };
    let core = |id| {
        let is_second_thread =
            first_sibling(id).is_some_and(|first| first != id && allowed.is_set(first));
        Core { id, is_second_thread }
    };
    (0..CpuSet::MAX_CPU).filter(|&id| allowed.is_set(id)).map(core).collect()
}

/// How many of the cores that we may use are not second hyperthreads. `None` if that is unknown.
pub fn full_speed_cores() -> Option<usize> {
    let whole = allowed_cores().iter().filter(|core| !core.is_second_thread).count();
    (whole > 0).then_some(whole)
}

/// Keeps this thread to `cores`. An empty list changes nothing.
pub fn pin_this_thread(cores: &[usize]) {
    let mut set = CpuSet::new();
    for &core in cores {
        set.set(core);
    }
    let _ = sched_setaffinity(None, &set);
}

/// From now on this thread runs only on a core that would otherwise be idle.
pub fn yield_to_everyone() {
    // SAFETY: all zeros is a valid `sched_param`, which is only read.
    unsafe {
        if libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_IDLE, &zeroed()) == 0 {
            libc::setpriority(libc::PRIO_PROCESS, 0, 0);
        }
    }
}

/// A lock on a core. It is an abstract socket name, which the kernel frees however we exit.
pub struct CoreClaim {
    _lock: Option<UnixDatagram>,
}

/// `None` if another run on this machine is using the core.
pub fn claim(core: usize) -> Option<CoreClaim> {
    match claim_name(core).and_then(|name| UnixDatagram::bind_addr(&name)) {
        Err(cause) if cause.kind() == ErrorKind::AddrInUse => None,
        lock => Some(CoreClaim { _lock: lock.ok() }),
    }
}

/// Tests a claim without taking it, since even a brief claim could crowd a run that is starting.
pub fn is_claimed(core: usize) -> bool {
    claim_name(core).and_then(|name| UnixDatagram::unbound()?.connect_addr(&name)).is_ok()
}

fn claim_name(core: usize) -> std::io::Result<SocketAddr> {
    SocketAddr::from_abstract_name(format!("testgame-core-{core}"))
}

/// The core that the kernel has put this thread on, which is seldom a busy one.
pub fn current_core() -> usize {
    rustix::thread::sched_getcpu()
}

fn memory_figure(label: &str) -> Option<u64> {
    Some(field(&fs::read_to_string("/proc/meminfo").ok()?, label)? * 1024)
}

/// The machine's free memory, or what our container may still use if that is less.
pub fn available_memory() -> Option<u64> {
    let group = |folder: &Path| {
        let limit = number(folder, "memory.max").or(number(folder, "memory.limit_in_bytes"))?;
        // The rest of a group's memory is cache, which the kernel frees when it is needed.
        let stat = fs::read_to_string(folder.join("memory.stat")).unwrap_or_default();
        let used = field(&stat, "anon ").or(field(&stat, "total_rss ")).unwrap_or(0);
        Some(limit.saturating_sub(used))
    };
    control_groups("memory")
        .iter()
        .filter_map(|folder| group(folder))
        .chain(memory_figure("MemAvailable:"))
        .min()
}

/// All the shared memory on the machine, with its file systems in memory.
pub fn shared_memory_in_use() -> u64 {
    // `sysinfo` is cheaper than `/proc/meminfo`, and every game asks four times.
    let machine = rustix::system::sysinfo();
    u64::from(machine.mem_unit) * machine.sharedram
}

/// The most that one allocation can get before the kernel refuses it, by its overcommit policy.
pub fn allocatable_memory() -> Option<u64> {
    match number(Path::new("/proc/sys/vm"), "overcommit_memory")? {
        0 => Some(memory_figure("MemTotal:")? + memory_figure("SwapTotal:")?),
        2 => Some(memory_figure("CommitLimit:")?.saturating_sub(memory_figure("Committed_AS:")?)),
        _ => None,
    }
}

/// The kernel's list of the instructions that this processor has.
pub fn instruction_set() -> String {
    let described = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let is_list = |line: &&str| line.starts_with("flags") || line.starts_with("Features");
    described.lines().find(is_list).unwrap_or_default().into()
}

/// The folders of the cgroups that limit this process, in either version. They are only read.
fn control_groups(controller: &str) -> Vec<PathBuf> {
    let root = Path::new("/sys/fs/cgroup");
    let mut folders = Vec::new();
    for line in fs::read_to_string("/proc/self/cgroup").unwrap_or_default().lines() {
        let [_, controllers, path] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        if controllers.is_empty() || controllers.split(',').any(|name| name == controller) {
            let above = Path::new(path.trim_start_matches('/')).ancestors();
            folders.extend(above.map(|group| root.join(controllers).join(group)));
        }
    }
    folders
}

fn number(folder: &Path, file: &str) -> Option<u64> {
    fs::read_to_string(folder.join(file)).ok()?.trim().parse().ok()
}

pub fn out_of_memory_kills() -> u64 {
    fs::read_to_string("/proc/vmstat").ok().and_then(|text| field(&text, "oom_kill ")).unwrap_or(0)
}

/// Whether the disk that holds `path` is mounted `noexec`.
pub fn forbids_programs(path: &Path) -> bool {
    statvfs(path).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

/// Takes disk space for a file without writing to it.
pub fn reserve(file: &fs::File, bytes: u64) -> std::io::Result<()> {
    Ok(rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, bytes)?)
}
