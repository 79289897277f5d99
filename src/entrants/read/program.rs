//! Entrants that are run in place: a program's file, or a command line.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::entrants::files::command::{locate, seat_commands, words};
use crate::entrants::files::kind::{FileKind, kind};
use crate::entrants::submission::{Source, Submission};
use crate::model::{Access, Program, Protocol};
use crate::support::files::{extension, file_name, is_executable, resolved};
use crate::support::{quote, refuse};

const SPREADSHEETS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];

/// A program that runs in its own folder.
pub fn from_file(path: &Path, typed: &str) -> Result<Submission> {
    let is_interpreted = ["py", "jar"].contains(&extension(path).as_str());
    if !is_interpreted && !is_executable(path) {
        let way_out = match kind(path) {
            FileKind::Native | FileKind::Script(_) => "run chmod +x on it",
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
            in_place(Protocol::default(), words, &folder, vec![file.clone()])
        }
        Err(cause) => Source::Unusable(cause.0),
    };
    Ok(with_live_file(Submission::new(file_name(path), source), file))
}

/// Returns a name for the command, and the entrant's own program or script, if it has one.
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
    let submission =
        Submission::new(names.swap_remove(0), in_place(protocol, words, folder, shown));
    let mut submission = own_files.into_iter().rev().fold(submission, with_live_file);
    submission.origin.place = place;
    Ok(submission)
}

fn in_place(protocol: Protocol, words: Vec<String>, folder: &Path, shown: Vec<PathBuf>) -> Source {
    let (folder, access) = (folder.into(), Access::ReadOnly);
    Source::InPlace(Program { protocol, words, folder, access, shown, habits: None })
}

fn with_live_file(mut submission: Submission, file: PathBuf) -> Submission {
    submission.origin.place = file.display().to_string();
    if !is_installed(&file) {
        submission.origin.private_paths.push(file.clone());
        submission.origin.live_file = Some(file);
    }
    submission
}

/// Whether the file is a program of the system's, which belongs to no entrant. A course may lie under
/// `/usr` too, so only the folders for programs and libraries count.
fn is_installed(file: &Path) -> bool {
    let parts = ["bin", "sbin", "lib", "libexec", "games"];
    let is_in = |prefix| parts.iter().any(|part| file.starts_with(Path::new(prefix).join(part)));
    ["/", "/usr", "/usr/local", "/opt/homebrew", "/opt/local"].into_iter().any(is_in)
        || ["/nix", "/proc", "/dev", "/System/Library", "/opt/homebrew/Cellar", "/usr/local/Cellar"]
            .iter()
            .any(|system| file.starts_with(system))
}
