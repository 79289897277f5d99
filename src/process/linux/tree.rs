//! A process tree, as `/proc` shows it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::process::{Pid, getpid};

use crate::process::readings::Member;

/// Reads a file of `/proc`. The text is empty if the process has gone.
pub fn read(path: &str) -> io::Result<String> {
    let read_all = |mut file: File| {
        let (mut text, mut block) = (String::new(), [0; 4096]);
        while let length @ 1.. = file.read(&mut block)? {
            // A process may give itself any bytes for a name.
            text.push_str(&String::from_utf8_lossy(&block[..length]));
        }
        Ok(text)
    };
    File::open(path).and_then(read_all).or_else(|cause| unless_gone(cause).map(|()| String::new()))
}

fn unless_gone(cause: io::Error) -> io::Result<()> {
    match cause.raw_os_error() {
        Some(libc::ENOENT | libc::ESRCH) => Ok(()),
        _ => Err(cause),
    }
}

/// The number on the line that starts with `label`.
pub fn field(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// The words that a process was started with. There are none if it has gone.
pub fn command_line(pid: Pid) -> Vec<String> {
    let words = read(&format!("/proc/{}/cmdline", pid.as_raw_nonzero())).unwrap_or_default();
    words.split_terminator('\0').map(String::from).collect()
}

fn pids<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Pid> {
    words.filter_map(|word| Pid::from_raw(word.parse().ok()?))
}

fn numbered_entries(folder: &str) -> io::Result<Vec<Pid>> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(cause) => return unless_gone(cause).map(|()| Vec::new()),
    };
    let names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    Ok(pids(names.iter().filter_map(|name| name.to_str())).collect())
}

pub fn parent(pid: Pid) -> Option<Pid> {
    Pid::from_raw(field(&read(&format!("/proc/{pid}/status")).ok()?, "PPid:")? as i32)
}

/// The children of a process's first thread, oldest first.
pub fn children(pid: Pid) -> io::Result<Vec<Pid>> {
    children_of_threads(pid, &[pid])
}

fn children_of_threads(pid: Pid, threads: &[Pid]) -> io::Result<Vec<Pid>> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*LISTED {
        let mut everyone = numbered_entries("/proc")?;
        everyone.retain(|&other| parent(other) == Some(pid));
        return Ok(everyone);
    }
    let mut children = Vec::new();
    for thread in threads {
        children
            .extend(pids(read(&format!("/proc/{pid}/task/{thread}/children"))?.split_whitespace()));
    }
    Ok(children)
}

/// Lists the processes below `root`. It stops early once they have more than `task_cap` threads.
pub fn descendants(root: Pid, task_cap: u32) -> io::Result<Vec<Member>> {
    let (mut members, mut tasks) = (Vec::<Member>::new(), 0);
    let mut unvisited = children(root)?;
    while let Some(pid) = unvisited.pop().filter(|_| tasks <= task_cap) {
        let mut status = read(&format!("/proc/{pid}/status"))?;
        let Some(threads) = field(&status, "Threads:") else { continue };
        // An orphan can be met twice, under its old parent and its new one.
        if members.iter().any(|member| member.pid == pid) {
            continue;
        }
        let thread_ids =
            if threads > 1 { numbered_entries(&format!("/proc/{pid}/task"))? } else { vec![pid] };
        if let Some(last) = thread_ids.last().filter(|_| field(&status, "VmRSS:").is_none()) {
            // The first thread has ended, and only the others still show the memory.
            status = read(&format!("/proc/{pid}/task/{last}/status"))?;
        }
        let bytes = |label| field(&status, label).map(|kibibytes| kibibytes * 1024);
        tasks += thread_ids.len() as u32;
        unvisited.extend(children_of_threads(pid, &thread_ids)?);
        members.push(Member {
            pid,
            threads: thread_ids,
            // gVisor gives only the sum.
            anonymous: bytes("RssAnon:").or(bytes("VmRSS:")).unwrap_or(0),
            shared: bytes("RssShmem:").unwrap_or(0),
            mapped: bytes("RssFile:").unwrap_or(0),
            peak_resident: bytes("VmHWM:").unwrap_or(0),
            peak_reserved: bytes("VmPeak:").unwrap_or(0),
            discards_children: ignored_signals(&status) >> (libc::SIGCHLD - 1) & 1 == 1,
            is_stopped: status.lines().any(|line| line.starts_with("State:\tT")),
        });
    }
    Ok(members)
}

/// A bit for each signal, from the lowest up.
fn ignored_signals(status: &str) -> u64 {
    let digits = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap_or_default();
    u64::from_str_radix(digits.trim(), 16).unwrap_or(0)
}

/// The open files of a process whose paths pass `test`.
pub fn open_files(pid: Pid, test: impl Fn(PathBuf) -> bool) -> impl Iterator<Item = fs::Metadata> {
    let entries = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    let links = entries.map(|entry| entry.path());
    links.filter(move |link| fs::read_link(link).is_ok_and(&test)).flat_map(fs::metadata)
}

/// The space of the nameless files in `folders` that this process's descendants hold open.
pub fn unlinked_bytes(folders: &[PathBuf], task_cap: u32) -> u64 {
    let is_inside = |path: PathBuf| folders.iter().any(|folder| path.starts_with(folder));
    let mut sizes = HashMap::new();
    for member in descendants(getpid(), task_cap).unwrap_or_default() {
        for file in open_files(member.pid, is_inside).filter(|file| file.nlink() == 0) {
            sizes.insert((file.dev(), file.ino()), file.blocks() * 512);
        }
    }
    sizes.values().sum()
}

pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}
