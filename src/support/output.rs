//! Results go to stdout and the rest to stderr. A reader that has gone away is no error.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// Adds a line end.
pub fn print(text: &str) -> Result<()> {
    print_raw(format!("{text}\n").as_bytes())
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

pub fn print_raw(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    unless_closed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// Stops making lines once nobody reads them.
pub fn print_lines(lines: impl Iterator<Item = Result<String>>) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    for line in lines {
        if let Err(cause) = writeln!(stdout, "{}", line?) {
            return unless_closed(Err(cause));
        }
    }
    unless_closed(stdout.flush())
}

fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Writes a line to stderr. A failure is ignored, so that a run outlives its terminal.
pub fn note(text: &str) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn warn(text: &str) {
    note(&format!("{} {text}", console::style("warning:").yellow().bold().for_stderr()));
}
