//! The paths that a program looked for, as its keeper saw them, and what they show.
//!
//! They are the host's own evidence of what a program needed, where its output could say anything.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SandboxSpec;
use super::view::without_dots;
use crate::support::files::file_name;

/// A large build looks for a few thousand.
const MOST_PATHS: usize = 50_000;
const LONGEST_PATH: usize = 1024;

/// Libraries look in these folders as a matter of course, and do without what they do not find.
const ROUTINE_FOLDERS: [&str; 5] = ["/etc", "/run", "/var/run", "/var/db", "/usr/local/etc"];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Lookups(HashMap<String, Lookup>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Lookup {
    /// How many other paths came before it.
    order: usize,
    /// Whether the program tried to open or run it, and did not only ask whether it is there.
    was_used: bool,
}

impl Lookups {
    pub fn note(&mut self, path: &Path, was_used: bool) {
        let order = self.0.len();
        if order < MOST_PATHS && path.as_os_str().len() <= LONGEST_PATH {
            let path = without_dots(path).to_string_lossy().into_owned();
            self.0.entry(path).or_insert(Lookup { order, was_used }).was_used |= was_used;
        }
    }

    /// Whether it looked anywhere for a path that ends in these steps.
    pub fn sought(&self, ending: &Path) -> bool {
        self.0.keys().any(|path| Path::new(path).ends_with(ending))
    }

    /// The files that it tried to open or run.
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

/// The last path that a program looked for which the host has, and its sandbox does not show.
/// Where the keeper did not see one, a path in the program's log is taken. `log_of_failure` is `None`
/// if it did not fail, and then only what it tried to open or run counts.
pub fn outside_path(
    lookups: Option<&Lookups>,
    log_of_failure: Option<&str>,
    spec: &SandboxSpec,
) -> Option<PathBuf> {
    let log = log_of_failure.unwrap_or_default();
    // Every program asks after each folder on a search path, whether or not it needs anything there.
    let is_searched = |path: &Path| {
        let mut lists = spec.view.variables.values();
        !complains_of_a_file(log)
            && lists.any(|list| std::env::split_paths(list).any(|entry| path.starts_with(entry)))
    };
    let is_outside = |path: &Path| {
        let is_ours = ["/proc", "/dev"].iter().any(|folder| path.starts_with(folder))
            && !path.starts_with("/dev/shm")
            || path.starts_with(super::storage::scratch_root());
        !is_ours && spec.view.hides(path)
    };
    // Tools look for their settings in each folder above the one that they work in.
    let is_search_upwards = |path: &Path| {
        let mut below = path.ancestors().take_while(|above| !spec.folder.starts_with(above));
        below.any(|step| file_name(step).starts_with('.')) || path.ends_with("Cargo.toml")
    };
    let mut seen = Vec::from_iter(lookups.iter().flat_map(|lookups| &lookups.0));
    seen.sort_by_key(|(_, lookup)| std::cmp::Reverse(lookup.order));
    let seen = seen.into_iter().map(|(path, lookup)| (Path::new(path), lookup.was_used));
    let mut telling = seen.filter(|&(path, was_used)| {
        // The system's own folders have links to its settings.
        let is_routine = |real: PathBuf| {
            ROUTINE_FOLDERS.iter().any(|one| real.starts_with(one) || path.starts_with(one))
        };
        (was_used || log_of_failure.is_some() && !is_search_upwards(path) && !is_searched(path))
            && is_outside(path)
            && !path.canonicalize().is_ok_and(is_routine)
    });
    let words =
        log.lines().rev().filter(|line| complains_of_a_file(line)).take(100).flat_map(|line| {
            line.split(|c: char| c.is_whitespace() || "'\"‘’`:(),".contains(c)).map(Path::new)
        });
    let mut named = words.filter(|word| word.is_absolute());
    telling
        .next()
        .map(|(path, _)| path.into())
        .or_else(|| named.find(|path| is_outside(path)).map(without_dots))
}
