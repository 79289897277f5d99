//! What any Unix offers: process groups, and memory as `ps` reports it. There is no isolation.
#![cfg_attr(target_os = "linux", allow(dead_code))]

use std::io;
use std::net::TcpListener;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use rustix::process::Pid;

use super::readings::{Core, CoreTimes, Footprint, Member, SharedMemory, ThreadTimes, Totals};
use super::spec::SpawnSpec;
use super::storage::Storage;
use super::{Denial, Lookups, SandboxSpec};

pub struct Confinement;

impl Confinement {
    pub fn spawn(&self, program: &SpawnSpec) -> io::Result<Pid> {
        let [stdin, stdout, stderr] = program.streams.map(|stream| stream.try_clone_to_owned());
        let mut command = Command::new(program.file);
        command.arg0(program.arguments[0]).args(&program.arguments[1..]).process_group(0);
        command.env_clear().envs(&program.environment);
        command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
        if let Some(bytes) = program.address_space {
            super::unix::limit_address_space(&mut command, bytes);
        }
        Ok(Pid::from_child(&command.spawn()?))
    }

    pub fn listen(&mut self, _port: u16) -> io::Result<TcpListener> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn calls(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    pub fn supervise(&mut self) -> Result<()> {
        Ok(())
    }

    pub fn answer_call(&mut self) {}

    pub fn stop_listening(&mut self) {}

    pub fn take_discards_children(&mut self) -> bool {
        false
    }

    pub fn finish(&mut self) -> (Vec<Denial>, Option<Lookups>) {
        (Vec::new(), None)
    }
}

/// Other processes' open files cannot be listed here.
pub fn unlinked_bytes(_folders: &[PathBuf], _task_cap: u32) -> u64 {
    0
}

pub fn enter(spec: &SandboxSpec) -> Result<(Storage, Confinement)> {
    Ok((Storage::copied(spec)?, Confinement))
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Lists every process on the machine, with its parent.
fn everyone() -> io::Result<Vec<(Member, Option<Pid>)>> {
    let listing = Command::new("ps").args(["-A", "-o", "pid=,ppid=,rss="]).output()?.stdout;
    let row = |line: &str| {
        let mut numbers = line.split_whitespace().map(|word| word.parse::<i32>().ok());
        let (pid, parent) = (Pid::from_raw(numbers.next()??)?, Pid::from_raw(numbers.next()??));
        let resident = numbers.next()?? as u64 * 1024;
        Some((
            Member {
                pid,
                threads: vec![pid],
                anonymous: resident,
                shared: 0,
                mapped: 0,
                peak_resident: resident,
                peak_reserved: 0,
                discards_children: false,
            },
            parent,
        ))
    };
    Ok(String::from_utf8_lossy(&listing).lines().filter_map(row).collect())
}

pub fn parent(pid: Pid) -> Option<Pid> {
    everyone().ok()?.into_iter().find(|(member, _)| member.pid == pid)?.1
}

/// The words that a process was started with, split at every space. There are none if it has gone.
pub fn command_line(pid: Pid) -> Vec<String> {
    let id = pid.as_raw_nonzero().to_string();
    let listed = Command::new("ps").args(["-ww", "-o", "args=", "-p", &id]).output();
    let words = listed.map(|listed| listed.stdout).unwrap_or_default();
    String::from_utf8_lossy(&words).split_whitespace().map(String::from).collect()
}

pub fn children(pid: Pid) -> io::Result<Vec<Pid>> {
    let children = everyone()?.into_iter().filter(|(_, parent)| *parent == Some(pid));
    Ok(children.map(|(member, _)| member.pid).collect())
}

pub fn descendants(root: Pid, _task_cap: u32) -> io::Result<Vec<Member>> {
    let everyone = everyone()?;
    let (mut members, mut unvisited) = (Vec::new(), vec![root]);
    while let Some(pid) = unvisited.pop() {
        for (member, _) in everyone.iter().filter(|(_, parent)| *parent == Some(pid)) {
            members.push(member.clone());
            unvisited.push(member.pid);
        }
    }
    Ok(members)
}

/// Shared pages cannot be told apart here, so a bot that forks gets the benefit of the doubt.
pub fn footprint(members: &[Member]) -> Footprint {
    Footprint {
        private: members.iter().map(|member| member.anonymous).max().unwrap_or(0),
        shared: 0,
    }
}

pub fn shared_memory(_: &[Member]) -> SharedMemory {
    SharedMemory::default()
}

pub fn shared_memory_in_use() -> u64 {
    0
}

pub fn allocatable_memory() -> Option<u64> {
    None
}

pub fn reserve(_: &std::fs::File, _bytes: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn instruction_set() -> String {
    String::new()
}

pub fn process_cpu_time(_: Pid) -> Option<Duration> {
    None
}

pub fn totals(_: Pid) -> Totals {
    Totals::default()
}

pub fn thread_times(_: Pid, _thread: Pid) -> Option<ThreadTimes> {
    None
}

pub fn own_wait() -> Option<Duration> {
    None
}

pub fn is_runnable(_: &Member) -> bool {
    false
}

pub fn core_times(_: &[usize]) -> Option<CoreTimes> {
    None
}

pub fn current_core() -> usize {
    0
}

pub struct CoreClaim;

pub fn allowed_cores() -> Vec<Core> {
    Vec::new()
}

pub fn claim(_core: usize) -> Option<CoreClaim> {
    None
}

pub fn is_claimed(_core: usize) -> bool {
    false
}

pub fn pin_this_thread(_cores: &[usize]) {}

pub fn yield_to_everyone() {
    super::unix::take_lowest_priority();
}

pub fn available_memory() -> Option<u64> {
    None
}

pub fn out_of_memory_kills() -> u64 {
    0
}

pub fn landlock_guards_signals() -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs ps"]
    fn ps_shows_a_child_and_its_memory() {
        let mut child = Command::new("sleep").arg("30").spawn().unwrap();
        let members = descendants(rustix::process::getpid(), 100).unwrap();
        let found = members.iter().find(|member| member.pid == Pid::from_child(&child)).cloned();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(found.is_some_and(|member| member.anonymous > 0), "{members:?}");
    }
}
