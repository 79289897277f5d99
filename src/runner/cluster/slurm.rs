//! Workers as a Slurm job array. The job's name is all that is needed to find it again.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::interface::{Cluster, Worker};
use super::tool::{Reply, ask};
use crate::model::settings::Settings;
use crate::runner::event::{Event, Reporter};
use crate::runner::refusal::Refusal;
use crate::support::files::stable_hash;

/// A controller can be away for a restart without its jobs coming to harm.
const CONTROLLER_PATIENCE: Duration = Duration::from_secs(600);
const QUEUE_PATIENCE: Duration = Duration::from_secs(60);

pub struct Slurm {
    worker: Worker,
    job_name: String,
    /// Ours first, so that the user's win.
    options: Vec<String>,
    tasks: usize,
    last_answer: Instant,
    /// Until the user has been told why the job waits.
    waiting_since: Option<Instant>,
}

/// Out of the terminal's group, so that Ctrl-C cannot cut a submission or a cancellation in half.
fn tool(name: &str) -> Command {
    let mut command = Command::new(name);
    command.process_group(0);
    command
}

impl Slurm {
    /// `tasks` is how many workers to ask for, and by default as many as the cluster can run.
    pub fn new(
        worker: Worker,
        settings: &Settings,
        tasks: Option<usize>,
        own_options: &[String],
    ) -> Result<Slurm> {
        let _ = ask(tool("sbatch").arg("--version"))?;
        let config = match ask(tool("scontrol").args(["show", "config"]))? {
            Reply::Done(config) => config,
            Reply::Failed(said) => bail!("Slurm does not answer: {said}"),
        };
        let setting = |key: &str| {
            config.lines().find_map(|line| {
                Some(line.split_once('=').filter(|(own, _)| own.trim() == key)?.1.trim())
            })
        };
        let number = |key| setting(key).and_then(|value| value.parse::<usize>().ok());

        let mut options = vec![format!("--cpus-per-task={}", settings.isolation.cores_per_game)];
        // Where memory is not shared out, nodes often claim to have none.
        let counts_memory =
            setting("SelectTypeParameters").is_some_and(|kinds| kinds.contains("MEMORY"));
        if counts_memory && !own_options.iter().any(|option| option.starts_with("--mem")) {
            options.push(format!("--mem={}M", (settings.limits.memory.0 >> 20) * 2 + 256));
        }
        options.extend_from_slice(own_options);

        let cores = match ask(tool("sinfo").args(["--noheader", "--format=%C"]))? {
            Reply::Done(counts) => counts.rsplit('/').next().and_then(|total| total.parse().ok()),
            Reply::Failed(_) => None,
        };
        let most = number("MaxArraySize")
            .into_iter()
            .chain(number("MaxJobCount").map(|jobs| jobs / 2))
            .min()
            .unwrap_or(1000);
        Ok(Slurm {
            job_name: format!(
                "testgame-{:012x}",
                stable_hash(&[&worker.results.to_string_lossy()]) >> 16
            ),
            tasks: tasks
                .unwrap_or(cores.unwrap_or(1usize) / settings.isolation.cores_per_game)
                .min(most)
                .max(1),
            worker,
            options,
            last_answer: Instant::now(),
            waiting_since: Some(Instant::now()),
        })
    }

    /// A line for each live job of this folder: the array's id, the state, and its reason.
    fn queue(&self) -> Result<Reply> {
        let whose = [
            format!("--name={}", self.job_name),
            format!("--user={}", rustix::process::getuid().as_raw()),
        ];
        ask(tool("squeue").args(whose).args([
            "--noheader",
            "--format=%F %T %r",
            "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED",
        ]))
    }
}

impl Cluster for Slurm {
    fn slots(&self) -> usize {
        self.tasks
    }

    fn shards(&self, _games: usize) -> usize {
        self.tasks
    }

    fn submit(&mut self, indices: &BTreeSet<usize>, of: usize) -> Result<String> {
        let array: Vec<_> = indices.iter().map(ToString::to_string).collect();
        let array = if indices.len() == of { format!("0-{}", of - 1) } else { array.join(",") };
        let logs = self.worker.logs()?;
        let mut sbatch = tool("sbatch");
        // A requeued task waits minutes, and a new submission seconds.
        sbatch
            .args(["--no-requeue", "--open-mode=append", "--output=slurm-%A_%a.log"])
            .args(&self.options);
        sbatch
            .args(["--parsable", "--job-name", &self.job_name, "--array", &array, "--chdir"])
            .arg(logs);
        // With `exec`, Slurm's signals reach the worker and not a shell.
        sbatch
            .arg("--wrap")
            .arg(format!("exec {} --shard \"$SLURM_ARRAY_TASK_ID/{of}\"", self.worker.command()?));
        match ask(&mut sbatch)? {
            Reply::Done(job) => Ok(format!("Slurm job {job}")),
            Reply::Failed(said) => bail!(Refusal::SlurmRefusedJob(said)),
        }
    }

    fn is_busy(&mut self, reporter: &dyn Reporter) -> Result<bool> {
        let jobs = match self.queue()? {
            Reply::Done(jobs) => jobs,
            Reply::Failed(_) if self.last_answer.elapsed() < CONTROLLER_PATIENCE => {
                return Ok(true);
            }
            Reply::Failed(said) => bail!("Slurm has stopped answering: {said}"),
        };
        self.last_answer = Instant::now();
        if jobs.contains(" RUNNING ") {
            self.waiting_since = None;
        } else if let Some((_, reason)) =
            jobs.lines().next().and_then(|job| job.split_once(" PENDING "))
            && self.waiting_since.take_if(|since| since.elapsed() > QUEUE_PATIENCE).is_some()
        {
            reporter.report(Event::StillQueued { reason });
        }
        Ok(!jobs.is_empty())
    }

    fn cancel(&mut self) -> Result<()> {
        let output = |reply| match reply {
            Reply::Done(output) => Ok(output),
            Reply::Failed(said) => {
                bail!("cannot cancel the jobs ({said}); run scancel --name {}", self.job_name)
            }
        };
        let jobs = output(self.queue()?)?;
        let arrays: BTreeSet<_> = jobs.lines().filter_map(|job| job.split(' ').next()).collect();
        if !arrays.is_empty() {
            output(ask(tool("scancel").arg("--quiet").args(arrays))?)?;
        }
        Ok(())
    }
}
