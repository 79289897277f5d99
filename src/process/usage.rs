//! What a process tree is using at one moment.

use std::io;

use rustix::process::{Pid, getpgid};

use super::os;
use crate::model::units::Bytes;

/// A limit that a tree has passed.
#[derive(Clone, Copy, Debug)]
pub enum Excess {
    Memory(Bytes),
    Processes,
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub memory: Bytes,
    /// Processes and threads.
    pub tasks: u32,
}

impl Usage {
    /// The limit that this passes, if any. Games and builds are both judged here.
    pub fn excess(self, caps: Usage) -> Option<Excess> {
        if self.tasks > caps.tasks {
            return Some(Excess::Processes);
        }
        (self.memory > caps.memory).then_some(Excess::Memory(self.memory))
    }
}

/// The usage of everything below `keeper`, and the processes that have left `leader`'s group.
pub fn measure(keeper: Pid, leader: Pid, caps: Usage) -> io::Result<(Usage, Vec<Pid>)> {
    let members = os::descendants(keeper, caps.tasks)?;
    let tasks = members.iter().map(|member| member.threads).sum();
    let mut together: u64 = members.iter().map(|member| member.resident).sum();
    if members.len() > 1 && together > caps.memory.0 && tasks <= caps.tasks {
        // That sum counts shared pages many times. The true one costs a hundred times as much.
        together = os::unshared_memory(&members);
        if together > caps.memory.0 {
            // Shares move while they are added up, if a process ends, so measure twice.
            together = together.min(os::unshared_memory(&os::descendants(keeper, caps.tasks)?));
        }
    }
    // The kernel's high-water mark catches a spike that fell between two samples.
    let spike = members.iter().map(|member| member.peak_resident).max().unwrap_or(0);
    let pids = members.iter().map(|member| member.pid);
    let strays = pids.filter(|&pid| getpgid(Some(pid)).is_ok_and(|group| group != leader));
    Ok((Usage { memory: Bytes(together.max(spike)), tasks }, strays.collect()))
}

/// Checked before a signal is sent, since an id can be reused by an unrelated process.
pub fn descends_from(pid: Pid, ancestor: Pid) -> bool {
    std::iter::successors(os::parent(pid), |&pid| os::parent(pid)).any(|pid| pid == ancestor)
}
