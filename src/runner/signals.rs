//! Turns signals into a stop, or into a drain that lets the running games finish.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::process;
use crate::support::interrupt;

/// How long threads have to notice a stop before the process exits anyway. No bot outlives that,
/// because each bot's keeper process ends it.
const PATIENCE: Duration = Duration::from_millis(1700);

static DRAINING: AtomicBool = AtomicBool::new(false);
static HUNG_UP: AtomicBool = AtomicBool::new(false);
static CLEANING_UP: AtomicBool = AtomicBool::new(false);

/// Whether the stop came from the user logging out.
pub fn has_hung_up() -> bool {
    HUNG_UP.load(Relaxed)
}

/// Whether no new game should begin.
pub fn is_stopping() -> bool {
    DRAINING.load(Relaxed) || interrupt::check().is_err()
}

/// SIGUSR1 always drains. With `drain_first`, so does the first Ctrl-C or SIGTERM.
pub fn listen(drain_first: bool, on_drain: fn()) -> Result<()> {
    // Catching SIGXFSZ makes a write past the user's file size limit fail like any other.
    let mut caught = vec![SIGINT, SIGTERM, SIGUSR1, SIGXFSZ];
    // Catching SIGHUP would undo `nohup`.
    if !process::hangups_are_ignored() {
        caught.push(SIGHUP);
    }
    let mut signals = Signals::new(caught).context("cannot listen for signals")?;
    let watch = move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            HUNG_UP.store(signal == SIGHUP, Relaxed);
            let may_drain = drain_first && signal != SIGHUP && !DRAINING.load(Relaxed);
            if signal != SIGUSR1 && !may_drain {
                break;
            }
            DRAINING.store(true, Relaxed);
            on_drain();
        }
        interrupt::raise();
        thread::sleep(PATIENCE);
        while CLEANING_UP.load(Relaxed) {
            thread::sleep(PATIENCE);
        }
        std::process::exit(130)
    };
    thread::Builder::new().spawn(watch).context("cannot start a thread")?;
    Ok(())
}

/// Runs something that must finish even after a stop, such as cancelling a cluster's jobs.
pub fn undisturbed<T>(clean_up: impl FnOnce() -> T) -> T {
    CLEANING_UP.store(true, Relaxed);
    let done = clean_up();
    CLEANING_UP.store(false, Relaxed);
    done
}
