//! Runs workers as a Slurm job array. The job's name comes from the results folder, so a later run
//! can find the job again.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::interface::{Cluster, Worker};
use super::pieces::Batch;
use super::slurm_facts::{Partition, option, rows, tool};
use super::tool::{ToolOutput, ask};
use crate::model::Settings;
use crate::runner::event::Reporter;
use crate::support::files::stable_hash;
use crate::support::{interrupt, refuse};

/// A controller can be away for a restart without its jobs coming to harm.
const CONTROLLER_PATIENCE: Duration = Duration::from_secs(600);
const QUEUE_PATIENCE: Duration = Duration::from_secs(60);
const SUBMISSION_ATTEMPTS: u32 = 3;
const JOB_PREFIX: &str = "testgame-";

pub struct Slurm {
    worker: Worker,
    job_name: String,
    /// The options for `sbatch`. The user's come last, so that they win.
    options: Vec<String>,
    /// Where the job is or may be, if not on this machine's own cluster.
    clusters: Option<String>,
    /// How many tasks run at once, and how many games each task plays at once.
    tasks: usize,
    slots_per_task: usize,
    largest_array: usize,
    time_limit: Option<Duration>,
    last_answer: Instant,
    /// When the wait in Slurm's queue began. `None` once a task has run, or the user has been told
    /// why.
    waiting_since: Option<Instant>,
}

impl Slurm {
    /// `tasks` is how many workers to run at once, and by default as many as the partition can.
    pub fn new(
        worker: Worker,
        settings: &Settings,
        tasks: Option<usize>,
        own_options: &[String],
    ) -> Result<Slurm> {
        let _ = ask(tool("sbatch", None).arg("--version"))?;
        let clusters = option(own_options, ["-M", "--clusters", "SBATCH_CLUSTERS"]);
        let first_cluster =
            clusters.as_deref().and_then(|all| all.split(',').next()).filter(|&name| name != "all");
        let config = match ask(tool("scontrol", first_cluster).args(["show", "config"]))? {
            ToolOutput::Done(config) => config,
            ToolOutput::Failed(said) => bail!("Slurm does not answer: {said}"),
        };
        let setting = |key: &str| {
            config.lines().find_map(|line| {
                Some(line.split_once('=').filter(|(own, _)| own.trim() == key)?.1.trim())
            })
        };
        let number = |key| setting(key).and_then(|value| value.parse::<usize>().ok());
        let is_given = |start: &str| own_options.iter().any(|option| option.starts_with(start));

        let partition = Partition::chosen_by(own_options, first_cluster)?;
        let per_game = settings.isolation.cores_per_game;
        let slots = || partition.cores.iter().map(|cores| cores / per_game);
        let whole_nodes = partition.gives_whole_nodes
            || is_given("--exclusive")
            || setting("SelectType") == Some("select/linear");
        let mut options = vec![format!("--cpus-per-task={per_game}")];
        if partition.has_hyperthreads && !is_given("--hint") {
            // Slurm's CPUs are then threads, and a bot is due whole cores.
            options.push("--threads-per-core=1".into());
        }
        // Where memory is not shared out, nodes often claim to have none.
        let counts_memory =
            setting("SelectTypeParameters").is_some_and(|kinds| kinds.contains("MEMORY"));
        if counts_memory && !is_given("--mem") {
            // To Slurm, 0 means all of a node's memory.
            let mebibytes = if whole_nodes { 0 } else { mebibytes_for_a_game(settings) };
            options.push(format!("--mem={mebibytes}M"));
        }
        options.extend_from_slice(own_options);

        let most_jobs = number("MaxJobCount").map(|jobs| jobs / 2);
        let largest_array =
            number("MaxArraySize").into_iter().chain(most_jobs).min().unwrap_or(1000).max(1);
        let fitting = if whole_nodes { partition.cores.len() } else { slots().sum() };
        let folder_hash = stable_hash(&[&worker.results.to_string_lossy()]) >> 16;
        Ok(Slurm {
            job_name: format!("{JOB_PREFIX}{folder_hash:012x}"),
            tasks: tasks.unwrap_or(fitting).clamp(1, largest_array),
            slots_per_task: slots().min().filter(|_| whole_nodes).unwrap_or(1).max(1),
            time_limit: partition.time_limit,
            largest_array,
            worker,
            options,
            clusters,
            last_answer: Instant::now(),
            waiting_since: Some(Instant::now()),
        })
    }

    fn tool(&self, name: &str) -> Command {
        tool(name, self.clusters.as_deref())
    }

    /// Lists this folder's live jobs, each as the array's id, the state and its reason.
    fn queue(&self) -> Result<ToolOutput> {
        let mut squeue = self.tool("squeue");
        squeue.arg(format!("--name={}", self.job_name));
        squeue.arg(format!("--user={}", rustix::process::getuid().as_raw()));
        squeue.args(["--all", "--noheader", "--format=%F %T %r"]);
        Ok(match ask(squeue.arg("--states=PENDING,CONFIGURING,RUNNING,SUSPENDED"))? {
            ToolOutput::Done(listing) => {
                ToolOutput::Done(rows(&listing).collect::<Vec<_>>().join("\n"))
            }
            failed => failed,
        })
    }

    /// Like [`Slurm::queue`], but waits for a controller that does not answer.
    fn await_queue(&self) -> Result<String> {
        let began = Instant::now();
        loop {
            match self.queue()? {
                ToolOutput::Done(jobs) => return Ok(jobs),
                ToolOutput::Failed(said) if began.elapsed() > CONTROLLER_PATIENCE => {
                    bail!("Slurm has stopped answering: {said}")
                }
                ToolOutput::Failed(_) => std::thread::sleep(Duration::from_secs(1)),
            }
            interrupt::check()?;
        }
    }
}

/// Cancels the tasks of this worker's own array that have not started, if it is one of ours. Nobody
/// else does that for a user who has logged out. If it fails, each of them starts and leaves at
/// once.
pub fn cancel_queued_tasks() {
    let is_ours = std::env::var("SLURM_JOB_NAME").is_ok_and(|name| name.starts_with(JOB_PREFIX));
    if is_ours && let Ok(array) = std::env::var("SLURM_ARRAY_JOB_ID") {
        let _ = ask(tool("scancel", None).args(["--quiet", "--state=PENDING", &array]));
    }
}

/// The memory for two bots, for their files, which isolation keeps in memory, and for the referee.
fn mebibytes_for_a_game(Settings { limits, isolation, .. }: &Settings) -> u64 {
    let files = if isolation.isolate { limits.disk.0 } else { 0 };
    2 * ((limits.memory.0 + files) >> 20) + 256
}

impl Cluster for Slurm {
    fn slots(&self) -> usize {
        self.tasks * self.slots_per_task
    }

    fn capacity(&self) -> (usize, usize) {
        (self.tasks, self.largest_array)
    }

    fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    fn submit(&mut self, batch: &Batch) -> Result<String> {
        let array = format!("0-{}%{}", batch.pieces() - 1, batch.workers);
        let logs = self.worker.logs()?;
        // With `exec`, Slurm's signals reach the worker and not a shell.
        let script =
            format!("exec {} {}", self.worker.command()?, batch.argument("$SLURM_ARRAY_TASK_ID"));
        let sbatch = |mode: &str| {
            let mut sbatch = tool("sbatch", None);
            // A requeued task waits minutes, and a new submission seconds.
            sbatch.args(["--no-requeue", "--open-mode=append", "--output=slurm-%A_%a.log"]);
            sbatch.args(&self.options).args([mode, "--job-name", &self.job_name]);
            ask(sbatch.args(["--array", &array, "--wrap", &script, "--chdir"]).arg(&logs))
        };
        let mut complaint = String::new();
        for _ in 0..SUBMISSION_ATTEMPTS {
            complaint = match sbatch("--parsable")? {
                ToolOutput::Done(answer) => {
                    let (job, cluster) = answer.split_once(';').unwrap_or((&answer, ""));
                    if !cluster.is_empty() {
                        self.clusters = Some(cluster.into());
                    }
                    return Ok(format!("Slurm job {job}"));
                }
                ToolOutput::Failed(said) => said,
            };
            // A controller that was slow to answer may have taken the job all the same.
            if let Some((job, _)) = self.await_queue()?.split_once(' ') {
                return Ok(format!("Slurm job {job}"));
            } else if matches!(sbatch("--test-only")?, ToolOutput::Failed(_)) {
                break;
            }
        }
        refuse!(
            "sbatch refused the job: {complaint}; change --sbatch, or ask for fewer tasks with --jobs"
        )
    }

    fn is_busy(&mut self, reporter: &dyn Reporter) -> Result<bool> {
        let jobs = match self.queue()? {
            ToolOutput::Done(jobs) => jobs,
            ToolOutput::Failed(_) if self.last_answer.elapsed() < CONTROLLER_PATIENCE => {
                return Ok(true);
            }
            ToolOutput::Failed(said) => bail!("Slurm has stopped answering: {said}"),
        };
        self.last_answer = Instant::now();
        if jobs.contains(" RUNNING ") {
            self.waiting_since = None;
        } else if let Some((_, reason)) =
            jobs.lines().next().and_then(|job| job.split_once(" PENDING "))
            && self.waiting_since.take_if(|since| since.elapsed() > QUEUE_PATIENCE).is_some()
        {
            reporter.note(&format!(
                "The job is still waiting in Slurm's queue, for this reason: {reason}."
            ));
        }
        Ok(!jobs.is_empty())
    }

    fn cancel(&mut self) -> Result<()> {
        let output = |reply| match reply {
            ToolOutput::Done(output) => Ok(output),
            ToolOutput::Failed(said) => {
                bail!("cannot cancel the jobs ({said}); run scancel --name {}", self.job_name)
            }
        };
        let jobs = output(self.queue()?)?;
        let arrays: BTreeSet<_> = jobs.lines().filter_map(|job| job.split(' ').next()).collect();
        if !arrays.is_empty() {
            output(ask(self.tool("scancel").arg("--quiet").args(arrays))?)?;
        }
        Ok(())
    }
}
