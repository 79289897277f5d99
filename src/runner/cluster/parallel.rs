//! Runs workers on a list of ssh hosts, through GNU parallel.

use std::fs::{self, File, TryLockError};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process};

use super::interface::{Cluster, Worker};
use super::pieces::Batch;
use super::tool::{ToolOutput, ask, cannot_start};
use crate::process::host_name;
use crate::runner::event::Reporter;
use crate::support::refuse;

pub struct Parallel {
    worker: Worker,
    hosts: Vec<String>,
    jobs_per_host: Option<usize>,
    own_options: Vec<String>,
    child: Option<Child>,
}

impl Parallel {
    pub fn new(
        worker: Worker,
        hosts: Vec<String>,
        jobs_per_host: Option<usize>,
        own_options: Vec<String>,
    ) -> Result<Parallel> {
        let version = ask(Command::new("parallel").arg("--version"))?;
        if !matches!(version, ToolOutput::Done(version) if version.contains("GNU parallel")) {
            refuse!(
                "the parallel on the PATH is not GNU parallel; install that, or use --engine local"
            );
        }
        if hosts.is_empty() {
            refuse!(
                "--engine parallel needs machines; name them as in --hosts lab1,lab2, or in a file"
            );
        }
        Ok(Parallel { worker, hosts, jobs_per_host, own_options, child: None })
    }

    fn is_running(&mut self) -> Result<bool> {
        match &mut self.child {
            Some(child) => Ok(child.try_wait()?.is_none()),
            None => Ok(File::open(self.marker()?).is_ok_and(|marker| {
                matches!(marker.try_lock_shared(), Err(TryLockError::WouldBlock))
            })),
        }
    }

    /// A file with the host and id of the `parallel` process, which locks it while it runs.
    fn marker(&self) -> Result<PathBuf> {
        Ok(self.worker.logs()?.join("parallel.pid"))
    }
}

impl Cluster for Parallel {
    fn slots(&self) -> usize {
        self.hosts.len() * self.jobs_per_host.unwrap_or(1)
    }

    fn capacity(&self) -> (usize, usize) {
        (self.slots(), usize::MAX)
    }

    fn submit(&mut self, batch: &Batch) -> Result<String> {
        let logs = self.worker.logs()?;
        // Make a new marker, since the last batch's `parallel` may still hold the old one's lock.
        let _ = fs::remove_file(self.marker()?);
        let marker = File::create(self.marker()?)?;
        let _ = marker.try_lock();
        let log = File::options().create(true).append(true).open(logs.join("parallel.log"))?;
        let jobs = if self.jobs_per_host.is_some() { " --jobs 1" } else { "" };
        let work = self.worker.command()?;

        let mut parallel = Command::new("parallel");
        if std::env::var_os("PARALLEL_SSH").is_none() {
            // Nobody is there to type a password, and a dead host must not hold its shard for ever.
            parallel.env(
                "PARALLEL_SSH",
                "ssh -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20",
            );
        }
        // Unless the number of jobs is given, one worker uses all of its host's cores.
        let workers = self.jobs_per_host.unwrap_or(1);
        for host in &self.hosts {
            parallel.arg("--sshlogin").arg(format!("{workers}/{host}"));
        }
        parallel.args(["--retries", "3", "--line-buffer"]).args(&self.own_options);
        // The commands are the input, so that `parallel` does not look for its braces in our paths.
        let command = |index: usize| format!("exec {work}{jobs} {}", batch.argument(index));
        parallel.arg(":::").args((0..batch.pieces()).map(command));
        // In a process group of its own, `parallel` outlasts the user's logging out.
        parallel.process_group(0).stdin(marker).stdout(log.try_clone()?).stderr(log);
        let child = parallel.spawn().map_err(|cause| cannot_start(&parallel, &cause))?;
        fs::write(self.marker()?, format!("{} {}", host_name(), child.id()))?;
        if let Some(mut last) = self.child.replace(child) {
            last.wait()?;
        }
        Ok("GNU parallel".into())
    }

    fn is_busy(&mut self, _: &dyn Reporter) -> Result<bool> {
        self.is_running()
    }

    fn cancel(&mut self) -> Result<()> {
        if !self.is_running()? {
            return Ok(());
        }
        let marker = fs::read_to_string(self.marker()?)?;
        let (host, pid) =
            marker.split_once(' ').context("parallel has not been started in full")?;
        let Some(pid) = pid.parse().ok().and_then(Pid::from_raw).filter(|_| host == host_name())
        else {
            bail!("the workers were started from {host}; stop them there with kill {pid}");
        };
        // `parallel` then ends its ssh connections, and each worker stops when its own hangs up.
        let _ = kill_process(pid, Signal::TERM);
        Ok(())
    }
}
