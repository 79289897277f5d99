//! Gives on Linux the answers that `macos.rs` gives on a Mac, and no more, so that the portable back
//! end can be tested. As on a Mac, a process's time can be one time slice out of date.

use std::fs;
use std::io;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::Pid;

use crate::process::readings::{Account, ThreadTimes};

/// The text of this file for each of the process's threads.
fn of_threads(pid: Pid, file: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.flat_map(move |thread| fs::read_to_string(thread.path().join(file)))
}

/// The field of a `stat` file that proc(5) gives this number. The second field is a name, which can
/// hold any character.
fn stat_field(stat: &str, number: usize) -> Option<&str> {
    stat.rsplit_once(") ")?.1.split(' ').nth(number - 3)
}

pub fn children(pid: Pid) -> io::Result<Vec<Pid>> {
    let lists: String = of_threads(pid, "children").collect();
    Ok(lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect())
}

pub fn parent(pid: Pid) -> Option<Pid> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    Pid::from_raw(stat_field(&stat, 4)?.parse().ok()?)
}

pub fn is_runnable(pid: Pid) -> bool {
    of_threads(pid, "stat").any(|stat| stat_field(&stat, 3) == Some("R"))
}

pub fn account(pid: Pid) -> Option<Account> {
    let read = |file| fs::read_to_string(format!("/proc/{pid}/{file}")).ok();
    let (stat, status) = (read("stat")?, read("status")?);
    let bytes = |label| {
        let rest = status.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default();
        rest.trim_end_matches("kB").trim().parse().unwrap_or(0) * 1024
    };
    let time = |fields: [usize; 2]| {
        let ticks = fields.iter().filter_map(|&one| stat_field(&stat, one)?.parse::<u32>().ok());
        Duration::from_secs(1) * ticks.sum() / rustix::param::clock_ticks_per_second() as u32
    };
    let wait = |schedstat: String| schedstat.split(' ').nth(1)?.parse::<u64>().ok();
    let waited = Duration::from_nanos(of_threads(pid, "schedstat").filter_map(wait).sum());
    Some(Account {
        private: bytes("RssAnon:"),
        resident: bytes("VmRSS:"),
        peak_private: u64::saturating_sub(bytes("VmHWM:"), bytes("RssFile:")),
        times: ThreadTimes { ran: time([14, 15]), waited },
        children_cpu: time([16, 17]),
    })
}

pub fn full_speed_cores() -> Option<usize> {
    None
}

pub fn forbids_programs(path: &Path) -> bool {
    statvfs(path).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}
