//! Command lines: how to split one, find its program, and make one that runs a file.
//!
//! Every error here is a [`Refusal`]. The caller knows whether the user or a team wrote the command.

use std::path::{Path, PathBuf};

use super::kind::{FileKind, kind};
use crate::games::Info;
use crate::model::{Program, Protocol};
use crate::process::tools;
use crate::support::files::{file_name, is_executable};
use crate::support::{Refusal, quote, refusal, refuse};

type Result<T> = std::result::Result<T, Refusal>;

/// The command that runs `file` from `folder`, or why there is none.
pub fn words(folder: &Path, file: &Path) -> Result<Vec<String>> {
    let (path, here) = (folder.join(file), format!("./{}", file.display()));
    let under = |interpreter: Vec<&str>| {
        interpreter.into_iter().map(String::from).chain([here.clone()]).collect()
    };
    let name = quote(file_name(file));
    match kind(&path) {
        FileKind::Interpreted(interpreter) => Ok(under(interpreter.to_vec())),
        // The kernel would take the CR of a Windows line end for part of the interpreter's name.
        FileKind::Script(line) if line.ends_with('\r') || !is_executable(&path) => {
            Ok(under(line.split_whitespace().collect()))
        }
        FileKind::Native | FileKind::Script(_) | FileKind::Text => Ok(vec![here]),
        FileKind::Foreign(system) => {
            refuse!("{name} was built for {system}; build it on this machine")
        }
        FileKind::Data => refuse!("{name} is not a program; give the bot's executable"),
    }
}

/// Splits the words into one command for both seats, or one for each seat.
pub fn seat_commands(words: &[String]) -> Result<Vec<&[String]>> {
    let commands: Vec<_> = words.split(|word| word == Program::OR).collect();
    if commands.len() > 2 || commands.iter().any(|command| command.is_empty()) {
        refuse!(
            "{} is neither one command nor one for each seat; write FIRST || SECOND",
            quote(words.join(" "))
        );
    }
    Ok(commands)
}

/// The file that the first word of a command names.
pub fn locate(program: &str, folder: &Path) -> Result<PathBuf> {
    let local = folder.join(program);
    if program.contains('/') {
        if !local.exists() {
            refuse!("there is no program {}; check the path", quote(program));
        } else if !is_executable(&local) {
            refuse!("{} is not executable; run chmod +x on it", quote(program));
        }
        return Ok(local);
    }
    let found = tools::find_on_path(program);
    let way_out = if local.is_file() {
        format!("write it as ./{program}")
    } else {
        "install it, or check its name".into()
    };
    found.ok_or_else(|| refusal!("there is no program {} on the PATH; {way_out}", quote(program)))
}

/// Reads `cmd:COMMAND`, or `PROTOCOL:[KEY=VALUE,...:]COMMAND`. `None` if there is no such prefix.
pub fn parse_command(text: &str, game: &Info) -> Result<Option<(Protocol, Vec<String>)>> {
    let Some((prefix, mut command)) = text.split_once(':') else { return Ok(None) };
    let prefix = prefix.to_ascii_lowercase();
    let mut protocol = match prefix.as_str() {
        "cmd" => Protocol::default(),
        name if game.protocols.contains(&name) => Protocol::named(name),
        _ => return Ok(None),
    };
    while let Some((option, rest)) = command.split_once([':', ',', ' ']).filter(|_| prefix != "cmd")
    {
        let Some((key, value)) = option.split_once('=').filter(|(key, _)| !key.contains('/'))
        else {
            break;
        };
        protocol.options.insert(key.to_ascii_lowercase(), value.into());
        command = rest;
    }
    Ok(Some((protocol, split(command)?)))
}

/// Splits a command line as a shell would. No shell ever runs it.
pub fn split(command: &str) -> Result<Vec<String>> {
    match shlex::split(command) {
        Some(words) if words.is_empty() => {
            refuse!("a command is empty; write it like \"cmd:python3 bot.py\"")
        }
        Some(words) => Ok(words),
        None => refuse!(
            "the command {} has a quotation mark that is never closed; close it",
            quote(command)
        ),
    }
}
