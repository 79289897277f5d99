//! Turns the user's choice of a scheduler into a [`Cluster`] that is ready to take games.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::interface::{Cluster, Worker};
use super::parallel::Parallel;
use super::slurm::Slurm;
use crate::model::Settings;
use crate::support::{content_lines, quote, read_text, refuse};

pub struct ClusterChoice {
    pub scheduler: Scheduler,
    /// Where the other machines find testgame. By default that is the path of this executable.
    pub worker: Option<PathBuf>,
}

/// `options` are passed on to the scheduler's own command. `hosts` is a list, or a file with one.
pub enum Scheduler {
    Slurm { options: Vec<String> },
    Parallel { hosts: String, options: Vec<String> },
}

impl ClusterChoice {
    pub fn connect(
        &self,
        results: &Path,
        settings: &Settings,
        jobs: Option<usize>,
    ) -> Result<Box<dyn Cluster>> {
        let executable =
            self.worker.clone().map_or_else(std::env::current_exe, std::path::absolute);
        let executable = executable.context("cannot find testgame's own executable")?;
        let worker = Worker { executable, results: results.into() };
        Ok(match &self.scheduler {
            Scheduler::Slurm { options } => Box::new(Slurm::new(worker, settings, jobs, options)?),
            Scheduler::Parallel { hosts, options } => {
                Box::new(Parallel::new(worker, read_hosts(hosts)?, jobs, options.clone())?)
            }
        })
    }
}

fn read_hosts(typed: &str) -> Result<Vec<String>> {
    let is_file = Path::new(typed).is_file();
    let text = if is_file { read_text(Path::new(typed))? } else { typed.into() };
    let mut hosts = Vec::new();
    for (number, line) in content_lines(&text) {
        let names = line.split('#').next().unwrap_or(line).split([',', ';', ' ', '\t', '"']);
        for host in names.filter(|host| !host.is_empty()).map(String::from) {
            // GNU parallel gives a host to a shell.
            let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || "@.-_:".contains(c));
            if host.starts_with('-') || !is_plain {
                let place =
                    if is_file { format!("{typed} line {number}") } else { "--hosts".into() };
                refuse!(
                    "{place}: {} is not a host or a file of hosts; write lab1 or user@lab1, and set games at once with --jobs",
                    quote(host)
                );
            }
            hosts.push(host);
        }
    }
    Ok(hosts)
}
