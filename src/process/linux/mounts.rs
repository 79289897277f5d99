//! A sandbox's view of the files: the host's, read-only, with some hidden and a few writable.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{Mode, OFlags};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};

use super::mount_flags;
use crate::model::spec::Access;
use crate::process::storage::Storage;
use crate::process::{SandboxSpec, secrets};
use crate::support::files;

pub const HARMLESS_DEVICES: [&str; 5] = ["null", "zero", "full", "random", "urandom"];
pub const TMP: &str = "/tmp";
/// What `TMPDIR` names. Unlike `/tmp`, it holds nothing of the host's.
const TEMPORARY: &str = "/tmp/testgame-private";
pub const SHARED_MEMORY: &str = "/dev/shm";

/// A path that still leads to its file after something is mounted over it.
struct Anchor(OwnedFd);

impl Anchor {
    fn at(path: impl AsRef<Path>) -> Result<Anchor> {
        let path = path.as_ref();
        let opened = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
        Ok(Anchor(opened.with_context(|| format!("cannot open {}", path.display()))?))
    }

    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }
}

enum Step {
    Hide,
    Show(Anchor),
    ShowPrivately(Anchor),
}

pub fn arrange(spec: &SandboxSpec) -> Result<Storage> {
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let steps = steps(spec)?;
    let (host_tmp, host_dev) = (Anchor::at(TMP)?, Anchor::at("/dev")?);

    // One file system holds all of the sandbox's writes, so that its size is the limit on them.
    let size = spec.disk.map_or("50%".into(), |disk| disk.0.to_string());
    mount_memory(Path::new(TMP), &format!("size={size},nr_inodes=100000"))?;
    let store = Anchor::at(TMP)?;
    for part in ["tmp", "shm", "changes", "work"] {
        fs::create_dir(store.path().join(part))?;
    }
    // Only a supervisor can take a host's file out of the way when the program wants its name.
    let show_files = spec.mechanisms.supervisor || spec.folder == Path::new(TMP);
    replace_tmp(&host_tmp, &store, show_files)?;
    replace_dev(&host_dev, &store)?;
    for (path, step) in &steps {
        match step {
            Step::Hide => hide(path),
            Step::Show(source) => bind(&source.path(), path),
            Step::ShowPrivately(source) => overlay(source, &store, path),
        }
        .with_context(|| format!("cannot mount {}", path.display()))?;
    }
    // Containers refuse this. The host's /proc then stays, where other processes are closed to us.
    let _ = mount(
        "proc",
        "/proc",
        "proc",
        MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC,
        None,
    );

    mount_flags::make_all_read_only()?;
    let mut in_memory = vec![PathBuf::from(TMP), SHARED_MEMORY.into()];
    match spec.access {
        Access::ReadOnly => {}
        Access::Private => in_memory.push(spec.folder.clone()),
        Access::Writable => mount_flags::make_writable(&spec.folder)?,
    }
    for mount in &in_memory {
        mount_flags::make_writable(mount)?;
    }
    in_memory.insert(0, TEMPORARY.into());
    Ok(Storage::mounted(spec, in_memory))
}

/// Outer paths come first, so that a step on a path inside them overrides theirs.
fn steps(spec: &SandboxSpec) -> Result<Vec<(PathBuf, Step)>> {
    let hidden = secrets::hidden_paths(spec).into_iter().filter(|path| !holds_tmp(path));
    let mut steps: Vec<_> = hidden.map(|path| (path, Step::Hide)).collect();
    for path in &spec.shown {
        steps.push((path.clone(), Step::Show(Anchor::at(path)?)));
    }
    let folder = Anchor::at(&spec.folder)?;
    match spec.access {
        Access::Private => steps.push((spec.folder.clone(), Step::ShowPrivately(folder))),
        Access::ReadOnly if holds_tmp(&spec.folder) => {}
        _ => steps.push((spec.folder.clone(), Step::Show(folder))),
    }
    steps.sort_by_key(|(path, _)| path.components().count());
    Ok(steps)
}

fn holds_tmp(path: &Path) -> bool {
    Path::new(TMP).starts_with(path)
}

/// A private `/tmp` that still shows what the host has there, since an interpreter may be among it.
fn replace_tmp(host_tmp: &Anchor, store: &Anchor, show_files: bool) -> Result<()> {
    bind(&store.path().join("tmp"), Path::new(TMP))?;
    fs::create_dir(TEMPORARY)?;
    for entry in fs::read_dir(host_tmp.path())?.flatten() {
        let inside = Path::new(TMP).join(entry.file_name());
        // Others' files come and go as we work.
        let _ = match entry.file_type() {
            _ if inside == Path::new(TEMPORARY) => Ok(()),
            Ok(kind) if kind.is_symlink() => {
                fs::read_link(entry.path()).and_then(|to| symlink(to, inside))
            }
            Ok(kind) if kind.is_dir() || kind.is_file() && show_files => {
                bind(&entry.path(), &inside)
            }
            _ => Ok(()),
        };
    }
    Ok(())
}

/// Frees the name of a file of the host's in the private `/tmp`. Says whether there was one.
pub fn remove_host_file(path: &Path) -> bool {
    // A hidden file looks like a device, and has to stay covered.
    let is_shown = || path.symlink_metadata().is_ok_and(|file| file.is_file());
    path.parent() == Some(Path::new(TMP))
        && is_shown()
        && unmount(path, UnmountFlags::DETACH | UnmountFlags::NOFOLLOW).is_ok()
        && fs::remove_file(path).is_ok()
}

/// A read-only mount does not protect a device, and root's disks and anyone's terminals are such.
fn replace_dev(host_dev: &Anchor, store: &Anchor) -> Result<()> {
    let dev = Path::new("/dev");
    mount_memory(dev, "size=64k,mode=755")?;
    for device in HARMLESS_DEVICES {
        bind(&host_dev.path().join(device), &dev.join(device))?;
    }
    symlink("/proc/self/fd", dev.join("fd"))?;
    for (number, stream) in ["stdin", "stdout", "stderr"].into_iter().enumerate() {
        symlink(format!("/proc/self/fd/{number}"), dev.join(stream))?;
    }
    Ok(bind(&store.path().join("shm"), Path::new(SHARED_MEMORY))?)
}

fn mount_memory(at: &Path, options: &str) -> io::Result<()> {
    let options = CString::new(options)?;
    Ok(mount("tmpfs", at, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, options.as_c_str())?)
}

fn bind(source: &Path, at: &Path) -> io::Result<()> {
    if !at.exists() {
        if source.is_dir() {
            fs::create_dir_all(at)?;
        } else {
            fs::create_dir_all(at.parent().unwrap_or(at))?;
            File::create(at)?;
        }
    }
    Ok(mount_bind_recursive(source, at)?)
}

fn hide(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        // It may be passed through, to what is shown inside it, but not listed.
        Ok(found) if found.is_dir() => mount_memory(path, "size=64k,mode=111"),
        Ok(_) => {
            bind(Path::new("/dev/null"), path)?;
            // A device on such a mount cannot be opened, which is more honest than an empty file.
            mount_flags::forbid_devices(path)
        }
        Err(_) => Ok(()),
    }
}

/// Shows `source` at `at`, and sends writes to the store.
fn overlay(source: &Anchor, store: &Anchor, at: &Path) -> io::Result<()> {
    fs::create_dir_all(at)?;
    let (lower, changes, work) =
        (source.path(), store.path().join("changes"), store.path().join("work"));
    let (lower_at, upper_at, work_at) = (lower.display(), changes.display(), work.display());
    let options = format!("lowerdir={lower_at},upperdir={upper_at},workdir={work_at},userxattr");
    if mount("overlay", at, "overlay", MountFlags::NOSUID, CString::new(options)?.as_c_str())
        .is_ok()
    {
        return Ok(());
    }
    // Not every file system can lie under an overlay.
    files::copy_folder(&lower.join("."), &changes, |_| true)?;
    bind(&changes, at)
}
