//! Which files belong to a program that runs where it lies, and is not copied.
//!
//! The program gets its whole folder only if no other entrant has files there. Otherwise the folder
//! is the course's, and the program gets the files that its command names or that are named after
//! it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::Places;
use crate::model::Program;
use crate::process::view::within;
use crate::support::files::{file_name, visible_entries};

/// The programs that a command starts by their paths: its first word, and the one on that file's
/// `#!` line. A file of the bot's own folder is no interpreter.
pub fn interpreters(words: &[String], folder: &Path) -> Vec<PathBuf> {
    let programs = words.split(|word| word == Program::OR).filter_map(|command| command.first());
    let mut found = Vec::new();
    for file in programs.filter(|word| word.contains('/')).map(|word| folder.join(word)) {
        let mut line = String::new();
        if file.is_file()
            && let Ok(opened) = File::open(&file)
        {
            _ = BufReader::new(opened.take(256)).read_line(&mut line);
        }
        let named = line.strip_prefix("#!").and_then(|rest| rest.split_whitespace().next());
        found.extend(named.map(PathBuf::from));
        if file.parent() != Some(folder) {
            found.push(file);
        }
    }
    found
}

/// The files and folders that a bare program may see. `shown` lists the files that were found to be
/// its own when it was enrolled, and their folders.
pub fn of_bare_program(
    program: &Program,
    folder: &Path,
    shown: &[PathBuf],
    places: &Places,
) -> Vec<PathBuf> {
    let own_files: Vec<_> = shown.iter().filter(|path| path.is_file()).collect();
    let is_its_own = |path: &Path| {
        let Ok(path) = path.canonicalize() else { return false };
        let holds_its_file = own_files.iter().any(|file| file.parent() == Some(&path));
        let is_for_all = places.working.contains(&path) && places.submissions > 1;
        !places.home.starts_with(&path)
            && !std::env::temp_dir().starts_with(&path)
            && !places.of_staff.contains(&path)
            && within(&places.of_entrants, &path).all(|place| own_files.contains(&place))
            && (holds_its_file || own_files.is_empty() || !is_for_all)
    };
    // A word can be a list of paths, as Java's class path is, or an option with a path for its value.
    let parts = program.words.iter().flat_map(|word| word.split([':', '=']));
    let named = parts.filter(|part| !part.is_empty() && !part.starts_with("/proc/"));
    let named = named.map(|part| folder.join(part));
    let mut files: Vec<_> = named.chain(shown.iter().cloned()).chain([folder.into()]).collect();
    files.retain(|path| path.is_file() || path.is_dir() && is_its_own(path));
    for file in own_files.iter().filter(|file| !file.parent().is_some_and(is_its_own)) {
        files.extend(named_after(file, places));
    }
    files
}

/// The files that are named after a program, as `alice.book` and `alice_data` are after `alice.py`.
fn named_after(program: &Path, places: &Places) -> Vec<PathBuf> {
    let claim = |program: &Path, entry: &Path| {
        let (stem, name) = (program.file_stem()?.to_str()?, file_name(entry));
        (!name.strip_prefix(stem)?.starts_with(char::is_alphanumeric)).then_some(stem.len())
    };
    let folder = program.parent().unwrap_or(program);
    let mut entries = visible_entries(folder).unwrap_or_default();
    entries.retain(|entry| {
        let Some(own) = claim(program, entry) else { return false };
        let mut rivals = within(&places.of_entrants, folder).filter(|other| *other != program);
        !entry.is_symlink()
            && !places.any_within(entry)
            && rivals.all(|rival| claim(rival, entry).is_none_or(|length| length < own))
    });
    entries
}
