//! Measures time without the stretches in which this process itself stood still.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// A wait that overruns by more than this was seldom the scheduler's doing, and by the next never.
const LONGEST_HICCUP: Duration = Duration::from_millis(100);
const LONGEST_STALL: Duration = Duration::from_secs(2);
/// A bot with hundreds of busy threads can stall us again and again, and must not gain by it.
const STALLS_EXCUSED: u32 = 5;

/// The processor time of this thread.
pub fn own_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

pub struct Stopwatch {
    last_lap: Instant,
    elapsed: Duration,
    stalls: u32,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch { last_lap: Instant::now(), elapsed: Duration::ZERO, stalls: 0 }
    }

    /// Adds the time since the last lap, in which we meant to wait for at most `planned`.
    ///
    /// Far more than that means Ctrl-Z, a sleeping laptop or a paused virtual machine. Nobody can
    /// tell when the bot answered meanwhile, so it is charged for none of that lap.
    pub fn lap(&mut self, planned: Duration) -> Duration {
        let now = Instant::now();
        let lap = now - std::mem::replace(&mut self.last_lap, now);
        self.count(lap, lap.saturating_sub(planned));
        self.elapsed
    }

    fn count(&mut self, lap: Duration, overrun: Duration) {
        let is_stall = (LONGEST_HICCUP..LONGEST_STALL).contains(&overrun);
        self.stalls += u32::from(is_stall);
        if overrun < LONGEST_HICCUP || is_stall && self.stalls > STALLS_EXCUSED {
            self.elapsed += lap;
        }
    }

    /// Leaves time that we spent on our own work out of the current lap.
    pub fn excuse(&mut self, own_work: Duration) {
        self.last_lap = (self.last_lap + own_work).min(Instant::now());
    }

    /// As of the last lap.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stop_is_always_excused_and_a_stall_only_a_few_times() {
        let mut stopwatch = Stopwatch::start();
        for millis in [[50; 10], [60_000; 10], [300; 10]].concat() {
            stopwatch.count(Duration::from_millis(millis), Duration::from_millis(millis));
        }
        assert_eq!(stopwatch.elapsed(), Duration::from_millis(10 * 50 + 5 * 300));
    }
}
