//! Times one stretch of a program's work, such as a move or a command of a build.

use std::time::Duration;

use anyhow::Result;

use super::readings::Member;
use super::running::Running;
use super::starvation::Starvation;
use super::stopwatch::Stopwatch;

/// A full reading costs as much as several instant moves, so a move may start from one this recent.
const FRESH: Duration = Duration::from_millis(5);
/// A move that was off its core for less than this needs no full reading at its end.
const NEGLIGIBLE: Duration = Duration::from_micros(500);

/// Stopping and starting a bot's threads costs it some microseconds each, which is not charged.
const COST_OF_FREEZING: Duration = Duration::from_millis(1);

/// Where the time went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spent {
    pub elapsed: Duration,
    /// The processor time of the whole tree. `None` if it cannot be measured.
    pub cpu: Option<Duration>,
    /// The part of `elapsed` in which other programs held the cores. `None` if it is unknown.
    pub starved: Option<Duration>,
    /// The part of `cpu` that the program used while frozen. `elapsed` is increased for it too.
    pub off_turn: Duration,
    /// The part of `cpu` that is put down to children whose times the program discarded.
    pub unaccounted: Duration,
}

impl Spent {
    /// Zero time, in which the same fields are known as in `measured`.
    pub fn none_of(measured: &Spent) -> Spent {
        let zero = |measured: Option<Duration>| measured.and(Some(Duration::ZERO));
        Spent { cpu: zero(measured.cpu), starved: zero(measured.starved), ..Spent::default() }
    }

    /// How long the work would have taken on a machine with nothing else to do.
    pub fn alone(&self) -> Duration {
        self.elapsed.saturating_sub(self.starved.unwrap_or_default())
    }

    /// The part of [`Spent::alone`] in which the program did not run.
    pub fn idle(&self) -> Duration {
        self.alone().saturating_sub(self.cpu.unwrap_or_default())
    }

    pub fn plus(self, other: Spent) -> Spent {
        let add = |one: Option<Duration>, other: Option<Duration>| {
            one.into_iter().chain(other).reduce(|x, y| x + y)
        };
        Spent {
            elapsed: self.elapsed + other.elapsed,
            cpu: add(self.cpu, other.cpu),
            starved: add(self.starved, other.starved),
            off_turn: self.off_turn + other.off_turn,
            unaccounted: self.unaccounted + other.unaccounted,
        }
    }
}

#[derive(Default)]
pub struct Timer {
    stopwatch: Stopwatch,
    starvation: Starvation,
    /// The tree's processor time when the current window began.
    cpu_before: Duration,
    /// The time spent up to the last sample.
    sampled: Spent,
    /// What the program's work while it was frozen adds to the elapsed time.
    head_start: Duration,
    /// The referee's own work for the program in this window, which is no starvation.
    served: Duration,
    /// How long the referee could not look for a reply in this window.
    distracted: Duration,
}

impl Timer {
    /// A timer of elapsed time alone: for a person, a guest, or a wait whose start need not be
    /// exact.
    pub fn unmetered() -> Timer {
        Timer::default()
    }

    /// Starts timing. Any work that the program did while frozen is charged to this stretch.
    pub fn start(running: &mut Running) -> Result<Timer> {
        let (cpu, unaccounted) = skip_to_now(running)?;
        let starved = running.meter.knows_waits().then_some(Duration::ZERO);
        let (off_turn, unaccounted) = match running.take_off_turn() {
            seen if seen > COST_OF_FREEZING => (seen + unaccounted, unaccounted),
            _ => Default::default(),
        };
        let sampled = Spent {
            cpu: cpu.and(Some(off_turn)),
            starved,
            off_turn,
            unaccounted,
            ..Spent::default()
        };
        let head_start = off_turn / running.meter.cores();
        Ok(Timer { cpu_before: cpu.unwrap_or_default(), sampled, head_start, ..Timer::unmetered() })
    }

    /// Adds the time since the last lap, in which we meant to wait for at most `planned`.
    pub fn lap(&mut self, planned: Duration, running: Option<&Running>) {
        self.stopwatch
            .lap(planned, || running.map(|running| running.meter.own_wait()).unwrap_or_default());
    }

    /// Leaves out the referee's `own_work`. That work kept it from seeing a reply for `elapsed`.
    pub fn excuse(&mut self, own_work: Duration, elapsed: Duration) {
        self.stopwatch.excuse(own_work);
        self.distracted += elapsed.saturating_sub(own_work);
    }

    /// Charges the program for work that the referee did for it, such as reading its stderr.
    pub fn count_service(&mut self, work: Duration) {
        self.served += work;
    }

    /// Goes on after a pause of this length, which is left out.
    pub fn resume(&mut self, pause: Duration, running: Option<&mut Running>) -> Result<()> {
        self.stopwatch.excuse(pause);
        self.cpu_before =
            running.map(skip_to_now).transpose()?.and_then(|(cpu, _)| cpu).unwrap_or_default();
        Ok(())
    }

    /// Accounts for the time up to the last lap. `is_last` says that the program has answered.
    pub fn sample(&mut self, running: &mut Running, members: &[Member], is_last: bool) {
        let is_first = self.sampled.elapsed.is_zero();
        let (mut window, own_wait) = running.meter.read(members);
        window.elapsed = self.unsampled().saturating_sub(std::mem::take(&mut self.served));
        window.is_last = is_last;
        // The referee's delays matter only while it sends the request or has a reply to read.
        let delay = own_wait.max(std::mem::take(&mut self.distracted));
        if is_first || is_last {
            window.other_delays += delay;
        }
        if let Some(busy) = window.unaccounted {
            let busy = busy.min((window.elapsed * window.cores).saturating_sub(window.cpu));
            // Its threads may have waited for those children, so their waits are not excused.
            window.cpu += busy;
            window.threads.clear();
            window.has_lost_threads = false;
            self.sampled.cpu = self.sampled.cpu.map(|cpu| cpu + busy);
            self.sampled.unaccounted += busy;
        }
        self.starvation.add(&window);
        self.add_cpu(running);
        let starved = self.starvation.total + self.starvation.pending;
        self.sampled.starved = running.meter.knows_waits().then_some(starved);
    }

    /// Takes the last sample, which is cheap if the program ran throughout.
    pub fn finish(&mut self, running: &mut Running) -> Result<()> {
        let ran = running.meter.cpu().unwrap_or_default().saturating_sub(self.cpu_before);
        if self.unsampled() + self.starvation.pending < ran / running.meter.cores() + NEGLIGIBLE {
            self.add_cpu(running);
        } else {
            let members = running.members()?;
            self.sample(running, &members, true);
        }
        Ok(())
    }

    fn add_cpu(&mut self, running: &mut Running) {
        let now = running.meter.recent_cpu().unwrap_or_default();
        let mut ran = now.saturating_sub(std::mem::replace(&mut self.cpu_before, now));
        if self.stopwatch.take_has_stood_still() {
            ran = ran.min(self.unsampled() * running.meter.cores());
        }
        self.sampled.cpu = self.sampled.cpu.map(|cpu| cpu + ran);
        self.sampled.elapsed = self.stopwatch.elapsed();
    }

    /// The time from the last sample to the last lap.
    pub fn unsampled(&self) -> Duration {
        self.stopwatch.elapsed() - self.sampled.elapsed
    }

    /// Elapsed time as of the last lap, and the rest as of the last sample.
    pub fn spent(&self) -> Spent {
        Spent { elapsed: self.stopwatch.elapsed() + self.head_start, ..self.sampled }
    }
}

/// Makes the meter forget what has happened so far. Returns the tree's processor time, and the time
/// that children with discarded accounts may have used since the last reading.
fn skip_to_now(running: &mut Running) -> Result<(Option<Duration>, Duration)> {
    let mut unaccounted = None;
    if running.meter.read_at.elapsed() > FRESH {
        let members = running.members()?;
        unaccounted = running.meter.read(&members).0.unaccounted;
    }
    Ok((running.meter.cpu(), unaccounted.unwrap_or_default()))
}
