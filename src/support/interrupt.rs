//! Tells every thread to stop, after Ctrl-C or when a time budget runs out.
//!
//! Nothing is stopped from outside: each waiting loop polls [`check`], and returns its error.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

static RAISED: AtomicBool = AtomicBool::new(false);
static HALTS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// See [`until`].
    static THREAD_DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    /// See [`StopFlag::obeyed_by`].
    static THREAD_FLAG: RefCell<Option<StopFlag>> = const { RefCell::new(None) };
}

/// The error that ends the program with exit code 130.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Stops all work for the rest of the process, as Ctrl-C asks.
pub fn raise() {
    RAISED.store(true, Relaxed);
}

pub fn is_raised() -> bool {
    RAISED.load(Relaxed)
}

/// Fails once a stop has been asked for. Every loop that waits calls it several times a second.
pub fn check() -> Result<(), Interrupted> {
    let is_overdue = THREAD_DEADLINE.get().is_some_and(|end| Instant::now() >= end);
    // The destructor of another thread-local value may call this after the flag is gone.
    let is_flagged = THREAD_FLAG
        .try_with(|flag| flag.borrow().as_ref().is_some_and(|flag| flag.0.load(Relaxed)))
        .unwrap_or(false);
    let is_halted = is_raised() || HALTS.load(Relaxed) > 0;
    if is_halted || is_overdue || is_flagged { Err(Interrupted) } else { Ok(()) }
}

/// Lets one thread interrupt a single piece of another's work.
#[derive(Clone, Default)]
pub struct StopFlag(Arc<AtomicBool>);

impl StopFlag {
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Runs `work` on this thread, where [`check`] fails once the flag is raised.
    pub fn obeyed_by<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = THREAD_FLAG.replace(Some(self.clone()));
        let done = work();
        THREAD_FLAG.set(outer);
        done
    }
}

/// Runs `work` on this thread, and interrupts it at `end` while other threads go on. Returns `None`
/// if the work was interrupted for that reason.
pub fn until<T>(
    end: Option<Instant>,
    work: impl FnOnce() -> anyhow::Result<T>,
) -> anyhow::Result<Option<T>> {
    let outer = THREAD_DEADLINE.get();
    THREAD_DEADLINE.set(end.into_iter().chain(outer).min());
    let done = work();
    THREAD_DEADLINE.set(outer);
    match done {
        Err(cause) if cause.is::<Interrupted>() && end.is_some_and(|end| Instant::now() >= end) => {
            check()?;
            Ok(None)
        }
        done => done.map(Some),
    }
}

/// A guard that stops all builds and games. New ones can begin once it is dropped.
pub struct Halt(());

impl Halt {
    pub fn begin() -> Halt {
        HALTS.fetch_add(1, Relaxed);
        Halt(())
    }
}

impl Drop for Halt {
    fn drop(&mut self) {
        HALTS.fetch_sub(1, Relaxed);
    }
}

/// Does `work`, and halts it if it takes longer than `time`. Also says whether it was halted.
pub fn within<T>(time: Duration, work: impl FnOnce() -> T) -> std::io::Result<(T, bool)> {
    let (working, ended) = mpsc::channel::<()>();
    let timer = std::thread::Builder::new().spawn(move || {
        (ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout)).then(Halt::begin)
    })?;
    let done = work();
    drop(working);
    Ok((done, timer.join().is_ok_and(|halt| halt.is_some())))
}
