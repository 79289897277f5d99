//! Reads the kernel's accounts of one program's time, and returns the change since the last
//! reading.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::readings::{CoreTimes, Member, ThreadTimes};
use super::starvation::Window;
use super::{Cores, os};

/// If the living threads leave more processor time than this unexplained, a thread has ended.
const ROUNDING: Duration = Duration::from_micros(200);

/// A reading of the processor time that is younger than this may be used again. What it misses is
/// far below the millisecond that the timer allows a bot for being stopped and started.
const RECENT: Duration = Duration::from_micros(100);

pub struct Meter {
    keeper: Pid,
    cores: Vec<usize>,
    /// Whether a process has had the kernel reap its children, whose time then shows nowhere.
    pub discards_children: bool,
    /// The processor time of each process that was seen.
    clocks: HashMap<Pid, Duration>,
    /// The whole tree's processor time so far. `None` if the system does not report it.
    cpu: Option<Duration>,
    /// When `cpu` was last brought up to date.
    cpu_read_at: Instant,
    /// The processor time of the programs that this keeper ran before.
    earlier_cpu: Option<Duration>,
    /// `cpu` at the last full reading. The fields below date from that reading too.
    cpu_when_read: Duration,
    pub read_at: Instant,
    threads: HashMap<Pid, ThreadTimes>,
    reaped_faults: u64,
    core_times: Option<CoreTimes>,
    own_wait: Option<Duration>,
}

impl Meter {
    /// With no `cores`, the program may use any.
    pub fn new(keeper: Pid, leader: Pid, cores: &[usize]) -> Meter {
        static ALL: LazyLock<Vec<usize>> = LazyLock::new(Cores::allowed);
        Meter {
            keeper,
            discards_children: false,
            cores: if cores.is_empty() { ALL.clone() } else { cores.to_vec() },
            clocks: HashMap::from([(leader, Duration::ZERO)]),
            cpu: os::process_cpu_time(leader).map(|_| Duration::ZERO),
            cpu_read_at: Instant::now(),
            earlier_cpu: None,
            cpu_when_read: Duration::ZERO,
            read_at: Instant::now(),
            threads: HashMap::new(),
            reaped_faults: 0,
            core_times: None,
            own_wait: os::own_wait(),
        }
    }

    pub fn cores(&self) -> u32 {
        self.cores.len().max(1) as u32
    }

    pub fn knows_waits(&self) -> bool {
        self.own_wait.is_some()
    }

    /// How long the calling thread has waited for a core since the last full reading.
    pub fn own_wait(&self) -> Duration {
        os::own_wait()
            .zip(self.own_wait)
            .map_or(Duration::ZERO, |(now, then)| now.saturating_sub(then))
    }

    /// The tree's processor time so far, from one system call for each process that was seen.
    pub fn cpu(&mut self) -> Option<Duration> {
        self.cpu_read_at = Instant::now();
        for (&pid, before) in &mut self.clocks {
            let now = os::process_cpu_time(pid).unwrap_or(*before);
            self.cpu = self.cpu.map(|cpu| cpu + now.saturating_sub(std::mem::replace(before, now)));
        }
        self.cpu
    }

    /// Like [`Meter::cpu`], but reuses a reading that was made a moment ago.
    pub fn recent_cpu(&mut self) -> Option<Duration> {
        if self.cpu_read_at.elapsed() < RECENT { self.cpu } else { self.cpu() }
    }

    /// Takes a full reading. The caller fills in the window's `elapsed` and `is_last`. Also returns
    /// how long the calling thread waited for a core.
    pub fn read(&mut self, members: &[Member]) -> (Window, Duration) {
        let has_reaped = self.count_processes(members);
        let cpu = self.cpu.unwrap_or_default();
        let cpu = cpu - std::mem::replace(&mut self.cpu_when_read, cpu);

        let (before, mut threads) = (std::mem::take(&mut self.threads), Vec::new());
        for member in members.iter().filter(|_| self.own_wait.is_some()) {
            for &id in &member.threads {
                let Some(mut now) = os::thread_times(member.pid, id) else { continue };
                let then = before.get(&id).copied().unwrap_or_default();
                if !os::ABILITIES.has_exact_cpu_times {
                    // The wait can seem to shrink for a moment, and its recovery is no new wait.
                    now.waited = now.waited.max(then.waited);
                }
                let (ran, waited) =
                    (now.ran.saturating_sub(then.ran), now.waited.saturating_sub(then.waited));
                threads.push(ThreadTimes { ran, waited });
                self.threads.insert(id, now);
            }
        }
        let unseen = cpu.saturating_sub(threads.iter().map(|thread| thread.ran).sum());

        let now = os::core_times(&self.cores);
        let spans = now.zip(std::mem::replace(&mut self.core_times, now));
        let stolen = spans.map(|(now, then)| now.stolen.saturating_sub(then.stolen));
        self.discards_children |= members.iter().any(|member| member.discards_children);
        let may_hide = |(now, then): &(CoreTimes, CoreTimes)| {
            self.discards_children && now.forks != then.forks
        };
        let unaccounted = spans.filter(may_hide).map(|(now, then)| {
            let unused = (now.idle + now.stolen).saturating_sub(then.idle + then.stolen);
            (self.read_at.elapsed() * self.cores()).saturating_sub(unused + cpu)
        });
        let own_wait = self.own_wait();
        self.own_wait = self.own_wait.map(|before| before + own_wait);
        self.read_at = Instant::now();
        let window = Window {
            cores: self.cores(),
            cpu,
            unaccounted,
            threads,
            has_lost_threads: has_reaped || unseen > ROUNDING,
            is_runnable: members.iter().any(os::is_runnable),
            idle: spans.map(|(now, then)| now.idle.saturating_sub(then.idle)),
            other_delays: stolen.unwrap_or_default() / self.cores(),
            ..Window::default()
        };
        (window, own_wait)
    }

    /// Brings `cpu` up to date, with new and reaped processes. Says whether any was reaped.
    fn count_processes(&mut self, members: &[Member]) -> bool {
        let seen = |member: &Member| {
            (member.pid, self.clocks.get(&member.pid).copied().unwrap_or_default())
        };
        self.clocks = members.iter().map(seen).collect();
        self.cpu();
        // A process that came and went between two readings shows only in its parent's totals.
        let of_keeper = os::totals(self.keeper).children_cpu;
        let of_orphans = of_keeper.saturating_sub(*self.earlier_cpu.get_or_insert(of_keeper));
        let totals: Vec<_> = members.iter().map(|member| os::totals(member.pid)).collect();
        let reaped = totals.iter().map(|totals| totals.children_cpu).sum::<Duration>() + of_orphans;
        let all = self.clocks.values().sum::<Duration>() + reaped;
        self.cpu = self.cpu.map(|cpu| cpu.max(all));
        let faults = totals.iter().map(|totals| totals.children_faults).sum();
        std::mem::replace(&mut self.reaped_faults, faults) != faults
    }
}
