//! Measures time without the stretches in which this process itself stood still.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// A wait that overruns by more than this was not the scheduler's doing.
const LONGEST_HICCUP: Duration = Duration::from_millis(100);

/// The processor time of this thread.
pub fn own_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

pub struct Stopwatch {
    last_lap: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch { last_lap: Instant::now(), elapsed: Duration::ZERO }
    }

    /// Adds the time since the last lap, in which we meant to wait for at most `planned`.
    ///
    /// Far more than that means Ctrl-Z, a sleeping laptop or a paused virtual machine. Nobody can
    /// tell when the bot answered meanwhile, so it is charged for none of that lap.
    pub fn lap(&mut self, planned: Duration) -> Duration {
        let now = Instant::now();
        let lap = now - std::mem::replace(&mut self.last_lap, now);
        if lap <= planned + LONGEST_HICCUP {
            self.elapsed += lap;
        }
        self.elapsed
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
