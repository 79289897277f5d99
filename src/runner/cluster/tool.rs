//! Runs a scheduler's own commands.

use std::io::{self, ErrorKind};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow};

use crate::support::{printable, refusal};

/// What a tool that ran had to say.
pub enum ToolOutput {
    /// The tool succeeded, and this is its stdout.
    Done(String),
    /// The tool failed, and this is its stderr on one line. The caller decides whose fault that is.
    Failed(String),
}

/// An error means that the tool could not be run at all.
pub fn ask(command: &mut Command) -> Result<ToolOutput> {
    let output =
        command.stdin(Stdio::null()).output().map_err(|cause| cannot_start(command, &cause))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    Ok(if output.status.success() {
        ToolOutput::Done(text(&output.stdout))
    } else {
        ToolOutput::Failed(printable(&text(&output.stderr).replace('\n', "; ")))
    })
}

/// A missing tool means that the user chose the wrong scheduler. Anything else is the host's fault.
pub fn cannot_start(command: &Command, cause: &io::Error) -> anyhow::Error {
    let tool = command.get_program().display().to_string();
    match cause.kind() {
        ErrorKind::NotFound => refusal!(
            "there is no {tool} on the PATH; run this where it is installed, or use --engine local"
        )
        .into(),
        _ => anyhow!("cannot start {tool}: {cause}"),
    }
}
