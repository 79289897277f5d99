//! The compilers and interpreters that a team may expect a host to have.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::host::host_name;
use super::{
    BatchEnd, BatchLimits, Channel, Exit, Invocation, Mechanisms, Sandbox, SandboxSpec, run_to_end,
};
use crate::model::settings::Limits;
use crate::model::spec::Access;
use crate::support::files::{file_name, is_executable};
use crate::support::text::quote;

/// If one of these is missing the host is at fault. Any other program is the team's to bring.
const EXPECTED: [&str; 14] = [
    "sh", "bash", "make", "cc", "c++", "gcc", "g++", "ld", "python3", "java", "javac", "cargo",
    "rustc", "git",
];

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&search_path)
        .map(|place| place.join(program))
        .find(|file| is_executable(file))
}

/// Fails if `program` is one of the expected tools, and this host lacks it.
pub fn require_if_expected(program: &str) -> Result<()> {
    let tool = file_name(Path::new(program));
    let is_there = match Path::new(program).parent().and_then(Path::to_str) {
        Some("") => find_on_path(program).is_some(),
        Some("/bin" | "/usr/bin") => is_executable(Path::new(program)),
        // A path of the team's own choosing.
        _ => true,
    };
    ensure!(
        is_there || !EXPECTED.contains(&tool.as_str()),
        "{} has no {program}; install it, or put it on the PATH",
        host_name()
    );
    Ok(())
}

/// Fails if `program` is Python or Java, and cannot even say its version under this isolation.
pub fn require_working(program: &str, mechanisms: Mechanisms) -> Result<()> {
    let version = match program {
        "python3" | "/usr/bin/python3" => "--version",
        "java" | "/usr/bin/java" => "-version",
        _ => return Ok(()),
    };
    let sandbox = Sandbox::open(SandboxSpec {
        folder: "/".into(),
        access: Access::ReadOnly,
        hidden: Vec::new(),
        shown: Vec::new(),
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
        (end, log) => bail!(
            "{program} does not work on {}: it {end}, saying {}",
            host_name(),
            quote(log.text().trim())
        ),
    }
}

/// The programs that a shell, `env` or `make` says it could not find.
pub fn missed_in(output: &str) -> impl Iterator<Item = &str> {
    const ENDINGS: [&str; 4] = [
        ": not found",
        ": command not found",
        ": Command not found",
        ": No such file or directory",
    ];
    output.lines().filter_map(|line| {
        let start = ENDINGS.iter().find_map(|ending| line.trim_end().strip_suffix(ending))?;
        Some(start.rsplit(' ').next()?.trim_matches(['\'', '‘', '’']))
    })
}

pub fn require_those_missed_in(output: &str) -> Result<()> {
    missed_in(output).try_for_each(require_if_expected)
}

/// Fails if the shell could not find a program that the staff's `line` calls by its bare name.
pub fn require_those_called_by(line: &str, output: &str) -> Result<()> {
    let is_called = |program: &&str| {
        let commands = line.split([';', '&', '|', '(', '\n']);
        let mut programs = commands
            .filter_map(|command| command.split_whitespace().find(|word| !word.contains('=')));
        !program.contains('/') && programs.any(|called| called == *program)
    };
    match missed_in(output).filter(is_called).find(|program| find_on_path(program).is_none()) {
        Some(program) => bail!(
            "{} has no {program}, which the rubric's command needs; install it, or correct the command",
            host_name()
        ),
        None => Ok(()),
    }
}

/// Whether `sh` finds a mistake in the line without running it.
pub fn has_syntax_error(line: &str) -> bool {
    let checked = std::process::Command::new("sh").args(["-n", "-c", "--", line]).output();
    checked.is_ok_and(|checked| checked.status.code() == Some(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shells_way_of_missing_a_program_is_read() {
        let output = "make: g++: No such file or directory\n./run: 2: exec: java: not found\n\
            bash: line 1: cc: command not found\n/usr/bin/env: ‘python3’: No such file or directory\nall: done";
        assert_eq!(Vec::from_iter(missed_in(output)), ["g++", "java", "cc", "python3"]);
    }
}
