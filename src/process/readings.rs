//! What the modules for each operating system report about cores and processes.

use std::time::Duration;

use rustix::process::Pid;

/// What a back end can do, where the code above it has to know.
pub struct Abilities {
    /// Whether any mechanism of isolation is worth trying.
    pub isolates: bool,
    /// Whether a keeper becomes the parent of a process whose own parent has ended.
    pub adopts_orphans: bool,
    /// Whether a program can be started as under `ulimit -v`.
    pub limits_address_space: bool,
    /// Whether a reading of processor time includes all the work up to that moment.
    pub has_exact_cpu_times: bool,
}

pub struct Core {
    pub id: usize,
    /// Whether this is the second hyperthread of a core whose first we may also use.
    pub is_second_thread: bool,
}

/// One process, as the operating system reports it. Sizes are in bytes.
#[derive(Clone, Debug)]
pub struct Member {
    pub pid: Pid,
    pub threads: Vec<Pid>,
    /// Resident memory that is backed by no file and is not shared on purpose.
    pub anonymous: u64,
    /// Resident shared memory, and mapped files of a file system in memory.
    pub shared: u64,
    /// Resident pages of mapped files, whose number depends on the page cache.
    pub mapped: u64,
    /// The peak of the sum of `anonymous`, `shared` and `mapped`.
    pub peak_resident: u64,
    /// The peak size of the address space.
    pub peak_reserved: u64,
    /// Whether the process ignores SIGCHLD, so that the kernel discards its children's times.
    pub discards_children: bool,
    /// Whether a signal has stopped the process. False where the system does not say.
    pub is_stopped: bool,
}

/// All that the portable back end can learn about one process. Sizes are in bytes.
#[cfg(any(feature = "portable", not(target_os = "linux")))]
pub struct Account {
    /// The memory that is backed by no file.
    pub private: u64,
    pub peak_private: u64,
    /// All the memory that is resident, with mapped files.
    pub resident: u64,
    /// The sums over its threads.
    pub times: ThreadTimes,
    /// The processor time of the children that it has reaped.
    pub children_cpu: Duration,
}

/// Resident memory without mapped files, with each page counted once.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    pub private: u64,
    pub shared: u64,
}

/// Shared memory that a tree holds, whether or not a living process has touched it.
#[derive(Default)]
pub struct SharedMemory {
    /// The bytes in use of the objects that can be measured.
    pub measured: u64,
    /// The full size of the objects that cannot be measured.
    pub reserved: u64,
}

/// What a process and the children that it has reaped have done so far.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    /// The processor time of the reaped children alone, accurate to the kernel's tick.
    pub children_cpu: Duration,
    pub own_faults: u64,
    pub children_faults: u64,
}

/// How long a thread has run, and how long it has waited for a core.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadTimes {
    pub ran: Duration,
    pub waited: Duration,
}

/// Times that are summed over some cores, accurate to the kernel's tick.
#[derive(Clone, Copy)]
pub struct CoreTimes {
    pub idle: Duration,
    /// The time that the hypervisor gave to other virtual machines.
    pub stolen: Duration,
    /// How many processes and threads the whole machine has started.
    pub forks: u64,
}
