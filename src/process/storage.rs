//! Where a program may write, how much it has written, and whether it has written at all.

use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::fs::statvfs;
use rustix::process::geteuid;
use tempfile::{TempDir, TempPath};

use super::SandboxSpec;
use super::view::within;
use crate::model::Access;
use crate::support::files::{self, extension};

/// A socket's path has at most 103 bytes on a Mac, of which Python adds 32 to `TMPDIR`.
const LONGEST_TMPDIR: usize = 64;

/// A disk with less room than this may have been full a moment before we looked.
pub const LITTLE_ROOM: u64 = 64 << 20;

#[derive(Default)]
pub struct Storage {
    /// The working directory: the sandbox's folder, or a copy of it.
    pub folder: PathBuf,
    /// The program's own temporary folder.
    pub temporary: Option<PathBuf>,
    /// A link to the temporary folder, if that folder's own path is too long.
    short_name: Option<TempPath>,
    /// The private home of an isolated program.
    pub home: Option<PathBuf>,
    /// A folder whose disk had little room while the program ran.
    pub cramped: Option<PathBuf>,
    /// What stands in for `/dev/shm`, where that is not a mount of the sandbox's own.
    pub shared_memory: Option<PathBuf>,
    /// Folders of one file system in memory, whose size the kernel limits.
    in_memory: Vec<PathBuf>,
    /// Folders on a real disk, which we have to measure, and how large they may grow together.
    pub on_disk: Vec<PathBuf>,
    ceiling: Option<u64>,
    /// The folder of `on_disk` that we made, and have to remove.
    scratch: Option<PathBuf>,
    /// The fingerprint from before the program ran.
    fresh: u64,
}

/// Holds the scratch folders of all this user's runs and sandboxes.
pub fn scratch_root() -> PathBuf {
    let temporary = std::env::temp_dir();
    temporary.canonicalize().unwrap_or(temporary).join(format!("testgame-{}", geteuid().as_raw()))
}

fn cannot_write_to(root: &Path) -> String {
    format!("cannot write to {}; free some space or set TMPDIR", root.display())
}

fn ensure_scratch_root() -> Result<PathBuf> {
    let root = scratch_root();
    let made = DirBuilder::new().recursive(true).mode(0o700).create(&root);
    made.with_context(|| cannot_write_to(&root))?;
    let owner = fs::symlink_metadata(&root)?.uid();
    ensure!(owner == geteuid().as_raw(), "{} is another user's; set TMPDIR", root.display());
    Ok(root)
}

/// Lets programs that run as other users pass through to their own scratch folders.
pub fn open_scratch_root() -> Result<()> {
    Ok(fs::set_permissions(ensure_scratch_root()?, Permissions::from_mode(0o711))?)
}

/// A new folder that no other user and no isolated program can see.
pub fn scratch_folder() -> Result<TempDir> {
    let root = ensure_scratch_root()?;
    let made =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in(&root);
    made.with_context(|| cannot_write_to(&root))
}

impl Storage {
    /// The storage of a sandbox that has its own mounts. The `in_memory` mounts are writable.
    #[cfg(all(target_os = "linux", not(feature = "portable")))]
    pub fn mounted(
        spec: &SandboxSpec,
        temporary: PathBuf,
        home: PathBuf,
        in_memory: Vec<PathBuf>,
    ) -> Result<Storage> {
        let mut storage = Storage::in_place(spec);
        storage.in_memory = [vec![temporary.clone(), home.clone()], in_memory].concat();
        storage.temporary = Some(temporary);
        storage.set_up_home(spec, home)?;
        Ok(storage.with_baseline(spec))
    }

    fn set_up_home(&mut self, spec: &SandboxSpec, home: PathBuf) -> Result<()> {
        for shared in &spec.view.shared_in_home {
            let link = home.join(shared);
            // The path exists already if a folder above it is shared too.
            if link.symlink_metadata().is_err() {
                fs::create_dir_all(link.parent().unwrap_or(&home))?;
                symlink(spec.view.home.join(shared), link)?;
            }
        }
        self.home = Some(home);
        Ok(())
    }

    /// The storage of a sandbox that shares the host's mounts, so a private folder must be a copy.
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
            if spec.mechanisms.any() {
                let home = scratch.join("home");
                fs::create_dir(&home).with_context(advice)?;
                storage.set_up_home(spec, home).with_context(advice)?;
            }
            if spec.mechanisms.supervisor {
                // `linux/mappings.rs` recognises shared memory by this folder's name.
                let shared_memory = storage.shared_memory.insert(scratch.join("shm"));
                fs::create_dir(shared_memory).with_context(advice)?;
            }
            if spec.access == Access::Private {
                storage.folder = scratch.join("bot");
                files::copy_folder(&spec.folder, &storage.folder, |_| true).with_context(advice)?;
            } else if needs_stand_in(spec) {
                storage.folder = scratch.join("bot");
                fill_stand_in(spec, &storage.folder).with_context(advice)?;
            }
        }
        Ok(storage.with_baseline(spec))
    }

    /// Returns a working folder that no other game shares. If the sandbox's folder is not private,
    /// this makes a new one of links, since a copy could be huge and would reveal withheld files.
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

    /// The error for a program at `path`, whose disk lets no program run.
    pub fn mounted_noexec(&self, path: &Path) -> anyhow::Error {
        let path = path.canonicalize().unwrap_or(path.into());
        let way_out = if self.scratch.as_ref().is_some_and(|scratch| path.starts_with(scratch)) {
            "set TMPDIR to a folder where programs may run"
        } else {
            "keep the bots, the results and TMPDIR where programs may run"
        };
        anyhow!("{} is on a disk that is mounted noexec; {way_out}", path.display())
    }

    fn in_place(spec: &SandboxSpec) -> Storage {
        let mut storage = Storage::default();
        storage.folder = spec.folder.clone();
        if spec.access == Access::Writable && spec.disk.is_some() {
            storage.on_disk.push(spec.folder.clone());
        }
        storage
    }

    /// Takes the present state as the one that writes are counted from.
    fn with_baseline(mut self, spec: &SandboxSpec) -> Storage {
        self.ceiling = spec.disk.map(|disk| self.used_on_disk() + disk.0);
        self.take_as_fresh();
        self
    }

    /// Takes the present state as the one in which the program has left no trace.
    pub fn take_as_fresh(&mut self) {
        self.fresh = self.fingerprint();
    }

    fn used_on_disk(&self) -> u64 {
        self.on_disk.iter().map(|folder| files::disk_usage(folder)).sum()
    }

    pub fn needs_watching(&self) -> bool {
        self.ceiling.is_some() && !self.on_disk.is_empty()
    }

    /// `unlinked` is the space of the open files on disk that no longer have a name.
    pub fn is_full(&self, unlinked: u64) -> bool {
        let mounted = self.in_memory.first().and_then(|mount| statvfs(mount).ok());
        mounted.is_some_and(|space| space.f_bavail == 0 || space.f_ffree == 0)
            || self.ceiling.is_some_and(|ceiling| self.used_on_disk() + unlinked >= ceiling)
    }

    /// Notes a nearly full disk now, since a program that meets one often removes what it wrote.
    pub fn note_free_space(&mut self) {
        let is_cramped =
            |folder: &&PathBuf| files::free_space(folder).is_some_and(|free| free < LITTLE_ROOM);
        self.cramped = self.on_disk.iter().find(is_cramped).cloned().or(self.cramped.take());
    }

    pub fn is_untouched(&self) -> bool {
        self.fingerprint() == self.fresh
    }

    /// A hash that any write changes. In memory, a write uses space or changes a mount's top
    /// folder.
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

/// Whether a bare program needs a substitute working folder, because it may not list or enter its
/// real one. Without mounts we cannot show a program just a part of its real folder.
fn needs_stand_in(spec: &SandboxSpec) -> bool {
    let SandboxSpec { folder, view, mechanisms, .. } = spec;
    let has_own_files = within(&view.own, folder).next().is_some();
    spec.access == Access::ReadOnly
        && folder.parent().is_some()
        && (mechanisms.landlock && !view.shows(folder) || mechanisms.other_user && has_own_files)
}

/// Makes the folder `stand_in`, and fills it with what the program may see of its real folder.
fn fill_stand_in(spec: &SandboxSpec, stand_in: &Path) -> Result<()> {
    let view = &spec.view;
    fs::create_dir(stand_in)?;
    for shown in within(&view.shown, &spec.folder) {
        let inside = stand_in.join(shown.strip_prefix(&spec.folder).unwrap_or(shown));
        // Python follows a link to a script, and then has to list the real folder to import from it.
        let needs_copy =
            spec.mechanisms.other_user && view.own.contains(shown) || extension(shown) == "py";
        fs::create_dir_all(inside.parent().unwrap_or(stand_in))?;
        if !needs_copy {
            symlink(shown, inside)?;
        } else if shown.is_dir() {
            files::copy_folder(shown, &inside, |inner| view.shows(&shown.join(inner)))?;
        } else {
            fs::copy(shown, inside)?;
        }
    }
    Ok(())
}
