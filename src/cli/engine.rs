//! The flags that say where a tournament's games are played.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::flags::count;
use crate::entrants::split_command;
use crate::model::tournament::Settings;
use crate::runner::cluster::{Cluster, Parallel, Slurm, Worker};
use crate::support::error::refuse;
use crate::support::input::{content_lines, read_text};
use crate::support::text::quote;

#[derive(Args)]
#[command(next_help_heading = "Where to play")]
pub struct EngineFlags {
    /// Games at once: here, as Slurm tasks, or on each ssh host [default: what cores and memory allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    pub jobs: Option<usize>,

    /// This machine, a Slurm job array, or GNU parallel over ssh
    #[arg(long, ignore_case = true, default_value = "local")]
    engine: Kind,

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
enum Kind {
    Local,
    Slurm,
    Parallel,
}

impl EngineFlags {
    /// `None` for this machine.
    pub fn cluster(&self, results: &Path, settings: &Settings) -> Result<Option<Box<dyn Cluster>>> {
        let worker = || -> Result<Worker> {
            let executable =
                self.worker.clone().map_or_else(std::env::current_exe, std::path::absolute);
            Ok(Worker {
                executable: executable.context("cannot find testgame's own executable")?,
                results: results.into(),
            })
        };
        Ok(match self.engine {
            Kind::Local => None,
            Kind::Slurm => {
                Some(Box::new(Slurm::new(worker()?, settings, self.jobs, &words(&self.sbatch)?)?))
            }
            Kind::Parallel => Some(Box::new(Parallel::new(
                worker()?,
                self.hosts()?,
                self.jobs,
                words(&self.parallel)?,
            )?)),
        })
    }

    fn hosts(&self) -> Result<Vec<String>> {
        let typed = self.hosts.as_deref().unwrap_or_default();
        let is_file = Path::new(typed).is_file();
        let text = if is_file { read_text(Path::new(typed))? } else { typed.into() };
        let mut hosts = Vec::new();
        for (number, line) in content_lines(&text) {
            let names = line.split('#').next().unwrap_or(line).split([',', ';', ' ', '\t', '"']);
            for host in names.filter(|host| !host.is_empty()) {
                // GNU parallel gives a host to a shell.
                if host.starts_with('-')
                    || !host.chars().all(|c| c.is_ascii_alphanumeric() || "@.-_:".contains(c))
                {
                    let place =
                        if is_file { format!("{typed} line {number}") } else { "--hosts".into() };
                    refuse!(
                        "{place}: {} is not a host or a file of hosts; write lab1 or user@lab1, and set games at once with --jobs",
                        quote(host)
                    );
                }
                hosts.push(host.to_owned());
            }
        }
        Ok(hosts)
    }
}

fn words(options: &[String]) -> Result<Vec<String>> {
    let given = options.iter().filter(|options| !options.trim().is_empty());
    Ok(given.map(|options| split_command(options)).collect::<Result<Vec<_>>>()?.concat())
}
