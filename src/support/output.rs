//! Prints results to stdout and everything else to stderr. A closed pipe is not an error.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// Prints `text` and a line end to stdout.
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

/// Prints each line, and stops asking for more once the pipe is closed.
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
