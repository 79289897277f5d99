//! Where a program may write, how much it has written, and whether it has written at all.

use std::fs::{self, DirBuilder, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::geteuid;
use tempfile::{TempDir, TempPath};

use super::SandboxSpec;
use crate::model::spec::Access;
use crate::support::files;

/// A socket's path has at most 107 bytes, of which Python adds 32 to `TMPDIR`.
const LONGEST_TMPDIR: usize = 64;

pub struct Storage {
    /// The working directory: the sandbox's folder, or a copy of it.
    pub folder: PathBuf,
    /// The program's own temporary folder.
    pub temporary: Option<PathBuf>,
    /// A link to it, if its own path is too long.
    short_name: Option<TempPath>,
    /// What stands in for `/dev/shm`, where that is not a mount of the sandbox's own.
    pub shared_memory: Option<PathBuf>,
    /// Folders of one file system in memory, whose size the kernel limits.
    in_memory: Vec<PathBuf>,
    /// Folders on a real disk, which we have to measure, and how large they may grow together.
    on_disk: Vec<PathBuf>,
    ceiling: Option<u64>,
    /// The one of them that is ours to remove.
    scratch: Option<PathBuf>,
    fresh: u64,
}

/// Holds the scratch folders of all this user's sandboxes, so that one path hides them all.
pub fn scratch_root() -> PathBuf {
    let temporary = std::env::temp_dir();
    temporary.canonicalize().unwrap_or(temporary).join(format!("testgame-{}", geteuid().as_raw()))
}

/// A new folder that no isolated bot can see.
pub fn scratch_folder() -> Result<TempDir> {
    let root = scratch_root();
    let made = DirBuilder::new().recursive(true).mode(0o700).create(&root);
    let advice = || format!("cannot write to {}; free some space or set TMPDIR", root.display());
    made.with_context(advice)?;
    let owner = fs::symlink_metadata(&root)?.uid();
    ensure!(owner == geteuid().as_raw(), "{} is another user's; set TMPDIR", root.display());
    tempfile::tempdir_in(&root).with_context(advice)
}

impl Storage {
    /// For a sandbox with mounts of its own. The first folder is its temporary one.
    #[cfg(target_os = "linux")]
    pub fn mounted(spec: &SandboxSpec, in_memory: Vec<PathBuf>) -> Storage {
        let mut storage = Storage::in_place(spec);
        storage.temporary = in_memory.first().cloned();
        storage.in_memory = in_memory;
        storage.sealed(spec)
    }

    /// For a sandbox that shares the host's mounts, where private means copied.
    pub fn copied(spec: &SandboxSpec) -> Result<Storage> {
        let mut storage = Storage::in_place(spec);
        if spec.access == Access::Private || spec.mechanisms.any() || spec.channel.has_own_folder()
        {
            let scratch = scratch_folder()?.keep();
            storage.scratch = Some(scratch.clone());
            storage.on_disk.push(scratch.clone());
            let advice = || {
                let (from, to) = (spec.folder.display(), scratch.display());
                format!("cannot prepare {from} in {to}; free some space there or set TMPDIR")
            };
            let temporary = storage.temporary.insert(scratch.join("tmp"));
            fs::create_dir(&temporary).with_context(advice)?;
            if temporary.as_os_str().len() > LONGEST_TMPDIR {
                let mut names = tempfile::Builder::new();
                let link = names.prefix("testgame-").make_in("/tmp", |at| symlink(&temporary, at));
                storage.short_name = link.ok().map(|link| link.into_temp_path());
            }
            if spec.mechanisms.supervisor {
                // Mappings are known as shared memory by this name.
                let shared_memory = storage.shared_memory.insert(scratch.join("shm"));
                fs::create_dir(shared_memory).with_context(advice)?;
            }
            if spec.access == Access::Private {
                storage.folder = scratch.join("bot");
                files::copy_folder(&spec.folder, &storage.folder, |_| true).with_context(advice)?;
            }
        }
        Ok(storage.sealed(spec))
    }

    /// A working folder that no other game shares. Unless the sandbox's is private, that is a new one
    /// with links to what lies there: a copy could be huge, and would reveal what is hidden.
    pub fn folder_of_its_own(&mut self, spec: &SandboxSpec) -> Result<&Path> {
        if spec.access != Access::Private {
            let temporary = self.temporary.as_ref().context("a sandbox has no temporary folder")?;
            let own = tempfile::Builder::new().prefix("folder").tempdir_in(temporary)?.keep();
            for entry in fs::read_dir(&self.folder)?.flatten() {
                symlink(entry.path(), own.join(entry.file_name())).with_context(|| {
                    format!("cannot link to all that is in {}", self.folder.display())
                })?;
            }
            self.folder = own;
        }
        Ok(&self.folder)
    }

    /// What `TMPDIR` is set to.
    pub fn temporary_name(&self) -> Option<&Path> {
        self.short_name.as_deref().or(self.temporary.as_deref())
    }

    /// Fails if the host lets no program run from where `path` is.
    pub fn ensure_programs_run(&self, path: &Path) -> Result<()> {
        let forbidden =
            statvfs(path).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC));
        let path = path.canonicalize().unwrap_or(path.into());
        let way_out = match self.scratch.as_ref().is_some_and(|scratch| path.starts_with(scratch)) {
            true => "set TMPDIR to a folder where programs may run",
            false => "keep the bots, the results and TMPDIR where programs may run",
        };
        ensure!(!forbidden, "{} is on a disk that is mounted noexec; {way_out}", path.display());
        Ok(())
    }

    fn in_place(spec: &SandboxSpec) -> Storage {
        let watched = spec.access == Access::Writable && spec.disk.is_some();
        Storage {
            folder: spec.folder.clone(),
            temporary: None,
            short_name: None,
            shared_memory: None,
            in_memory: Vec::new(),
            on_disk: watched.then(|| spec.folder.clone()).into_iter().collect(),
            ceiling: None,
            scratch: None,
            fresh: 0,
        }
    }

    /// Takes the present state as the one that writes are counted from.
    fn sealed(mut self, spec: &SandboxSpec) -> Storage {
        self.ceiling = spec.disk.map(|disk| self.used_on_disk() + disk.0);
        self.fresh = self.fingerprint();
        self
    }

    fn used_on_disk(&self) -> u64 {
        self.on_disk.iter().map(|folder| files::disk_usage(folder)).sum()
    }

    pub fn needs_watching(&self) -> bool {
        self.ceiling.is_some() && !self.on_disk.is_empty()
    }

    pub fn folders_on_disk(&self) -> &[PathBuf] {
        &self.on_disk
    }

    /// `unlinked` is the space of the open files on disk that no longer have a name.
    pub fn is_full(&self, unlinked: u64) -> bool {
        let mounted = self.in_memory.first().and_then(|mount| statvfs(mount).ok());
        mounted.is_some_and(|space| space.f_bavail == 0 || space.f_ffree == 0)
            || self.ceiling.is_some_and(|ceiling| self.used_on_disk() + unlinked >= ceiling)
    }

    /// A folder on a disk that would fill up before the program reached its limit.
    pub fn cramped(&self) -> Option<PathBuf> {
        let due = self.ceiling?.saturating_sub(self.used_on_disk());
        self.on_disk
            .iter()
            .find(|folder| files::free_space(folder).is_some_and(|free| free < due))
            .cloned()
    }

    pub fn is_untouched(&self) -> bool {
        self.fingerprint() == self.fresh
    }

    /// Changes with any write. In memory a write adds a file or changes a mount's top folder.
    fn fingerprint(&self) -> u64 {
        let stamp = |file: Metadata| {
            (file.len(), file.mode(), file.mtime_nsec(), file.ctime(), file.ctime_nsec())
        };
        let mut hasher = DefaultHasher::new();
        for mount in &self.in_memory {
            statvfs(mount).ok().map(|space| (space.f_bfree, space.f_ffree)).hash(&mut hasher);
            fs::metadata(mount).ok().map(stamp).hash(&mut hasher);
        }
        for entry in self.on_disk.iter().flat_map(|folder| files::walk(folder, |_: &Path| true)) {
            entry.ok().map(|(path, file)| (path, stamp(file))).hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some(scratch) = &self.scratch {
            let _ = files::remove_folder(scratch);
        }
    }
}
