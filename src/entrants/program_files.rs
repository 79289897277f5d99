//! Checks that an entrant's program is still what was built, and that this host can run it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::files::command::{locate, seat_commands};
use super::files::kind::{FileKind, interpreters_on, kind};
use crate::model::{Contestant, Entrant, Launch};
use crate::process::{Lack, host_name};
use crate::support::{files, quote, shell_word};

/// One entrant's files, as a run in the results folder `root` sees them.
#[derive(Clone, Copy)]
pub struct ProgramFiles<'a> {
    pub entrant: &'a Entrant,
    pub root: &'a Path,
}

impl ProgramFiles<'_> {
    /// The built copy that the entrant plays from, if it has one.
    fn copy(self) -> Option<PathBuf> {
        let Launch::Program(program) = &self.entrant.contestant.launch else { return None };
        let home = self.entrant.build_dir();
        let is_copied =
            program.folder.is_relative() || program.shown.iter().any(|path| path.ends_with(&home));
        is_copied.then(|| self.root.join(home))
    }

    /// The contestant to launch. A Java class that plays in place names its adapter by an absolute
    /// path, which is corrected here in case the results folder has moved.
    pub fn contestant(self) -> Contestant {
        let (mut contestant, home) = (self.entrant.contestant.clone(), self.entrant.build_dir());
        if let Launch::Program(program) = &mut contestant.launch
            && let Some(then) = program.shown.iter_mut().find(|path| path.ends_with(&home))
        {
            let now = self.root.join(home);
            for word in &mut program.words {
                *word = word.replace(&*then.to_string_lossy(), &now.to_string_lossy());
            }
            *then = now;
        }
        contestant
    }

    pub fn is_there(self) -> bool {
        self.copy().is_none_or(|copy| copy.is_dir())
    }

    /// Whether the built copy has the SHA-256 on record. True if there is nothing to compare.
    pub fn is_as_built(self) -> bool {
        let recorded =
            self.entrant.contestant.build.rsplit_once("sha256:").map_or("", |(_, hash)| hash);
        // A Mac's Finder leaves this file in the folders that it shows.
        let parts: [fn(&Path) -> bool; 2] = [|_| true, |inner| !inner.ends_with(".DS_Store")];
        let matches = |copy: PathBuf| {
            parts.iter().any(|keep| files::digest(&copy, keep).is_ok_and(|hash| hash == recorded))
        };
        recorded.is_empty() || self.copy().is_none_or(matches)
    }

    pub fn require_as_built(self) -> Result<()> {
        ensure!(
            self.is_as_built(),
            "the built copy of {} in {} has changed or gone; restore it, or {}",
            quote(self.entrant.name()),
            self.root.join(self.entrant.build_dir()).display(),
            self.rebuild()
        );
        Ok(())
    }

    /// Fails if the program or its interpreter has gone since the build. Returns the words of its
    /// commands and `#!` lines that may name an interpreter.
    pub fn require_runnable(self) -> Result<Vec<String>> {
        let mut interpreters = Vec::new();
        let Launch::Program(program) = &self.entrant.contestant.launch else {
            return Ok(interpreters);
        };
        for command in seat_commands(&program.words)? {
            require_installed(&command[0])?;
            let file = match locate(&command[0], &self.root.join(&program.folder)) {
                Ok(file) => file,
                Err(cause) => bail!(
                    "{} could be started when it was entered, but now {cause}, or {}",
                    quote(self.entrant.name()),
                    self.rebuild()
                ),
            };
            interpreters.push(command[0].clone());
            if let FileKind::Script(line) = kind(&file) {
                interpreters.extend(interpreters_on(&line));
            }
        }
        interpreters.iter().try_for_each(|word| require_installed(word))?;
        Ok(interpreters)
    }

    /// A hash of the files' sizes, modes and times, which is cheap enough to take before every
    /// game.
    pub fn stamp(self, with_copy: bool) -> u64 {
        let mut hasher = DefaultHasher::new();
        let live = self.entrant.origin.live_file.iter().flat_map(|file| file.metadata());
        let copy = self.copy().filter(|_| with_copy);
        let copied = copy
            .iter()
            .flat_map(|copy| files::walk(copy, |_| true).flatten().map(|(_, file)| file));
        for file in live.chain(copied) {
            (file.len(), file.mode(), file.modified().ok()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether the results folder may have moved since the build. Older formats did not record
    /// where it was, so they count as moved.
    pub fn has_been_moved(self) -> bool {
        self.entrant.built_in.as_deref() != Some(self.root)
    }

    /// Whether the build wrote down the path of a results folder that has since been moved.
    fn names_an_old_path(self) -> bool {
        let Some(copy) = self.copy().filter(|_| self.has_been_moved()) else { return false };
        let inner = Path::new("/").join(self.entrant.build_dir());
        let (inner, root) = (inner.as_os_str().as_bytes(), self.root.as_os_str().as_bytes());
        let is_stale = |bytes: Vec<u8>| {
            let mut windows = bytes.windows(inner.len()).enumerate();
            windows.any(|(at, window)| window == inner && !bytes[..at].ends_with(root))
        };
        files::walk(&copy, |_| true).flatten().any(|(name, file)| {
            let path = copy.join(name);
            if file.is_symlink() {
                std::fs::read_link(path).is_ok_and(|to| is_stale(to.as_os_str().as_bytes().into()))
            } else {
                file.is_file() && std::fs::read(path).is_ok_and(is_stale)
            }
        })
    }

    /// Call this when a bot has crashed. Fails if the cause may be that the results folder has
    /// moved.
    pub fn require_not_moved(self) -> Result<()> {
        ensure!(
            !self.names_an_old_path(),
            "{} failed, and the results folder has been moved since its build wrote down the old path; move it back, or {}",
            quote(self.entrant.name()),
            self.rebuild()
        );
        Ok(())
    }

    pub fn rebuild(self) -> String {
        format!("enter it afresh with --rerun {}", shell_word(self.entrant.name()))
    }
}

fn require_installed(program: &str) -> Result<()> {
    match Lack::of_program(program) {
        Some(lack) => bail!("{} lacks {lack}; install it, or put it on the PATH", host_name()),
        None => Ok(()),
    }
}
