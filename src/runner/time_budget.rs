//! The moment by which a run has to end.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::support::interrupt::{self, Interrupted};

/// One of an autograder's builds or tests may take the time that is left, divided by this.
const PARTS_FOR_A_TASK: u32 = 4;

#[derive(Clone, Copy)]
pub struct TimeBudget {
    pub end: Instant,
}

impl TimeBudget {
    pub fn from_now(time: Duration) -> TimeBudget {
        TimeBudget { end: Instant::now() + time }
    }

    pub fn left(self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }

    /// The moment at which to stop a build or a test that begins now.
    pub fn end_of_task(self) -> Instant {
        Instant::now() + self.left() / PARTS_FOR_A_TASK
    }

    /// Does `work`, and gives `None` if the end of the budget stopped it. Builds and games stop as
    /// they do for Ctrl-C, so nothing that was under way is stored or held against anyone.
    pub fn spend<T>(budget: Option<Self>, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match budget.map(TimeBudget::left) {
            None => work().map(Some),
            Some(Duration::ZERO) => Ok(None),
            Some(left) => match interrupt::within(left, work)? {
                (Err(cause), true) if cause.is::<Interrupted>() && !interrupt::is_raised() => {
                    Ok(None)
                }
                (done, _) => done.map(Some),
            },
        }
    }
}
