//! Gives a sandbox a root folder of its own, which starts empty, and mounts its view into it.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::mount::{
    MountFlags, MountPropagationFlags, mount, mount_bind, mount_bind_recursive, mount_change,
};

use super::mount_flags;
use crate::model::Access;
use crate::process::SandboxSpec;
use crate::process::storage::Storage;
use crate::support::files;

pub const HARMLESS_DEVICES: [&str; 5] = ["null", "zero", "full", "random", "urandom"];
pub const TMP: &str = "/tmp";
pub const SHARED_MEMORY: &str = "/dev/shm";
/// What `TMPDIR` and `HOME` name.
const TEMPORARY: &str = "/tmp/testgame-private";
const HOME: &str = "/tmp/testgame-home";
/// This folder holds the writes to the program's folder, and the empty covers for withheld paths.
const STORE: &str = ".testgame";

enum MountStep {
    Withhold,
    Show,
    /// The program may write there, and the writes go to memory.
    ShowPrivately,
}

/// Where `path` is in the new root. While that root is being filled it is the working folder, and
/// absolute paths still lead to the host's files.
fn inside(path: &(impl AsRef<Path> + ?Sized)) -> &Path {
    path.as_ref().strip_prefix("/").unwrap_or(path.as_ref())
}

pub fn arrange(spec: &SandboxSpec) -> Result<Storage> {
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    // One file system holds all of the sandbox's writes, so that its size is the limit on them.
    let size = spec.disk.map_or("50%".into(), |disk| disk.0.to_string());
    let options = CString::new(format!("size={size},nr_inodes=100000,mode=755"))?;
    mount("tmpfs", "/", "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, options.as_c_str())?;
    // A mount on top of our root covers nothing, since paths start beneath it. Only `..` leads onto it.
    std::env::set_current_dir("/..")?;
    fs::create_dir(STORE).context("the new root is not empty")?;

    add_devices()?;
    for private in [TMP, SHARED_MEMORY].map(inside) {
        fs::create_dir(private)?;
        mount_bind(private, private)?;
    }
    [TEMPORARY, HOME].iter().try_for_each(|folder| fs::create_dir(inside(folder)))?;
    add_view(spec)?;
    fs::create_dir("proc")?;
    // Containers refuse a new `/proc`, in which case the host's is used.
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount("proc", "proc", "proc", flags, None)
        .or_else(|_| mount_bind_recursive("/proc", "proc"))?;
    // Leaving this root again takes a capability, and programs have none.
    rustix::process::chroot(".")?;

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
    Storage::mounted(spec, TEMPORARY.into(), HOME.into(), in_memory)
}

/// A read-only mount does not protect a device, so only harmless ones are there.
fn add_devices() -> io::Result<()> {
    fs::create_dir("dev")?;
    for device in HARMLESS_DEVICES.map(|name| Path::new("/dev").join(name)) {
        File::create_new(inside(&device))?;
        mount_bind(&device, inside(&device))?;
    }
    symlink("/proc/self/fd", "dev/fd")?;
    for (number, stream) in ["stdin", "stdout", "stderr"].into_iter().enumerate() {
        symlink(format!("/proc/self/fd/{number}"), format!("dev/{stream}"))?;
    }
    Ok(())
}

fn add_view(spec: &SandboxSpec) -> Result<()> {
    let view = &spec.view;
    // In this order a folder comes before what is in it, so that an inner step overrides an outer one.
    let mut steps: BTreeMap<_, _> =
        view.withheld.iter().map(|one| (one, MountStep::Withhold)).collect();
    // The new `/proc` has its own way to our executable.
    let shown = view.shown.iter().filter(|path| !path.starts_with("/proc"));
    steps.extend(shown.map(|path| (path, MountStep::Show)));
    match spec.access {
        Access::ReadOnly => {}
        Access::Private => _ = steps.insert(&spec.folder, MountStep::ShowPrivately),
        Access::Writable => _ = steps.insert(&spec.folder, MountStep::Show),
    }
    // The way to what is shown must be read-only even where it lies in a private folder.
    let ends = steps.keys().copied().chain(view.links.keys()).filter_map(|path| path.parent());
    for top in ends.chain([spec.folder.as_path()]).filter_map(entry_of_private_folder) {
        if !steps.contains_key(&top) && fs::create_dir(inside(&top)).is_ok() {
            mount_bind(inside(&top), inside(&top))?;
        }
    }
    for (number, (path, step)) in steps.into_iter().enumerate() {
        // The path may have been removed since the view was made, or may not be on this machine.
        let Ok(found) = path.metadata() else { continue };
        let at = inside(path);
        let apply = || match step {
            MountStep::Withhold => {
                let cover = Path::new(STORE).join(number.to_string());
                make_empty(&cover, found.is_dir())?;
                Ok(mount_bind(&cover, at)?)
            }
            MountStep::Show => {
                make_empty(at, found.is_dir())?;
                Ok(mount_bind_recursive(path, at)?)
            }
            MountStep::ShowPrivately => overlay(path, at),
        };
        apply().with_context(|| format!("cannot mount {}", path.display()))?;
    }
    for (link, text) in &view.links {
        with_parents(inside(link), |at| symlink(text, at))?;
    }
    Ok(fs::create_dir_all(Path::new(".").join(inside(&spec.folder)))?)
}

/// The entry of `/tmp` or `/dev/shm` that is this path, or holds it.
fn entry_of_private_folder(path: &Path) -> Option<PathBuf> {
    let entry = |top: &str| Some(Path::new(top).join(path.strip_prefix(top).ok()?.iter().next()?));
    entry(TMP).or_else(|| entry(SHARED_MEMORY))
}

/// Makes something at a path, with the folders above it, unless the path is taken.
fn with_parents(path: &Path, make: impl Fn(&Path) -> io::Result<()>) -> io::Result<()> {
    match make(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            make(path)
        }
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(()),
        made => made,
    }
}

/// Makes an empty folder or file. The file is unreadable, so that it is not taken for real data.
fn make_empty(path: &Path, is_folder: bool) -> io::Result<()> {
    if is_folder {
        with_parents(path, |at| fs::create_dir(at))
    } else {
        with_parents(path, |at| {
            File::options().write(true).create_new(true).mode(0o000).open(at).map(drop)
        })
    }
}

/// Shows `source` at `at`, and sends writes to the store.
fn overlay(source: &Path, at: &Path) -> io::Result<()> {
    let [changes, work] = ["changes", "work"].map(|name| format!("{STORE}/{name}"));
    [Path::new(&changes), Path::new(&work), at].iter().try_for_each(|one| make_empty(one, true))?;
    // A descriptor names the folder, as its path could hold the options' commas and colons.
    let lower = File::open(source)?;
    let options = format!(
        "lowerdir=/proc/self/fd/{},upperdir={changes},workdir={work},userxattr",
        lower.as_raw_fd()
    );
    if mount("overlay", at, "overlay", MountFlags::NOSUID, CString::new(options)?.as_c_str())
        .is_ok()
    {
        return Ok(());
    }
    // Not every file system can lie under an overlay.
    files::copy_folder(source, Path::new(&changes), |_| true)?;
    Ok(mount_bind(&changes, at)?)
}
