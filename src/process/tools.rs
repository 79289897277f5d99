//! Finds the host's programs, and tests that they work.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::host::host_name;
use super::{
    BatchEnd, BatchLimits, Channel, Exit, Invocation, Mechanisms, Sandbox, SandboxSpec, View,
    run_to_end,
};
use crate::model::{Access, Limits};
use crate::support::files::is_executable;
use crate::support::quote;

pub fn search_path() -> impl Iterator<Item = PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).collect::<Vec<_>>().into_iter()
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    search_path().map(|place| place.join(program)).find(|file| is_executable(file))
}

/// Fails if `program` is Python or Java, and cannot even say its version under this isolation.
/// No team's code runs, so a failure is the host's.
pub fn require_working(program: &str, mechanisms: Mechanisms, view: &View) -> Result<()> {
    let version = match program {
        "python3" | "/usr/bin/python3" => "--version",
        "java" | "/usr/bin/java" => "-version",
        _ => return Ok(()),
    };
    let sandbox = Sandbox::open(SandboxSpec {
        folder: "/".into(),
        access: Access::ReadOnly,
        view: view.clone().into(),
        notes_lookups: false,
        cores: Vec::new(),
        mechanisms,
        disk: Some(Limits::DEFAULT.disk),
        processes: Limits::DEFAULT.processes,
        channel: Channel::Pipes,
    })?;
    let invocation =
        Invocation { words: vec![program.into(), version.into()], ..Invocation::default() };
    let limits =
        BatchLimits { time: Limits::DEFAULT.init_limit.duration(), memory: Limits::DEFAULT.memory };
    match run_to_end(sandbox, invocation, limits)? {
        (BatchEnd::Exited(Exit::Status(0)), _) => Ok(()),
        (end, remains) => bail!(
            "{program} does not work on {}: it {end}, saying {}",
            host_name(),
            quote(remains.log.text().trim())
        ),
    }
}

/// Whether `sh` finds a mistake in the line without running it.
pub fn has_syntax_error(line: &str) -> bool {
    let checked = std::process::Command::new("sh").args(["-n", "-c", "--", line]).output();
    checked.is_ok_and(|checked| checked.status.code() == Some(2))
}
