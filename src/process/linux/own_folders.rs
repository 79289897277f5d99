//! The folders that a program may write to, which are the only ones where the keeper acts for it.

use std::ffi::OsString;
use std::fs;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{Mode, OFlags, StatVfsMountFlags, fstatvfs, open};
use rustix::io::{Errno, Result};

use super::mounts::{SHARED_MEMORY, TMP};
use crate::model::spec::Access;
use crate::process::SandboxSpec;
use crate::process::storage::Storage;

#[derive(Clone)]
pub struct OwnFolders {
    folders: Vec<PathBuf>,
    /// What stands in for `/tmp` and for `/dev/shm`, where there are no namespaces.
    substitutes: Option<(PathBuf, PathBuf)>,
}

/// A name in an open folder. Unlike a path, it cannot be made to lead elsewhere once checked.
pub struct Entry {
    pub folder: OwnedFd,
    pub name: OsString,
}

/// A path that leads to an open file, whatever has become of its name.
pub fn path_of(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Opens a file only to refer to it, which never blocks.
pub fn refer_to(path: &Path) -> Result<OwnedFd> {
    open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
}

impl OwnFolders {
    pub fn new(spec: &SandboxSpec, storage: &Storage) -> OwnFolders {
        let substitutes = storage.temporary.clone().zip(storage.shared_memory.clone());
        let mut folders = match substitutes.clone() {
            Some(substitutes) => <[_; 2]>::from(substitutes).into(),
            None => vec![TMP.into(), SHARED_MEMORY.into()],
        };
        folders.extend((spec.access != Access::ReadOnly).then(|| storage.folder.clone()));
        OwnFolders { folders, substitutes }
    }

    pub fn contain(&self, file: &OwnedFd) -> bool {
        let is_inside = |path: PathBuf| self.folders.iter().any(|own| path.starts_with(own));
        // The host's folders are mounted inside a private /tmp, read-only.
        fs::read_link(path_of(file)).is_ok_and(is_inside)
            && fstatvfs(file).is_ok_and(|mount| !mount.f_flag.contains(StatVfsMountFlags::RDONLY))
    }

    /// Fails with `ACCESS` if the path's folder is not one of these, or inside one.
    pub fn entry(&self, path: &Path) -> Result<Entry> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::ACCESS)?;
        let folder = refer_to(folder)?;
        self.contain(&folder).then(|| Entry { folder, name: name.into() }).ok_or(Errno::ACCESS)
    }

    /// Where a path in `/tmp` or `/dev/shm` really is, unless it is to be taken as it stands.
    /// The host's folders in `/tmp` show through, and so do its files unless the call `replaces` one.
    pub fn redirect(&self, path: &Path, replaces: bool) -> Option<PathBuf> {
        let (temporary, shared_memory) = self.substitutes.as_ref()?;
        if let Ok(inner) = path.strip_prefix(SHARED_MEMORY) {
            return Some(shared_memory.join(inner));
        }
        let inner = path.strip_prefix(TMP).ok()?;
        let is_private = match inner.components().next() {
            None => replaces,
            Some(Component::Normal(top)) => {
                !Path::new(TMP).join(top).is_dir()
                    && (replaces || temporary.join(top).symlink_metadata().is_ok())
            }
            Some(_) => false,
        };
        is_private.then(|| temporary.join(inner))
    }
}
