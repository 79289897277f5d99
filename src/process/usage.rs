//! What a process tree is using at one moment.

use std::io;

use rustix::process::{Pid, getpgid};

use super::os;
use crate::model::units::Bytes;

/// One process, as the operating system reports it.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub pid: Pid,
    pub threads: u32,
    pub resident: u64,
    pub peak_resident: u64,
}

/// A limit that a tree has passed.
#[derive(Clone, Copy, Debug)]
pub enum Excess {
    Memory(Bytes),
    Processes,
}

pub struct Usage {
    pub memory: Bytes,
    /// Processes and threads.
    pub tasks: u32,
    pub strays: Vec<Pid>,
}

impl Usage {
    pub fn measure(
        keeper: Pid,
        leader: Pid,
        memory_cap: Bytes,
        task_cap: u32,
    ) -> io::Result<Usage> {
        let members = os::descendants(keeper, task_cap)?;
        let tasks = members.iter().map(|member| member.threads).sum();
        let mut together: u64 = members.iter().map(|member| member.resident).sum();
        if members.len() > 1 && together > memory_cap.0 && tasks <= task_cap {
            // That sum counts shared pages many times. The true one is a hundred times dearer.
            together = os::unshared_memory(&members);
            if together > memory_cap.0 {
                // Shares move while they are added up, if a process ends: be sure before accusing.
                together = together.min(os::unshared_memory(&os::descendants(keeper, task_cap)?));
            }
        }
        // The kernel's high-water mark catches a spike that fell between two samples.
        let spike = members.iter().map(|member| member.peak_resident).max().unwrap_or(0);
        let pids = members.iter().map(|member| member.pid);
        let strays = pids.filter(|&pid| getpgid(Some(pid)).is_ok_and(|group| group != leader));
        Ok(Usage { memory: Bytes(together.max(spike)), tasks, strays: strays.collect() })
    }
}

/// Guards a signal against an id that has passed to a stranger since it was seen.
pub fn descends_from(pid: Pid, ancestor: Pid) -> bool {
    std::iter::successors(os::parent(pid), |&pid| os::parent(pid)).any(|pid| pid == ancestor)
}
