//! What Slurm's tools and the user's options for `sbatch` say about where a job will run.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::tool::{ToolOutput, ask};

/// The command for one of Slurm's tools, aimed at these `clusters` if any are named.
pub fn tool(name: &str, clusters: Option<&str>) -> Command {
    let mut command = Command::new(name);
    // The tool leaves the terminal's process group, so that Ctrl-C cannot stop it halfway.
    command.process_group(0).args(clusters.map(|clusters| format!("--clusters={clusters}")));
    // These variables would filter what the tools list or cancel.
    for (variable, _) in std::env::vars_os() {
        let name = variable.to_string_lossy();
        if ["SQUEUE_", "SCANCEL_", "SINFO_"].iter().any(|start| name.starts_with(start)) {
            command.env_remove(variable);
        }
    }
    command
}

/// A listing without the headings that each named cluster gets.
pub fn rows(listing: &str) -> impl Iterator<Item = &str> {
    listing.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("CLUSTER:"))
}

/// The value of one of `sbatch`'s options: the last that was typed, or else its variable's.
pub fn option(options: &[String], [short, long, variable]: [&str; 3]) -> Option<String> {
    let value_at = |(at, word): (usize, &String)| {
        if word == short || word == long {
            return options.get(at + 1).cloned();
        }
        word.strip_prefix(&format!("{long}=")).or(word.strip_prefix(short)).map(String::from)
    };
    options.iter().enumerate().rev().find_map(value_at).or(std::env::var(variable).ok())
}

/// Reads Slurm's M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. Gives `None` for no limit.
fn time_limit(text: &str) -> Option<Duration> {
    let parts = text.splitn(2, '-').flat_map(|part| part.split(':'));
    let numbers: Vec<u64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let units: &[u64] = match numbers.len() {
        _ if text.contains('-') => &[86_400, 3600, 60, 1],
        3 => &[3600, 60, 1],
        _ => &[60, 1],
    };
    let seconds = numbers.iter().zip(units).map(|(count, unit)| count.saturating_mul(*unit));
    Some(Duration::from_secs(seconds.fold(0, u64::saturating_add))).filter(|limit| !limit.is_zero())
}

/// The nodes that the job may use.
#[derive(Default)]
pub struct Partition {
    /// The whole cores of each node.
    pub cores: Vec<usize>,
    pub has_hyperthreads: bool,
    pub gives_whole_nodes: bool,
    pub time_limit: Option<Duration>,
}

impl Partition {
    pub fn chosen_by(options: &[String], clusters: Option<&str>) -> Result<Partition> {
        let mut sinfo = tool("sinfo", clusters);
        sinfo.args(["--all", "--Node", "--noheader", "--format=%N %P %c %Z %h %l %L"]);
        let listing = match ask(&mut sinfo)? {
            ToolOutput::Done(listing) => listing,
            ToolOutput::Failed(_) => String::new(),
        };
        let named = option(options, ["-p", "--partition", "SBATCH_PARTITION"]);
        let asked_time = option(options, ["-t", "--time", "SBATCH_TIMELIMIT"]);
        let (mut partition, mut seen) = (Partition::default(), Vec::new());
        for row in rows(&listing) {
            let [node, name, cpus, threads, sharing, most_time, usual_time] =
                row.split(' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let is_chosen = named.as_ref().map_or(name.ends_with('*'), |named| {
                named.split(',').any(|one| one == name.trim_end_matches('*'))
            });
            if is_chosen && !seen.contains(&node) {
                seen.push(node);
                let [cpus, threads] =
                    [cpus, threads].map(|count| count.parse().unwrap_or(1).max(1));
                partition.cores.push((cpus / threads).max(1));
                partition.has_hyperthreads |= threads > 1;
                partition.gives_whole_nodes |= sharing == "EXCLUSIVE";
                let limits = [most_time, asked_time.as_deref().unwrap_or(usual_time)];
                partition.time_limit = limits.into_iter().filter_map(time_limit).min();
            }
        }
        Ok(partition)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_time_limit_is_read() {
        let forms = [
            ("5", 300),
            ("5:30", 330),
            ("1:00:01", 3601),
            ("1-2", 93_600),
            ("1-0:1", 86_460),
            ("1-0:0:1", 86_401),
        ];
        for (text, seconds) in forms {
            assert_eq!(time_limit(text), Some(Duration::from_secs(seconds)), "{text}");
        }
        assert_eq!(["0", "infinite", "n/a"].map(time_limit), [None; 3]);
    }

    #[test]
    fn an_option_is_found_however_it_is_typed() {
        for typed in
            ["-M other", "-Mother", "--clusters other", "-M first --mem=1G --clusters=other"]
        {
            let options = shlex::split(typed).unwrap();
            assert_eq!(option(&options, ["-M", "--clusters", "UNSET"]).unwrap(), "other");
        }
    }
}
