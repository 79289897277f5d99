//! The adapter for a bot that is a new process for each move.
//!
//! It stays in the sandbox for the whole game, so the bot's files last from move to move, and the
//! clock and the limits cover each of its processes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The hidden command under which testgame is this adapter.
pub const COMMAND: &str = "__each-move";

/// The most bytes of a reply that are read. Even with all of them escaped, they fit in a line.
const MOST_READ: u64 = 8 << 10;

#[derive(Serialize, Deserialize)]
pub struct MoveRequest {
    pub arguments: Vec<String>,
    pub input: String,
    /// The names of the files for the input and the reply. `None` means stdin and stdout.
    pub files: Option<[String; 2]>,
}

/// Runs the adapter. `words` are the bot's command.
pub fn main(words: &[OsString]) -> ExitCode {
    match serve(words) {
        Ok(None) => ExitCode::SUCCESS,
        // Ending as the bot did lets the referee tell its crash from the host's.
        Ok(Some(status)) => {
            if let Some(signal) = status.signal() {
                crate::process::die_of(signal);
            }
            ExitCode::from(status.code().unwrap_or(1) as u8)
        }
        Err(cause) => {
            _ = writeln!(io::stderr(), "[testgame: {cause:#}]");
            ExitCode::FAILURE
        }
    }
}

/// Answers requests until stdin closes. If the bot fails without a reply, returns its exit status.
fn serve(words: &[OsString]) -> Result<Option<ExitStatus>> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "ready")?;
    for line in io::stdin().lines() {
        let request: MoveRequest = serde_json::from_str(&line?)?;
        let (status, reply) = run(words, &request)?;
        let reply = String::from_utf8_lossy(reply.trim_ascii());
        let answer: Value = match (&*reply, request.files) {
            ("", _) if !status.success() => return Ok(Some(status)),
            ("", Some([_, output])) => {
                json!({ "error": format!("ended without writing {output}") })
            }
            ("", None) => json!({ "error": "ended without printing a move" }),
            (reply, _) => json!({ "text": reply }),
        };
        writeln!(stdout, "{answer}")?;
    }
    Ok(None)
}

fn run(words: &[OsString], request: &MoveRequest) -> Result<(ExitStatus, Vec<u8>)> {
    let mut command = Command::new(words.first().context("there is no command")?);
    command.args(&words[1..]).args(&request.arguments);
    let cannot_start = || format!("cannot start {}", words[0].display());
    let mut reply = Vec::new();
    let Some([input, output]) = &request.files else {
        // These are files, since a child that the bot leaves behind would keep a pipe open.
        let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(request.input.as_bytes())?;
        stdin.rewind()?;
        let status =
            command.stdin(stdin).stdout(stdout.try_clone()?).status().with_context(cannot_start)?;
        stdout.rewind()?;
        stdout.take(MOST_READ).read_to_end(&mut reply)?;
        return Ok((status, reply));
    };
    // Either file may be a link that the team handed in, which must not be followed.
    _ = fs::remove_file(input);
    _ = fs::remove_file(output);
    fs::write(input, &request.input).with_context(|| format!("cannot write {input}"))?;
    let status =
        command.stdin(Stdio::null()).stdout(io::stderr()).status().with_context(cannot_start)?;
    _ = File::open(output).and_then(|file| file.take(MOST_READ).read_to_end(&mut reply));
    Ok((status, reply))
}
