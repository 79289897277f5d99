//! Works out how long other programs kept a program off its cores. It does no I/O.
//!
//! The kernel says how long each thread waited for a core, but threads also wait for each other,
//! and a thread that has ended takes its account with it. So time is taken in short windows, and
//! in each the program is excused no more than the time for which it did not run.

use std::time::Duration;

use super::readings::ThreadTimes;

/// The kernel gives cores' times in steps of this.
const TICK: Duration = Duration::from_millis(10);

/// What happened between two readings.
#[derive(Clone, Default)]
pub struct Window {
    pub elapsed: Duration,
    pub cores: u32,
    /// The processor time of the whole tree.
    pub cpu: Duration,
    /// The rest of the cores' busy time, if the program may have had children whose times were
    /// discarded. The work of those children cannot be told from the work of other programs.
    pub unaccounted: Option<Duration>,
    /// The times of each thread that was alive at the end of the window.
    pub threads: Vec<ThreadTimes>,
    /// Whether any thread or process ended.
    pub has_lost_threads: bool,
    /// Whether the program still wanted a core at the end. That wait shows only in a later window.
    pub is_runnable: bool,
    /// Whether the window ended with the program's reply.
    pub is_last: bool,
    /// The cores' idle time, where the kernel gives it.
    pub idle: Option<Duration>,
    /// Delays that no thread's account shows: the hypervisor's, and the referee's in seeing a reply.
    pub other_delays: Duration,
}

#[derive(Default)]
pub struct Starvation {
    pub total: Duration,
    /// Time without a core that a wait still in progress may yet explain.
    pub pending: Duration,
    /// Other programs' use of the cores, less the time excused. Rounding can make it negative.
    others_ns: i64,
}

impl Starvation {
    pub fn add(&mut self, window: &Window) {
        let most = |part: fn(&ThreadTimes) -> Duration| {
            window.threads.iter().map(part).max().unwrap_or_default()
        };
        let busy = (window.cpu / window.cores).max(most(|thread| thread.ran));
        let off_core = (self.pending + window.elapsed).saturating_sub(busy);

        // For this long some thread was runnable while none of the program's threads ran.
        let certain = most(|thread| thread.ran + thread.waited).saturating_sub(busy);
        // Threads that take turns each wait for their own part, so their waits may add up.
        let mut possible = window.threads.iter().map(|thread| thread.waited).sum();
        if window.has_lost_threads && (window.is_runnable || window.is_last) {
            possible = off_core;
        }
        // That sum includes the threads' waits for each other, so cap it at what other programs
        // ran.
        if let Some(idle) = window.idle {
            self.others_ns += nanos(window.elapsed * window.cores) - nanos(idle + window.cpu);
            possible = possible.min(Duration::from_nanos(self.others_ns.max(0) as u64));
        }

        let starved = (certain.max(possible) + window.other_delays).min(off_core);
        self.total += starved;
        self.pending =
            if window.is_runnable && !window.is_last { off_core - starved } else { Duration::ZERO };
        let slack = nanos(TICK * window.cores);
        self.others_ns =
            (self.others_ns - nanos(starved)).clamp(-slack, nanos(self.pending) + slack);
    }
}

fn nanos(time: Duration) -> i64 {
    time.as_nanos() as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A window of 20 ms on one core, with each thread's milliseconds run and waited.
    fn window(threads: &[(u64, u64)], idle: u64) -> Window {
        let ms = Duration::from_millis;
        Window {
            elapsed: ms(20),
            cores: 1,
            cpu: ms(threads.iter().map(|(ran, _)| ran).sum()),
            threads: threads
                .iter()
                .map(|&(ran, waited)| ThreadTimes { ran: ms(ran), waited: ms(waited) })
                .collect(),
            idle: Some(ms(idle)),
            ..Window::default()
        }
    }

    fn starved_ms(windows: &[Window]) -> u128 {
        let mut starvation = Starvation::default();
        for window in windows {
            starvation.add(window);
        }
        starvation.total.as_millis()
    }

    #[test]
    fn a_lone_threads_wait_is_excused_and_its_sleep_is_not() {
        assert_eq!(starved_ms(&[window(&[(5, 15)], 0)]), 15);
        assert_eq!(starved_ms(&[window(&[(1, 3)], 0)]), 3);
        assert_eq!(starved_ms(&[window(&[(0, 0)], 0)]), 0);
    }

    #[test]
    fn threads_that_wait_for_each_other_are_excused_nothing_even_if_they_then_sleep() {
        assert_eq!(starved_ms(&[window(&[(5, 15); 4], 0)]), 0);
        assert_eq!(starved_ms(&[window(&[(2, 6); 4], 12)]), 0);
    }

    #[test]
    fn threads_that_take_turns_are_excused_each_ones_wait() {
        assert_eq!(starved_ms(&[window(&[(2, 8), (3, 7)], 0)]), 15);
    }

    #[test]
    fn a_quota_that_leaves_the_core_idle_is_excused() {
        assert_eq!(starved_ms(&[window(&[(5, 15), (5, 15)], 10)]), 10);
    }

    #[test]
    fn a_wait_that_shows_late_excuses_earlier_windows_but_not_earlier_sleep() {
        let (asleep, late) = (window(&[(0, 0)], 0), window(&[(5, 55)], 0));
        let waiting = Window { is_runnable: true, ..asleep.clone() };
        assert_eq!(starved_ms(&[waiting.clone(), waiting, late.clone()]), 55);
        assert_eq!(starved_ms(&[asleep.clone(), asleep, late]), 15);
    }

    #[test]
    fn a_thread_that_has_ended_gets_the_benefit_of_the_doubt_on_a_busy_core_only() {
        let cpu = Duration::from_millis(5);
        let joined =
            |idle| Window { cpu, has_lost_threads: true, is_last: true, ..window(&[(0, 0)], idle) };
        assert_eq!((starved_ms(&[joined(0)]), starved_ms(&[joined(15)])), (15, 0));
    }
}
