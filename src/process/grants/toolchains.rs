//! Finds the compilers and interpreters that are installed outside the system's folders.
//!
//! Every way of installing a tool puts a folder on the `PATH`. We show that folder's programs. Of
//! the folder above it we show only what an installer makes, since people keep their own files
//! there too.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Places, system};
use crate::process::View;
use crate::support::files::{file_name, is_executable, visible_entries};

/// Each pair is a path that marks a tool's installation, and the extra parts that the tool needs.
const INSTALLATIONS: [(&str, &[&str]); 6] = [
    ("pyvenv.cfg", &["pyvenv.cfg"]),
    ("conda-meta", &["compiler_compat", "ssl"]),
    ("lib/jvm.cfg", &["conf", "jmods", "release"]),
    ("jre/lib", &["jre", "release"]),
    ("pkg/tool", &["pkg", "src", "go.env", "VERSION"]),
    // pyenv, rbenv, nodenv and asdf have these parts.
    ("shims", &["shims", "version", "versions", "installs", "plugins", "pyenv.d", "rbenv.d"]),
];

pub struct Toolchains<'a> {
    pub view: &'a mut View,
    pub places: &'a Places,
    folders_seen: HashSet<PathBuf>,
}

/// The parts of the installation in this folder. `None` unless a tool has marked it as one.
fn marked_parts(prefix: &Path) -> Option<Vec<&'static str>> {
    let marked = INSTALLATIONS.iter().filter(|(mark, _)| prefix.join(mark).exists());
    let parts: Vec<_> = marked.flat_map(|(_, parts)| *parts).copied().collect();
    (!parts.is_empty()).then_some(parts)
}

/// The parent of `folder`, if `folder` has a name like `bin`.
fn prefix_of(folder: &Path) -> Option<&Path> {
    let is_usual = ["bin", "sbin", "shims", "condabin"].contains(&file_name(folder).as_str());
    folder.parent().filter(|_| is_usual)
}

fn holds_python(prefix: &Path) -> bool {
    let libraries = visible_entries(&prefix.join("lib")).unwrap_or_default();
    libraries.iter().any(|library| library.join("os.py").is_file())
}

impl<'a> Toolchains<'a> {
    pub fn new(view: &'a mut View, places: &'a Places) -> Self {
        Toolchains { view, places, folders_seen: HashSet::new() }
    }

    /// Adds a program that the staff have named, or that a link on the `PATH` leads to.
    pub fn add_program(&mut self, file: &Path) {
        let named_in = file.parent().filter(|folder| prefix_of(folder).is_some());
        // A virtual environment's Python is a link, and finds its packages beside that link.
        if let Some(folder) = named_in.filter(|folder| !self.view.shows(folder)) {
            self.add_folder_of_programs(folder);
        }
        self.add_target_of(file);
    }

    /// Adds a program that a submission names, but only if it belongs to a tool's installation.
    /// Otherwise a team could have any file shown by naming it.
    pub fn add_if_installed(&mut self, file: &Path) {
        let prefix = file.parent().and_then(prefix_of).and_then(|one| one.canonicalize().ok());
        let is_installation = |prefix: PathBuf| {
            !self.places.is_private(&prefix)
                && (marked_parts(&prefix).is_some() || holds_python(&prefix))
        };
        if prefix.is_some_and(is_installation) {
            self.add_program(file);
        }
    }

    fn add_target_of(&mut self, link: &Path) {
        let Some(file) = self.view.follow(link).filter(|file| !self.view.shows(file)) else {
            return;
        };
        match file.parent().filter(|folder| prefix_of(folder).is_some()) {
            Some(folder) => self.add_folder_of_programs(folder),
            None if self.places.is_private(&file) || self.places.is_among_work(&file) => {}
            None if is_executable(&file) => self.view.show(&file),
            None => {}
        }
    }

    pub fn add_folder_of_programs(&mut self, named: &Path) {
        let Some(folder) = self.view.follow(named) else { return };
        let is_in_system = folder.parent().is_some_and(|prefix| {
            self.view.shows(&folder) && system::PREFIXES.iter().any(|one| prefix == Path::new(one))
        });
        // The folder in which the user works is no toolchain, even if it is on the `PATH`.
        if !is_in_system && self.places.all.contains(&folder)
            || !self.folders_seen.insert(folder.clone())
        {
            return;
        }
        let entries: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().collect();
        let is_link = |entry: &&fs::DirEntry| entry.file_type().is_ok_and(|one| one.is_symlink());
        if !is_in_system && !prefix_of(&folder).is_some_and(|prefix| self.add_installation(prefix))
        {
            let is_program =
                |file: &PathBuf| is_executable(file) && !self.places.all.contains(file);
            let files = entries.iter().filter(|entry| !is_link(entry)).map(fs::DirEntry::path);
            let (programs, others): (Vec<_>, Vec<_>) = files.partition(is_program);
            if others.is_empty() {
                self.view.show(&folder);
            } else {
                self.view.show_all(programs);
            }
        }
        for link in entries.iter().filter(is_link) {
            self.add_target_of(&link.path());
        }
    }

    /// Shows the parts of the installation at `prefix`, and returns whether its programs were among
    /// them. A home or a course's folder that merely has a `bin` of scripts is not an installation.
    fn add_installation(&mut self, prefix: &Path) -> bool {
        let marked = marked_parts(prefix);
        let has_libraries = ["lib", "lib64", "libexec"].iter().any(|one| prefix.join(one).is_dir());
        if marked.is_none() && (self.places.any_within(prefix) || !has_libraries) {
            return false;
        }
        // A desktop keeps the user's keyrings and deleted files in `~/.local/share`.
        let is_users_own = prefix.ends_with(".local");
        for entry in visible_entries(prefix).unwrap_or_default() {
            let name = file_name(&entry);
            let is_part = match name.as_str() {
                "bin" | "share" => !is_users_own,
                name => system::holds_code(name) || marked.iter().any(|all| all.contains(&name)),
            };
            if is_part && !self.places.all.contains(&entry) {
                self.view.show(&entry);
            }
        }
        // `pyvenv.cfg` names the folder of the Python from which a virtual environment was made.
        let settings = fs::read_to_string(prefix.join("pyvenv.cfg")).unwrap_or_default();
        if let Some(base) = settings.lines().find_map(|line| line.strip_prefix("home = ")) {
            self.add_folder_of_programs(Path::new(base.trim()));
        }
        !is_users_own
    }
}
