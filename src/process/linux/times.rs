//! The kernel's accounts of processor time, which any user may read.

use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

use super::tree::{field, read};
use crate::process::omissions::is_omitted;
use crate::process::readings::{CoreTimes, Member, ThreadTimes, Totals};

/// The processor time of all the threads that a process has had. `None` once it is gone.
pub fn process_cpu_time(pid: Pid) -> Option<Duration> {
    // The id that `clock_getcpuclockid` would give, without its system call.
    let clock = !pid.as_raw_pid() << 3 | 2;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills in `time`.
    let status = unsafe { libc::clock_gettime(clock, &mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// The fields of a `stat` file after the name, which can hold any character. The state is first.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit_once(") ").map_or("", |(_, rest)| rest).split(' ')
}

fn ticks(count: u64) -> Duration {
    Duration::from_micros(count * 1_000_000 / rustix::param::clock_ticks_per_second())
}

pub fn totals(pid: Pid) -> Totals {
    let stat = read(&format!("/proc/{pid}/stat")).unwrap_or_default();
    let numbers: Vec<u64> =
        stat_fields(&stat).take(15).map(|word| word.parse().unwrap_or(0)).collect();
    match numbers[..] {
        [.., minor, children_minor, major, children_major, _, _, user, system] => Totals {
            children_cpu: ticks(user + system),
            own_faults: minor + major,
            children_faults: children_minor + children_major,
        },
        _ => Totals::default(),
    }
}

fn schedstat(path: &str) -> Option<ThreadTimes> {
    let text = read(path).ok()?;
    let mut times = text.split(' ').map(|word| word.parse().ok().map(Duration::from_nanos));
    Some(ThreadTimes { ran: times.next()??, waited: times.next()?? })
}

/// A thread's times. A wait is included only once the thread has got its core.
pub fn thread_times(pid: Pid, thread: Pid) -> Option<ThreadTimes> {
    schedstat(&format!("/proc/{pid}/task/{thread}/schedstat"))
}

/// How long the calling thread has waited for a core. `None` if this kernel keeps no such account.
pub fn own_wait() -> Option<Duration> {
    const OWN: &str = "/proc/thread-self/schedstat";
    static IS_KEPT: LazyLock<bool> = LazyLock::new(|| {
        // A kernel that has the account switched off gives three zeros.
        !is_omitted("schedstat")
            && read(OWN).is_ok_and(|text| !["", "0 0 0"].contains(&text.trim()))
    });
    IS_KEPT.then(|| schedstat(OWN)).flatten().map(|times| times.waited)
}

/// Whether any thread is running or waiting for a core.
pub fn is_runnable(member: &Member) -> bool {
    member.threads.iter().any(|thread| {
        let stat = read(&format!("/proc/{}/task/{thread}/stat", member.pid)).unwrap_or_default();
        stat_fields(&stat).next() == Some("R")
    })
}

/// `None` unless the kernel lists every one of the cores.
pub fn core_times(cores: &[usize]) -> Option<CoreTimes> {
    let stat = read("/proc/stat").ok()?;
    let (mut idle, mut stolen, mut found) = (0, 0, 0);
    for line in stat.lines().skip(1).map_while(|line| line.strip_prefix("cpu")) {
        let numbers: Vec<u64> = line.split(' ').flat_map(str::parse).collect();
        let [core, _, _, _, unused, awaiting_disk, _, _, steal, ..] = numbers[..] else {
            return None;
        };
        if cores.contains(&(core as usize)) {
            idle += unused + awaiting_disk;
            stolen += steal;
            found += 1;
        }
    }
    let forks = field(&stat, "processes ").unwrap_or(0);
    (found == cores.len()).then(|| CoreTimes { idle: ticks(idle), stolen: ticks(stolen), forks })
}
