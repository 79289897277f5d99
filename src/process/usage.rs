//! What a process tree is using at one moment.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::os;
use super::readings::{Footprint, Member, SharedMemory};
use crate::model::Bytes;
use crate::support::files;

/// A limit that a tree has passed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Excess {
    #[error("was stopped at {0} of memory")]
    Memory(Bytes),
    #[error("started too many processes")]
    Processes,
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub memory: Bytes,
    /// The part of `memory` that is shared memory.
    pub shared: Bytes,
    /// Processes and threads.
    pub tasks: u32,
}

impl Usage {
    pub fn of(memory: Bytes, tasks: u32) -> Usage {
        Usage { memory, shared: Bytes(0), tasks }
    }

    /// The limit that this usage passes, if any. Games and builds are both judged here.
    pub fn excess(self, caps: Usage) -> Option<Excess> {
        if self.tasks > caps.tasks {
            return Some(Excess::Processes);
        }
        (self.memory > caps.memory).then_some(Excess::Memory(self.memory))
    }
}

/// Measures one program's memory, sample after sample. Mapped files are left out, since how much
/// of one is resident depends on the page cache.
pub struct Gauge {
    caps: Usage,
    /// The folder that holds the files which the program could map.
    folder: PathBuf,
    large_files: OnceCell<u64>,
    /// The most that one process has had resident of files and shared memory.
    most_mapped: u64,
    /// The machine's shared memory at the last sample, and the sum of its rises since the launch.
    machine_shared: u64,
    machine_shared_rises: u64,
}

impl Gauge {
    pub fn new(caps: Usage, folder: PathBuf) -> Gauge {
        Gauge {
            caps,
            folder,
            large_files: OnceCell::new(),
            most_mapped: 0,
            machine_shared: os::shared_memory_in_use(),
            machine_shared_rises: 0,
        }
    }

    /// `members` are the processes below `keeper`.
    pub fn measure(&mut self, keeper: Pid, members: &[Member]) -> io::Result<Usage> {
        let tasks = members.iter().map(|member| member.threads.len() as u32).sum();
        let sum = |part: fn(&Member) -> u64| members.iter().map(part).sum::<u64>();
        let most = |part: fn(&Member) -> u64| members.iter().map(part).max().unwrap_or(0);
        let (cap, held) = (self.caps.memory.0, self.held_shared(keeper, members));
        let total = |found: Footprint| found.private + found.shared.max(held);

        let mut memory =
            total(Footprint { private: sum(|one| one.anonymous), shared: sum(|one| one.shared) });
        let may_be_over = memory + sum(|one| one.mapped) > cap && most(|one| one.anonymous) <= cap;
        if may_be_over && tasks <= self.caps.tasks {
            // Those sums count a shared page many times. The exact sum costs 100 times as much.
            memory = total(os::footprint(members));
            if memory > cap {
                // Shares move while they are added up, if a process ends, so measure twice.
                memory =
                    memory.min(total(os::footprint(&os::descendants(keeper, self.caps.tasks)?)));
            }
        }
        self.most_mapped = self.most_mapped.max(most(|one| one.mapped + one.shared));
        // The kernel's high-water mark catches a spike that fell between two samples.
        let spike = self.without_files(most(|one| one.peak_resident));
        let shared = Bytes(memory.saturating_sub(sum(|one| one.anonymous)));
        Ok(Usage { memory: spike.max(Bytes(memory)), shared, tasks })
    }

    /// The part of a high-water mark that cannot have been mapped files.
    pub fn without_files(&self, peak_resident: u64) -> Bytes {
        let unexplained = peak_resident.saturating_sub(self.most_mapped);
        if unexplained <= self.caps.memory.0 {
            return Bytes(unexplained);
        }
        // The program may have mapped an opening book, and unmapped it before any sample.
        Bytes(
            unexplained.saturating_sub(*self.large_files.get_or_init(|| large_files(&self.folder))),
        )
    }

    /// The shared memory that the tree holds. Resident sizes miss it if workers fill it and exit.
    fn held_shared(&mut self, keeper: Pid, members: &[Member]) -> u64 {
        const WORTH_A_LOOK: u64 = 1 << 20;
        let now = os::shared_memory_in_use();
        let rise = now.saturating_sub(std::mem::replace(&mut self.machine_shared, now));
        self.machine_shared_rises = now.min(self.machine_shared_rises + rise);
        if self.machine_shared_rises < WORTH_A_LOOK {
            return 0;
        }
        let SharedMemory { measured, reserved } = os::shared_memory(members);
        if reserved == 0 {
            return measured;
        }
        // The tree holds at most what it reserved, what the machine gained, and what it touched.
        let totals = members.iter().map(|member| member.pid).chain([keeper]).map(os::totals);
        let faults: u64 = totals.map(|totals| totals.own_faults + totals.children_faults).sum();
        let touched = faults * rustix::param::page_size() as u64;
        measured + reserved.min(self.machine_shared_rises).min(touched)
    }
}

/// The bytes in the large files near the top of a folder, which may be a whole home folder.
fn large_files(folder: &Path) -> u64 {
    const LARGE: u64 = 16 << 20;
    if folder.parent().is_none() {
        return 0;
    }
    let near = files::walk(folder, |inner| inner.components().count() <= 3).take(10_000);
    near.flatten().map(|(_, file)| file.len()).filter(|&bytes| bytes >= LARGE).sum()
}

/// Check this before sending a signal, since an unrelated process may have reused the id.
pub fn descends_from(pid: Pid, ancestor: Pid) -> bool {
    std::iter::successors(os::parent(pid), |&pid| os::parent(pid)).any(|pid| pid == ancestor)
}
