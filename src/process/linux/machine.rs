//! This machine's cores and memory.

use std::fs;
use std::io::ErrorKind;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use thread_priority::{
    NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy,
    set_thread_priority_and_policy, thread_native_id,
};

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

/// No cores means no change.
pub fn pin_this_thread(cores: &[usize]) {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    let _ = sched_setaffinity(None, &set);
}

/// From now on this thread runs only on a core that would otherwise be idle.
pub fn yield_to_everyone() {
    let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
    let _ = set_thread_priority_and_policy(thread_native_id(), ThreadPriority::Min, idle);
}

/// A socket name as a lock: it needs no file, and the kernel frees it however we end.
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

/// Looks without claiming, which could crowd a run that is just starting.
pub fn is_claimed(core: usize) -> bool {
    claim_name(core).and_then(|name| UnixDatagram::unbound()?.connect_addr(&name)).is_ok()
}

fn claim_name(core: usize) -> std::io::Result<SocketAddr> {
    SocketAddr::from_abstract_name(format!("testgame-core-{core}"))
}

pub fn available_memory() -> Option<u64> {
    Some(field(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:")? * 1024)
}

pub fn out_of_memory_kills() -> u64 {
    fs::read_to_string("/proc/vmstat").ok().and_then(|text| field(&text, "oom_kill ")).unwrap_or(0)
}
