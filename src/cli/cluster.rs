//! The flags that say where a tournament's games are played.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::flags::count;
use crate::entrants::files::command::split;
use crate::runner::cluster::{ClusterChoice, Scheduler};
use crate::support::{refuse, shell_word};

#[derive(Args)]
#[command(next_help_heading = "Where to play")]
pub struct ClusterFlags {
    /// Games at once: here, as Slurm tasks, or on each ssh host [default: what cores and memory allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    pub jobs: Option<usize>,

    /// This machine, a Slurm job array, or GNU parallel over ssh
    #[arg(long, ignore_case = true, default_value = "local")]
    // All values are kept. A typed `--engine local` can then override a TOML file's engine, and
    // that file's options are not refused as unused.
    engine: Vec<Backend>,

    /// Options for sbatch, as in --sbatch "--partition=class --time=8:00:00"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    sbatch: Vec<String>,

    /// The ssh hosts for GNU parallel: lab1,lab2 or a file with one on each line
    #[arg(long, value_name = "LIST|FILE")]
    hosts: Option<String>,

    /// Options for GNU parallel, as in --parallel "--nice 10"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    parallel: Vec<String>,

    /// Where the other machines find testgame [default: where this one is]
    #[arg(long, value_name = "PATH")]
    worker: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Backend {
    Local,
    Slurm,
    Parallel,
}

impl ClusterFlags {
    /// Returns `None` to play on this machine. Refuses an option of an `--engine` that was never
    /// given, since the games would otherwise be played on a cluster's login node.
    pub fn choice(&self) -> Result<Option<ClusterChoice>> {
        let [slurm, parallel] =
            [Backend::Slurm, Backend::Parallel].map(|one| self.engine.contains(&one));
        for (flag, is_unused, engine) in [
            ("sbatch", !self.sbatch.is_empty() && !slurm, "slurm"),
            ("hosts", self.hosts.is_some() && !parallel, "parallel"),
            ("parallel", !self.parallel.is_empty() && !parallel, "parallel"),
            ("worker", self.worker.is_some() && !slurm && !parallel, "slurm or --engine parallel"),
        ] {
            if is_unused {
                refuse!("--{flag} would have no effect; add --engine {engine}, or leave it out");
            }
        }
        let scheduler = match self.engine.last().unwrap_or(&Backend::Local) {
            Backend::Local => return Ok(None),
            Backend::Slurm => Scheduler::Slurm { options: words(&self.sbatch)? },
            Backend::Parallel => Scheduler::Parallel {
                hosts: self.hosts.clone().unwrap_or_default(),
                options: words(&self.parallel)?,
            },
        };
        Ok(Some(ClusterChoice { scheduler, worker: self.worker.clone() }))
    }

    /// The flags that were given, each after a space. A results folder does not store them, so a
    /// command that is to go on in the same place needs them again.
    pub fn as_typed(&self) -> String {
        let mut flags = String::new();
        let mut add = |flag: &str, values: &[String]| {
            flags.extend(values.iter().map(|value| format!(" --{flag} {}", shell_word(value))))
        };
        let worker = self.worker.as_ref().map(|path| path.display().to_string());
        match self.engine.last().unwrap_or(&Backend::Local) {
            Backend::Local => {}
            Backend::Slurm => {
                add("engine", &["slurm".into()]);
                add("sbatch", &self.sbatch);
                add("worker", worker.as_slice());
            }
            Backend::Parallel => {
                add("engine", &["parallel".into()]);
                add("hosts", self.hosts.as_slice());
                add("parallel", &self.parallel);
                add("worker", worker.as_slice());
            }
        }
        add("jobs", self.jobs.map(|jobs| jobs.to_string()).as_slice());
        flags
    }
}

fn words(options: &[String]) -> Result<Vec<String>> {
    let given = options.iter().filter(|options| !options.trim().is_empty());
    Ok(given.map(|options| split(options)).collect::<Result<Vec<_>, _>>()?.concat())
}
