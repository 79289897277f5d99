//! How to start a file or a command line.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::argument::resolved;
use super::{Source, Submission};
use crate::games::Info;
use crate::model::spec::{Access, Program, Protocol};
use crate::support::error::{bad_input, refuse};
use crate::support::files::{extension, file_name};
use crate::support::text::quote;

const SPREADSHEETS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];

/// What a file is, by its first bytes and then by its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Native,
    /// Built for this other system.
    Foreign(&'static str),
    /// It has this `#!` line.
    Script(String),
    /// It has no `#!` line, and runs under these words.
    Interpreted(&'static [&'static str]),
    Text,
    Data,
}

pub fn kind(file: &Path) -> Kind {
    let mut head = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(256).read_to_end(&mut head));
    let on_mac = cfg!(target_os = "macos");
    match (&head[..], extension(file).as_str()) {
        (_, "o" | "so" | "a" | "dylib" | "dll" | "class" | "d") => Kind::Data,
        ([0x7f, b'E', b'L', b'F', ..], _) if on_mac => Kind::Foreign("Linux"),
        ([0x7f, b'E', b'L', b'F', ..], _) => Kind::Native,
        ([0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..], _) => {
            if on_mac {
                Kind::Native
            } else {
                Kind::Foreign("macOS")
            }
        }
        ([b'M', b'Z', ..], "exe") => Kind::Foreign("Windows"),
        ([b'#', b'!', line @ ..], _) => Kind::Script(
            String::from_utf8_lossy(line).split('\n').next().unwrap_or_default().into(),
        ),
        (_, "py") => Kind::Interpreted(&["python3"]),
        (_, "jar") => Kind::Interpreted(&["java", "-jar"]),
        _ if head.contains(&0) || head.is_empty() => Kind::Data,
        _ => Kind::Text,
    }
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// The command that runs `file` from `folder`, or why there is none.
pub fn words(folder: &Path, file: &Path) -> Result<Vec<String>, String> {
    let (path, here) = (folder.join(file), format!("./{}", file.display()));
    let under = |interpreter: Vec<&str>| {
        interpreter.into_iter().map(String::from).chain([here.clone()]).collect()
    };
    let name = quote(file_name(file));
    match kind(&path) {
        Kind::Interpreted(interpreter) => Ok(under(interpreter.to_vec())),
        // The kernel would take the CR of a Windows line end for part of the interpreter's name.
        Kind::Script(line) if line.ends_with('\r') || !is_executable(&path) => {
            Ok(under(line.split_whitespace().collect()))
        }
        Kind::Native | Kind::Script(_) | Kind::Text => Ok(vec![here]),
        Kind::Foreign(system) => {
            Err(format!("{name} was built for {system}; build it on this machine"))
        }
        Kind::Data => Err(format!("{name} is not a program; give the bot's executable")),
    }
}

/// A program that runs in its own folder.
pub fn from_file(path: &Path, typed: &str) -> Result<Submission> {
    let is_interpreted = ["py", "jar"].contains(&extension(path).as_str());
    if !is_interpreted && !is_executable(path) {
        let way_out = match kind(path) {
            Kind::Native | Kind::Script(_) => "run chmod +x on it",
            _ if SPREADSHEETS.contains(&extension(path).as_str()) => "save a roster as CSV",
            _ => "give the built program or its folder or, if this is the bot, run chmod +x on it",
        };
        refuse!("{} is not executable; {way_out}", quote(typed));
    }
    let file = resolved(path)?;
    let folder = file.parent().unwrap_or(&file).to_owned();
    let source = match words(&folder, Path::new(&file_name(&file))) {
        Ok(words) => {
            locate(&words[0], &folder)?;
            let protocol = Protocol::default();
            Source::InPlace(Program {
                protocol,
                words,
                folder,
                access: Access::ReadOnly,
                shown: vec![file.clone()],
            })
        }
        Err(cause) => Source::Unusable(cause),
    };
    Ok(with_live_file(Submission::new(file_name(path), source), file))
}

/// The one command that these words are, or the first seat's and the second's.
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

/// What to call a command, and the file that is its own and not the system's.
fn name_and_own_file(words: &[String], folder: &Path) -> Result<(String, Option<PathBuf>)> {
    let program = locate(&words[0], folder)?;
    let is_interpreter = !words[0].contains('/')
        || is_installed(&program)
        || file_name(&program).starts_with("python");
    let script = words[1..].iter().map(|word| folder.join(word)).find(|path| path.is_file());
    let own_file = if is_interpreter { script } else { Some(program.clone()) };
    let name = file_name(own_file.as_ref().unwrap_or(&program));
    let own_file =
        own_file.map(|file| resolved(&file)).transpose()?.filter(|file| !is_installed(file));
    Ok((name, own_file))
}

/// A command, or one for each seat, that runs in `folder`.
pub fn from_command(protocol: Protocol, words: Vec<String>, folder: &Path) -> Result<Submission> {
    let found = seat_commands(&words)?.into_iter().map(|words| name_and_own_file(words, folder));
    let (mut names, own_files): (Vec<_>, Vec<_>) = found.collect::<Result<_>>()?;
    let mut own_files: Vec<_> = own_files.into_iter().flatten().collect();
    own_files.dedup();
    let shown =
        own_files.iter().flat_map(|file| file.ancestors().take(2)).map(Path::to_owned).collect();
    let place = format!("{} in {}", words.join(" "), folder.display());
    let program =
        Program { protocol, words, folder: folder.into(), access: Access::ReadOnly, shown };
    let submission = Submission::new(names.swap_remove(0), Source::InPlace(program));
    let mut submission = own_files.into_iter().rev().fold(submission, with_live_file);
    submission.origin.place = place;
    Ok(submission)
}

fn with_live_file(mut submission: Submission, file: PathBuf) -> Submission {
    submission.origin.place = file.display().to_string();
    if !is_installed(&file) {
        submission.origin.private_paths.push(file.clone());
        submission.origin.live_file = Some(file);
    }
    submission
}

/// Part of the system, which is nobody's secret and which others may need.
fn is_installed(file: &Path) -> bool {
    ["/usr", "/bin", "/sbin", "/lib", "/etc", "/nix", "/proc", "/dev"]
        .iter()
        .any(|system| file.starts_with(system))
}

/// The file that the first word of a command names.
pub fn locate(program: &str, folder: &Path) -> Result<PathBuf> {
    let local = folder.join(program);
    if program.contains('/') {
        return match (is_executable(&local), local.exists()) {
            (true, _) => Ok(local),
            (false, true) => {
                Err(bad_input!("{} is not executable; run chmod +x on it", quote(program)))
            }
            (false, false) => {
                Err(bad_input!("there is no program {}; check the path", quote(program)))
            }
        };
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&search_path)
        .map(|place| place.join(program))
        .find(|file| is_executable(file));
    let way_out = if local.is_file() {
        format!("write it as ./{program}")
    } else {
        "install it, or check its name".into()
    };
    found.ok_or_else(|| bad_input!("there is no program {} on the PATH; {way_out}", quote(program)))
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
