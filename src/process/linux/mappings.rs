//! A process tree's memory, mapping by mapping. It is slow, so it only confirms a suspicion.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;

use rustix::process::Pid;

use super::tree::{field, open_files, parent, read};
use crate::process::readings::{Footprint, Member, SharedMemory};

/// The first line of an entry in `maps` or `smaps`.
struct Mapping<'a> {
    size: u64,
    is_shared: bool,
    inode: u64,
    path: &'a str,
}

impl Mapping<'_> {
    fn parse(line: &str) -> Option<Mapping<'_>> {
        let mut words = line.splitn(6, ' ');
        let (start, end) = words.next()?.split_once('-')?;
        let size = u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?;
        let is_shared = words.next()?.ends_with('s');
        let inode = words.nth(2)?.parse().ok()?;
        Some(Mapping {
            size,
            is_shared,
            inode,
            path: words.next().unwrap_or_default().trim_start(),
        })
    }

    /// Shared memory that is in no folder, so that no limit on files covers it.
    fn is_nameless(&self) -> bool {
        let kinds = ["/dev/zero", "/memfd:", "/SYSV", "[anon_shmem"];
        self.is_shared && kinds.iter().any(|kind| self.path.starts_with(kind))
    }

    fn is_shared_memory(&self) -> bool {
        self.is_nameless() || self.is_shared && self.path.contains("/shm/")
    }
}

/// Reads one of a process's files in `/proc`, by way of a thread that is still alive.
fn read_of(member: &Member, file: &str) -> std::io::Result<String> {
    let thread = member.threads.last().unwrap_or(&member.pid);
    read(&format!("/proc/{}/task/{thread}/{file}", member.pid))
}

pub fn footprint(members: &[Member]) -> Footprint {
    let mut total = Footprint::default();
    let has_own_space =
        |member: &&Member| !parent(member.pid).is_some_and(|up| same_memory(up, member.pid));
    for member in members.iter().filter(has_own_space) {
        // A process can close this file to us, and is then taken to share nothing.
        let own = read_of(member, "smaps")
            .map_or(Footprint { private: member.anonymous, shared: member.shared }, |smaps| {
                footprint_in(&smaps)
            });
        total.private += own.private;
        total.shared += own.shared;
    }
    total
}

/// `Pss` divides each page among the processes that map it.
fn footprint_in(smaps: &str) -> Footprint {
    let (mut found, mut is_shared_memory, mut share) = (Footprint::default(), false, 0);
    for line in smaps.lines() {
        if let Some(kibibytes) = field(line, "Pss:") {
            share = kibibytes * 1024;
            found.shared += if is_shared_memory { share } else { 0 };
        } else if let Some(kibibytes) = field(line, "Anonymous:") {
            found.private += share.min(kibibytes * 1024);
        } else if let Some(mapping) = Mapping::parse(line) {
            is_shared_memory = mapping.is_shared_memory();
        }
    }
    found
}

/// Between `vfork` and `exec` a child reports all of its parent's memory as its own.
fn same_memory(one: Pid, other: Pid) -> bool {
    const KCMP_VM: i32 = 1;
    // SAFETY: this kind of comparison takes no pointers.
    unsafe {
        libc::syscall(libc::SYS_kcmp, one.as_raw_pid(), other.as_raw_pid(), KCMP_VM, 0, 0) == 0
    }
}

/// The tree's nameless shared memory. An open memfd can be measured, but for a mapping without a
/// descriptor only the full size is known.
pub fn shared_memory(members: &[Member]) -> SharedMemory {
    let (mut measured, mut reserved) = (HashMap::new(), HashMap::<u64, u64>::new());
    for member in members {
        for file in open_files(member.pid, |to| to.to_string_lossy().starts_with("/memfd:")) {
            measured.insert(file.ino(), file.blocks() * 512);
        }
        let maps = read_of(member, "maps").unwrap_or_default();
        let mut own = HashMap::<u64, u64>::new();
        for mapping in maps.lines().filter_map(Mapping::parse).filter(Mapping::is_nameless) {
            *own.entry(mapping.inode).or_default() += mapping.size;
        }
        for (inode, size) in own {
            reserved.entry(inode).and_modify(|most| *most = size.max(*most)).or_insert(size);
        }
    }
    reserved.retain(|inode, _| !measured.contains_key(inode));
    SharedMemory { measured: measured.values().sum(), reserved: reserved.values().sum() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mapped_file_counts_only_for_the_pages_that_were_written_to_a_private_copy() {
        let entry = |heading: &str, share: u64, anonymous: u64| {
            format!(
                "1000-9000 {heading}\nRss: 999 kB\nPss: {share} kB\nPss_Dirty: 1 kB\nAnonymous: {anonymous} kB\n"
            )
        };
        let smaps = [
            entry("r--p 00000000 fe:00 71    /home/a b/book.bin", 900, 0),
            entry("rw-p 00000000 fe:00 72    /home/a b/player", 12, 4),
            entry("rw-p 00000000 00:00 0 ", 50, 100),
            entry("rw-s 00000000 00:01 73    /dev/zero (deleted)", 7, 0),
            entry("rw-s 00000000 00:1a 74    /tmp/table", 300, 0),
        ];
        let found = footprint_in(&smaps.concat());
        assert_eq!((found.private, found.shared), (54 * 1024, 7 * 1024));
    }
}
