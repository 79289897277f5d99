//! Runs a command that takes no input, such as a build, to its end.

use std::time::Duration;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};

use super::timer::Timer;
use super::wanted_line::{Sighting, WantedLine};
use super::{
    Conduct, Excess, Exit, Invocation, LaunchError, Remains, Running, Sandbox, Unlaunchable, Usage,
    wait_for_any,
};
use crate::model::{Bytes, as_ms, readable_ms};
use crate::support::interrupt;

const INSPECTION_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub struct BatchLimits {
    pub time: Duration,
    pub memory: Bytes,
}

#[derive(Debug, thiserror::Error)]
pub enum BatchEnd {
    #[error("{0}")]
    Exited(Exit),
    #[error("could not start: {0}")]
    Unlaunchable(Unlaunchable),
    #[error("was stopped after {}", readable_ms(as_ms(*.0)))]
    OutOfTime(Duration),
    #[error("{0}")]
    Stopped(Excess),
}

/// Runs a command until it ends or passes a limit. The returned log holds stdout and stderr.
pub fn run_to_end(
    sandbox: Sandbox,
    invocation: Invocation,
    limits: BatchLimits,
) -> Result<(BatchEnd, Remains)> {
    run_looking_for(None, sandbox, invocation, limits).map(|(end, remains, _)| (end, remains))
}

/// Like [`run_to_end`], and also says whether the command printed a line that starts with `wanted`.
/// The log cannot show that, since it mixes two streams and drops the middle of a long output.
pub fn run_looking_for(
    wanted: Option<&str>,
    sandbox: Sandbox,
    invocation: Invocation,
    limits: BatchLimits,
) -> Result<(BatchEnd, Remains, Sighting)> {
    let caps = Usage::of(limits.memory, sandbox.spec.processes);
    let mut running = match Running::launch(sandbox, invocation, limits.memory) {
        Ok(running) => running,
        Err(LaunchError::Program(cause)) => {
            return Ok((BatchEnd::Unlaunchable(cause), Remains::default(), Sighting::None));
        }
        Err(LaunchError::Host(cause)) => return Err(cause),
    };
    running.stdin = None;
    let mut streams = wanted.map(|words| [WantedLine::new(words), WantedLine::new(words)]);
    let ending = watch(&mut running, limits.time, caps, &mut streams)?;
    running.dismiss(Duration::ZERO)?;
    let has_failed = !matches!(ending, BatchEnd::Exited(Exit::Status(0)));
    let conduct = if has_failed { Conduct::FailedCommand } else { Conduct::Sound };
    let remains = running.await_end(conduct, |last_words| {
        if let Some([_, stderr]) = &mut streams {
            stderr.read(last_words);
        }
    })?;
    let sighting = streams.iter().flatten().map(|stream| stream.sighting).max();
    Ok((ending, remains, sighting.unwrap_or_default()))
}

fn watch(
    running: &mut Running,
    time: Duration,
    caps: Usage,
    streams: &mut Option<[WantedLine; 2]>,
) -> Result<BatchEnd> {
    // One read has to empty a pipe, since the command may have ended. A pipe can grow to 1 MiB.
    let mut buffer = vec![0; 1 << 20];
    let mut timer = Timer::start(running)?;
    loop {
        interrupt::check()?;
        let mut sources = vec![PollFd::from_borrowed_fd(running.reports(), PollFlags::IN)];
        let pipes = [&running.stdout, &running.stderr].into_iter().flatten();
        sources.extend(pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        wait_for_any(&mut sources, INSPECTION_INTERVAL)?;
        if !sources[0].revents().is_empty() {
            running.take_report()?;
        }
        let output = running.read_stdout(&mut buffer)?;
        running.log.push(output);
        if let Some([stdout, _]) = streams {
            stdout.read(output);
        }
        let output = running.read_stderr(&mut buffer)?;
        if let Some([_, stderr]) = streams {
            stderr.read(output);
        }
        if let Some(exit) = running.exit {
            return Ok(BatchEnd::Exited(exit));
        }
        timer.lap(INSPECTION_INTERVAL, Some(running));
        if timer.unsampled() >= INSPECTION_INTERVAL {
            let members = running.members()?;
            timer.sample(running, &members, false);
            if let Some(excess) = running.measure(&members)?.excess(caps) {
                return Ok(BatchEnd::Stopped(excess));
            } else if timer.spent().alone() > time {
                return Ok(BatchEnd::OutOfTime(time));
            }
        }
    }
}
