//! Whole files and folders: copying, measuring, hashing and replacing them.

use std::collections::HashSet;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::errors::{refusal, refuse};

/// Everything under `root`, parents first and in name order, as paths relative to it.
/// Links are not followed, and a folder that `keep` turns down is not entered.
pub fn walk(
    root: &Path,
    keep: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = io::Result<(PathBuf, Metadata)>> {
    let relative = move |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let entries = walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| keep(&relative(entry.path()))).map(move |entry| {
        let entry = entry?;
        Ok((relative(entry.path()), entry.path().symlink_metadata()?))
    })
}

/// What lies directly in a folder, in name order, leaving out hidden files and macOS's litter.
pub fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if !name.as_bytes().starts_with(b".") && name != "__MACOSX" {
            entries.push(entry.path());
        }
    }
    entries.sort();
    Ok(entries)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The path's extension in lower case, or an empty string if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Copies what `keep` accepts. Links stay links, so a submission cannot pull in outside files.
pub fn copy_folder(from: &Path, to: &Path, keep: impl Fn(&Path) -> bool) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in walk(from, keep) {
        let (path, metadata) = entry?;
        let (source, copy) = (from.join(&path), to.join(&path));
        if metadata.is_dir() {
            fs::create_dir_all(copy)?;
        } else if metadata.is_symlink() {
            symlink(fs::read_link(source)?, copy)?;
        } else if metadata.is_file() {
            let mut copy = File::create_new(copy)?;
            io::copy(&mut File::open(source)?, &mut copy)?;
            copy.set_permissions(Permissions::from_mode(metadata.mode() & 0o777 | 0o600))?;
            copy.set_modified(metadata.modified()?)?;
        }
    }
    Ok(())
}

/// Creates a folder to write into. Refuses one that holds anything, so that nothing is overwritten.
pub fn claim_empty_folder(folder: &Path) -> anyhow::Result<()> {
    let mut entries =
        fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder)).map_err(|cause| {
            refusal!("cannot make {}: {cause}; give another folder", folder.display())
        })?;
    if entries.next().is_some() {
        refuse!("{} holds other files; give a new or empty folder", folder.display());
    }
    Ok(())
}

/// Removes a folder if it is there, even one whose owner took away its own permissions.
pub fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            unlock(folder)?;
            fs::remove_dir_all(folder)
        }
        done => done,
    }
}

/// Gives the owner back the right to read everything in a folder, and to change its folders.
pub fn unlock(folder: &Path) -> io::Result<()> {
    let mut locked = vec![folder.to_owned()];
    while let Some(path) = locked.pop() {
        // What cannot be looked at, such as a path that is too long, cannot be played either.
        let Ok(entry) = path.symlink_metadata() else { continue };
        let needed = if entry.is_dir() { 0o700 } else { 0o400 };
        if !entry.is_symlink() && entry.mode() & needed != needed {
            fs::set_permissions(&path, Permissions::from_mode(entry.mode() | needed))?;
        }
        if entry.is_dir() {
            locked.extend(fs::read_dir(path)?.flatten().map(|inside| inside.path()));
        }
    }
    Ok(())
}

/// The space that a folder takes on its disk, as far as it can be read.
pub fn disk_usage(folder: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    walk(folder, |_| true).flatten().map(|(_, metadata)| BLOCK.max(metadata.blocks() * 512)).sum()
}

/// The bytes that we may still write to this folder's disk. `None` if the disk does not say.
pub fn free_space(folder: &Path) -> Option<u64> {
    let space = rustix::fs::statvfs(folder).ok().filter(|space| space.f_blocks > 0)?;
    Some(space.f_bavail.saturating_mul(space.f_frsize))
}

/// The SHA-256 of a file, or of the names and contents that `keep` accepts in a folder.
pub fn digest(path: &Path, keep: impl Fn(&Path) -> bool) -> io::Result<String> {
    let mut hasher = Sha256::new();
    if path.is_dir() {
        for entry in walk(path, keep) {
            let (name, metadata) = entry?;
            hasher.update([name.as_os_str().as_bytes(), b"\0"].concat());
            if metadata.is_symlink() {
                hasher.update(fs::read_link(path.join(name))?.as_os_str().as_bytes());
            } else if metadata.is_file() {
                hasher.update(metadata.len().to_le_bytes());
                hash_contents(&path.join(name), &mut hasher)?;
            }
        }
    } else {
        hash_contents(path, &mut hasher)?;
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

fn hash_contents(path: &Path, hasher: &mut Sha256) -> io::Result<()> {
    let (mut file, mut block) = (File::open(path)?, [0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(()),
            length => hasher.update(&block[..length]),
        }
    }
}

/// A hash of some words that is the same on every machine and in every version.
pub fn stable_hash(words: &[&str]) -> u64 {
    let mut hasher = Sha256::new();
    for word in words {
        hasher.update((word.len() as u64).to_le_bytes());
        hasher.update(word);
    }
    hasher.finalize().iter().take(8).fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

/// Whether a write has to survive a power cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    Synced,
    /// The write may be lost, which suits a file that can be derived again.
    Cached,
}

/// Gives a file new contents in one step: a reader sees the old or the new, never a part.
pub fn replace(path: &Path, contents: &[u8], durability: Durability) -> io::Result<()> {
    let folder = path.parent().filter(|&up| up != Path::new("")).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new()
        .prefix(".testgame-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    draft.write_all(contents)?;
    if durability == Durability::Synced {
        or_fsync(draft.as_file(), File::sync_all)?;
    }
    draft.persist(path)?;
    if durability == Durability::Synced {
        sync_folder(folder)?;
    }
    Ok(())
}

/// Syncs a file with `sync`, which is `File::sync_all` or `File::sync_data`. On a Mac both ask for
/// `F_FULLFSYNC`, which a network's disk may not offer. A plain `fsync` is the best to be had there.
pub fn or_fsync(file: &File, sync: fn(&File) -> io::Result<()>) -> io::Result<()> {
    sync(file).or_else(|cause| match cause.raw_os_error() {
        Some(libc::ENOTSUP | libc::ENOTTY | libc::EINVAL) => Ok(rustix::fs::fsync(file)?),
        _ => Err(cause),
    })
}

/// Makes a new folder, with all that is in it, safe from a power cut.
pub fn sync_all_in(home: &Path) -> io::Result<()> {
    for (inner, entry) in walk(home, |_| true).flatten() {
        if (entry.is_file() || entry.is_dir())
            && let Ok(file) = File::open(home.join(inner))
        {
            // On a Mac this skips the slow flush of the drive's cache. The folders' flush below
            // covers every file that was synced before it.
            rustix::io::retry_on_intr(|| rustix::fs::fsync(&file))?;
        }
    }
    home.ancestors().take(2).try_for_each(sync_folder)
}

/// A new file is safe from a power cut only once its folder is.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match or_fsync(&File::open(folder)?, File::sync_all) {
        // Some network file systems cannot sync a folder, and have no need to.
        Err(cause) if cause.kind() == io::ErrorKind::InvalidInput => Ok(()),
        done => done,
    }
}

/// Makes a user's path absolute and resolves its links, for storing. Refuses one that is not UTF-8.
pub fn resolved(path: &Path) -> anyhow::Result<PathBuf> {
    let real = path
        .canonicalize()
        .map_err(|cause| refusal!("cannot use {}: {cause}; check the path", path.display()))?;
    if real.to_str().is_none() {
        refuse!("the path {} is not UTF-8; rename it", real.display());
    }
    Ok(real)
}

/// A name for a folder that is safe in any path, and differs from those that are `taken` even on a file
/// system that ignores case.
pub fn distinct_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let safe: String = wanted
        .chars()
        .take(50)
        .map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' })
        .collect();
    let safe = if safe.starts_with('-') { format!("_{safe}") } else { safe };
    let mut names =
        [safe.clone()].into_iter().chain((2..).map(|number| format!("{safe}-{number}")));
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
