//! The paths that a program looked for, as its keeper saw them, and what they show.
//!
//! A program can print anything, so these paths are the only evidence of what it really needed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SandboxSpec;
use super::view::without_dots;
use crate::support::files::file_name;

/// Libraries look in these folders as a matter of course, and do without what they do not find.
const ROUTINE_FOLDERS: [&str; 5] = ["/etc", "/run", "/var/run", "/var/db", "/usr/local/etc"];

const PROJECT_FILES: [&str; 5] =
    ["Cargo.toml", "package.json", "node_modules", "go.mod", "go.work"];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Lookups(HashMap<String, Lookup>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Lookup {
    /// How many other paths the program looked for before this one.
    order: usize,
    /// Whether the program tried to open or run the file, rather than only test that it exists.
    was_used: bool,
}

impl Lookups {
    #[cfg(all(target_os = "linux", not(feature = "portable")))]
    pub fn note(&mut self, path: &Path, was_used: bool) {
        /// A large build looks for a few thousand paths.
        const MOST_PATHS: usize = 50_000;
        const LONGEST_PATH: usize = 1024;
        let order = self.0.len();
        if order < MOST_PATHS && path.as_os_str().len() <= LONGEST_PATH {
            let path = without_dots(path).to_string_lossy().into_owned();
            self.0.entry(path).or_insert(Lookup { order, was_used }).was_used |= was_used;
        }
    }

    /// Whether the program looked for any path that passes `test`.
    pub fn sought(&self, test: impl Fn(&str) -> bool) -> bool {
        self.0.keys().any(|path| test(path))
    }

    /// The files that the program tried to open or run.
    pub fn used(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(_, lookup)| lookup.was_used).map(|(path, _)| Path::new(path))
    }
}

/// Whether a program's output says that it could not find or read something.
pub fn complains_of_a_file(output: &str) -> bool {
    const SIGNS: [&str; 8] = [
        "No such file",
        "not found",
        "Permission denied",
        "cannot find",
        "annot open",
        "No rule to make",
        "No module named",
        "does not exist",
    ];
    SIGNS.iter().any(|sign| output.contains(sign))
}

/// How a program ended, which decides what counts as evidence that it needed a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Conduct {
    /// The program did not fail. Only the files that it tried to open or run count.
    Sound,
    /// A bot often dies without a message, so every path that it looked for counts.
    FailedBot,
    /// Compilers try many paths and name the one that they need, so only a path in the log counts.
    FailedCommand,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "'\"‘’`:(),=".contains(c));
    // A compiler's option has its folder right after its letter.
    words.map(|word| word.trim_start_matches("-I").trim_start_matches("-L"))
}

/// The last path that a program looked for, which the host has and the sandbox does not show. If
/// the keeper saw none, this falls back on a path that a failed program's `log` complains of.
pub fn outside_path(
    lookups: Option<&Lookups>,
    log: &str,
    conduct: Conduct,
    spec: &SandboxSpec,
) -> Option<PathBuf> {
    let log = if conduct == Conduct::Sound { "" } else { log };
    let complains = complains_of_a_file(log);
    let is_outside = |path: &Path| {
        let is_ours = ["/proc", "/dev"].iter().any(|folder| path.starts_with(folder))
            && !path.starts_with("/dev/shm")
            || path.starts_with(super::storage::scratch_root());
        !is_ours && spec.view.has_hidden_information(path)
    };
    let is_telling = |path: &Path, was_used: bool| match conduct {
        Conduct::Sound => was_used,
        Conduct::FailedBot => true,
        Conduct::FailedCommand => {
            complains && words(log).any(|word| !word.is_empty() && path.ends_with(word))
        }
    };
    let mut seen: Vec<_> = lookups.iter().flat_map(|lookups| &lookups.0).collect();
    seen.sort_by_key(|(_, lookup)| std::cmp::Reverse(lookup.order));
    let found = seen.into_iter().map(|(path, lookup)| (Path::new(path), lookup.was_used)).find(
        |&(path, was_used)| {
            is_outside(path)
                && is_telling(path, was_used)
                && !is_routine(path, was_used, complains, spec)
        },
    );
    let complaints = log.lines().rev().filter(|line| complains_of_a_file(line)).take(100);
    let mut named = complaints.flat_map(words).map(Path::new).filter(|word| word.is_absolute());
    found
        .map(|(path, _)| path.into())
        .or_else(|| named.find(|path| is_outside(path)).map(without_dots))
}

/// Whether programs routinely look at this path, even when they need nothing from it.
fn is_routine(path: &Path, was_used: bool, complains: bool, spec: &SandboxSpec) -> bool {
    // The system's own folders have links to its settings.
    let real = path.canonicalize().unwrap_or_default();
    let is_setting =
        ROUTINE_FOLDERS.iter().any(|one| real.starts_with(one) || path.starts_with(one));
    // Tools look for their project and their settings in each folder above the one that they work in.
    let first_step = path.ancestors().take_while(|above| !spec.folder.starts_with(above)).last();
    let first_step = file_name(first_step.unwrap_or(path));
    let is_search_upwards =
        PROJECT_FILES.contains(&first_step.as_str()) || !was_used && first_step.starts_with('.');
    let mut search_paths = spec.view.variables.values().flat_map(std::env::split_paths);
    let is_searched =
        search_paths.any(|entry| path == entry || !was_used && path.starts_with(entry));
    is_setting || is_search_upwards || is_searched && !complains
}
