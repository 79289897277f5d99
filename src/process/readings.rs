//! What the modules for each operating system report about cores and processes.

use rustix::process::Pid;

pub struct Core {
    pub id: usize,
    /// Whether it is a hyperthread whose sibling is also ours, and comes first.
    pub is_second_thread: bool,
}

/// One process, as the operating system reports it.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub pid: Pid,
    pub threads: u32,
    pub resident: u64,
    pub peak_resident: u64,
}
