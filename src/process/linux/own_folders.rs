//! The folders that a program may write to, which are the only ones where the keeper acts for it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{Mode, OFlags, StatVfsMountFlags, fstatvfs, open};
use rustix::io::{Errno, Result};

use super::mounts::{SHARED_MEMORY, TMP};
use crate::model::Access;
use crate::process::SandboxSpec;
use crate::process::storage::Storage;
use crate::process::view::within;

#[derive(Clone)]
pub struct OwnFolders {
    folders: Vec<PathBuf>,
    /// What stands in for `/tmp` and for `/dev/shm`, where there are no namespaces.
    substitutes: Option<(PathBuf, PathBuf)>,
    /// The paths that the program must be able to reach: its own folders, and all of its view.
    reached: BTreeSet<PathBuf>,
    /// Whether anything keeps the program from the rest of the host's files.
    is_guarded: bool,
}

/// A name in an open folder. Unlike a path, it cannot be made to lead elsewhere once checked.
pub struct NameInFolder {
    pub folder: OwnedFd,
    pub name: OsString,
}

/// A path that leads to an open file, whatever has become of its name.
pub fn path_of(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Opens a file with `O_PATH`, which never blocks.
pub fn refer_to(path: &Path) -> Result<OwnedFd> {
    open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
}

impl OwnFolders {
    pub fn new(spec: &SandboxSpec, storage: &Storage) -> OwnFolders {
        let substitutes = storage.temporary.clone().zip(storage.shared_memory.clone());
        let mut folders = match substitutes.clone() {
            Some((temporary, shared_memory)) => vec![temporary, shared_memory],
            None => vec![TMP.into(), SHARED_MEMORY.into()],
        };
        if spec.access != Access::ReadOnly {
            folders.push(storage.folder.clone());
        }
        folders.extend(storage.home.clone());
        let mut reached: BTreeSet<_> = folders.iter().chain(&spec.view.shown).cloned().collect();
        reached.extend(spec.view.links.keys().cloned());
        reached.extend(storage.temporary_name().map(Path::to_owned));
        if storage.folder != spec.folder {
            reached.insert(storage.folder.clone());
        }
        OwnFolders { folders, substitutes, reached, is_guarded: spec.mechanisms.guard_files() }
    }

    /// Whether a path lies in a folder that the sandbox has made, or on the way to one.
    pub fn overlaps_scratch(&self, path: &Path) -> bool {
        let scratch = self.substitutes.as_ref().and_then(|(temporary, _)| temporary.parent());
        scratch.is_some_and(|scratch| path.starts_with(scratch) || scratch.starts_with(path))
    }

    /// Whether an open file lies where the program may write.
    pub fn contains(&self, file: &OwnedFd) -> bool {
        let is_inside = |path: PathBuf| self.folders.iter().any(|own| path.starts_with(own));
        // What is shown of the host's /tmp is mounted inside the private one, read-only.
        fs::read_link(path_of(file)).is_ok_and(is_inside)
            && fstatvfs(file).is_ok_and(|mount| !mount.f_flag.contains(StatVfsMountFlags::RDONLY))
    }

    /// Opens the parent of `path`. Fails with `ACCESS` unless the program may write there.
    pub fn entry(&self, path: &Path) -> Result<NameInFolder> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::ACCESS)?;
        let folder = refer_to(folder)?;
        self.contains(&folder)
            .then(|| NameInFolder { folder, name: name.into() })
            .ok_or(Errno::ACCESS)
    }

    /// Maps a path in `/tmp` or `/dev/shm` to its private substitute. Returns `None` if the host's
    /// path is meant, as when the program has to reach something inside it.
    pub fn redirect(&self, path: &Path, creates: bool) -> Option<PathBuf> {
        let (temporary, shared_memory) = self.substitutes.as_ref()?;
        let (public, private) = [(TMP, temporary), (SHARED_MEMORY, shared_memory)]
            .into_iter()
            .find(|(public, _)| path.starts_with(public))?;
        let inner = path.strip_prefix(public).ok()?;
        let is_private = match inner.components().next() {
            None => true,
            Some(Component::Normal(top)) => {
                let entry = Path::new(public).join(top);
                let is_reached = within(&self.reached, &entry).next().is_some();
                // Without isolation of files, a toolchain can lie in any folder of the host's.
                let is_open = !self.is_guarded
                    && public == TMP
                    && (entry.is_dir()
                        || !creates && private.join(top).symlink_metadata().is_err());
                !is_reached && !is_open
            }
            Some(_) => false,
        };
        is_private.then(|| private.join(inner))
    }
}
