//! Turns signals into a stop, or into a drain that lets the running games finish.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};

use crate::process;
use crate::support::interrupt;
use crate::support::output::note;

/// After a stop, whatever has not noticed it by now is abandoned. The keepers end the bots.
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

/// SIGUSR1 always drains. With `drain_first`, so does the first of the signals that stop.
pub fn listen(drain_first: bool) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("cannot listen for signals")?;
    let inside = runtime.enter();
    let (mut ctrl_c, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut drain = signal(SignalKind::user_defined1())?;
    // Listening would undo `nohup`.
    let mut hangup =
        (!process::hangups_are_ignored()).then(|| signal(SignalKind::hangup())).transpose()?;
    // A write past the user's file size limit should fail like any other, not kill us.
    let _ = signal(SignalKind::from_raw(libc::SIGXFSZ))?;
    let watch = async move {
        loop {
            let only_drain = tokio::select! {
                _ = drain.recv() => true,
                _ = ctrl_c.recv() => drain_first && !DRAINING.load(Relaxed),
                _ = terminate.recv() => drain_first && !DRAINING.load(Relaxed),
                Some(()) = async { hangup.as_mut()?.recv().await } => {
                    HUNG_UP.store(true, Relaxed);
                    false
                }
            };
            if !only_drain {
                break;
            }
            DRAINING.store(true, Relaxed);
            note("Finishing the games in play; interrupt again to stop them.");
        }
        interrupt::raise();
        tokio::time::sleep(PATIENCE).await;
        while CLEANING_UP.load(Relaxed) {
            tokio::time::sleep(PATIENCE).await;
        }
        std::process::exit(130)
    };
    drop(inside);
    std::thread::Builder::new()
        .spawn(move || runtime.block_on(watch))
        .context("cannot start a thread")?;
    Ok(())
}

/// Runs something that must finish even after a stop, such as cancelling a cluster's jobs.
pub fn undisturbed<T>(clean_up: impl FnOnce() -> T) -> T {
    CLEANING_UP.store(true, Relaxed);
    let done = clean_up();
    CLEANING_UP.store(false, Relaxed);
    done
}
