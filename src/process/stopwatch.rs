//! Measures time without the stretches in which this process itself stood still.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// If a wait overruns by this much, and not for lack of a core, this process was paused.
const LONGEST_HICCUP: Duration = Duration::from_millis(100);
/// Where the kernel does not say how long we waited for a core, a bot's own threads can cause an
/// overrun of up to this length. So only the first few overruns below it are excused.
const LONGEST_STALL: Duration = Duration::from_secs(2);
const STALLS_EXCUSED: u32 = 5;

/// The processor time of this thread.
pub fn own_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

pub struct Stopwatch {
    last_lap: Instant,
    elapsed: Duration,
    stalls: u32,
    has_stood_still: bool,
}

impl Default for Stopwatch {
    fn default() -> Stopwatch {
        Stopwatch {
            last_lap: Instant::now(),
            elapsed: Duration::ZERO,
            stalls: 0,
            has_stood_still: false,
        }
    }
}

impl Stopwatch {
    /// Adds the time since the last lap, in which we meant to wait for at most `planned`.
    ///
    /// A much longer lap means Ctrl-Z, a sleeping laptop or a paused virtual machine. We cannot
    /// tell when the bot answered during the pause, so it is charged for none of that lap. `queued`
    /// returns how much of the lap we spent waiting for a core, which is not a pause.
    pub fn lap(&mut self, planned: Duration, queued: impl FnOnce() -> Duration) {
        let now = Instant::now();
        let lap = now - std::mem::replace(&mut self.last_lap, now);
        let overrun = lap.saturating_sub(planned);
        self.count(
            lap,
            if overrun < LONGEST_HICCUP { overrun } else { overrun.saturating_sub(queued()) },
        );
    }

    fn count(&mut self, lap: Duration, overrun: Duration) {
        let is_stall = (LONGEST_HICCUP..LONGEST_STALL).contains(&overrun);
        self.stalls += u32::from(is_stall);
        if overrun < LONGEST_HICCUP || is_stall && self.stalls > STALLS_EXCUSED {
            self.elapsed += lap;
        } else {
            self.has_stood_still = true;
        }
    }

    /// Whether a lap has been left out since the last call.
    pub fn take_has_stood_still(&mut self) -> bool {
        std::mem::take(&mut self.has_stood_still)
    }

    /// Leaves time that we spent on our own work out of the current lap.
    pub fn excuse(&mut self, own_work: Duration) {
        self.last_lap = (self.last_lap + own_work).min(Instant::now());
    }

    /// The time counted up to the last lap.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stop_is_always_excused_and_a_stall_only_a_few_times() {
        let mut stopwatch = Stopwatch::default();
        for millis in [[50; 10], [60_000; 10], [300; 10]].concat() {
            stopwatch.count(Duration::from_millis(millis), Duration::from_millis(millis));
        }
        assert_eq!(stopwatch.elapsed(), Duration::from_millis(10 * 50 + 5 * 300));
    }
}
