//! Guards files and signals where namespaces are not allowed.

use std::fs;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};

use super::mounts::HARMLESS_DEVICES;
use crate::model::Access;
use crate::process::omissions::is_omitted;
use crate::process::storage::Storage;
use crate::process::view::within;
use crate::process::{SandboxSpec, View};

/// This word in `TESTGAME_WITHOUT` leaves only Landlock's first version, that of Linux 5.13.
const LATER_INTERFACES: &str = "landlock_abi2";

fn kernel_version() -> libc::c_long {
    const ASK_FOR_VERSION: u32 = 1;
    if is_omitted(LATER_INTERFACES) {
        return 1;
    }
    // SAFETY: with this flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION) }
}

/// Whether a rule can allow a link or a rename from one folder to another.
pub fn allows_moves() -> bool {
    kernel_version() >= 2
}

pub fn landlock_guards_truncation() -> bool {
    kernel_version() >= 3
}

pub fn landlock_guards_signals() -> bool {
    kernel_version() >= 6
}

pub fn ruleset(spec: &SandboxSpec, storage: &Storage) -> Result<OwnedFd> {
    // The newest interface that we know; the crate leaves out what an older kernel lacks.
    let known = if is_omitted(LATER_INTERFACES) { ABI::V1 } else { ABI::V6 };
    let (read, all) = (AccessFs::from_read(known), AccessFs::from_all(known));

    let mut grants: Vec<(PathBuf, BitFlags<AccessFs>)> = Vec::new();
    for shown in &spec.view.shown {
        grant_around(shown, &spec.view, &mut |path| grants.push((path, read)));
    }
    // Interpreters list their script's folder, even if something in it is withheld.
    grants.push((storage.folder.clone(), AccessFs::ReadDir.into()));
    grants.retain(|(path, _)| path.parent().is_some());
    if storage.folder != spec.folder {
        grants.push((storage.folder.clone(), read));
    }
    grants.extend(parts_of_proc(spec).into_iter().map(|path| (path, read)));
    grants.extend(HARMLESS_DEVICES.map(|device| (Path::new("/dev").join(device), all)));
    let private = [&storage.temporary, &storage.home, &storage.shared_memory].into_iter().flatten();
    grants.extend(private.map(|folder| (folder.clone(), all)));
    if spec.access != Access::ReadOnly {
        grants.push((storage.folder.clone(), all));
    }

    let mut rules = Ruleset::default().handle_access(all)?;
    if landlock_guards_signals() {
        rules = rules.scope(Scope::from_all(known))?;
    }
    let mut rules = rules.create()?;
    for (path, access) in grants {
        let access = if path.is_dir() { access } else { access & AccessFs::from_file(known) };
        if let Ok(opened) = PathFd::new(&path) {
            rules = rules.add_rule(PathBeneath::new(opened, access))?;
        }
    }
    Option::<OwnedFd>::from(rules).context("this kernel has no Landlock")
}

/// The parts of `/proc` to grant. A supervisor opens a program's own process files for it, so only
/// the files about the machine are granted. Without a supervisor the program needs all of `/proc`.
fn parts_of_proc(spec: &SandboxSpec) -> Vec<PathBuf> {
    if !spec.mechanisms.supervisor {
        return vec!["/proc".into()];
    }
    let parts = [
        "cpuinfo",
        "meminfo",
        "stat",
        "loadavg",
        "uptime",
        "version",
        "filesystems",
        "cgroups",
        "sys",
    ];
    parts.iter().map(|part| Path::new("/proc").join(part)).collect()
}

/// Landlock can only allow. To withhold a path, allow everything that lies beside it.
fn grant_around(path: &Path, view: &View, grant: &mut impl FnMut(PathBuf)) {
    if within(&view.withheld, path).next().is_none() {
        return grant(path.to_owned());
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        // A link is judged by where it leads.
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if !is_link && !view.withheld.contains(&entry.path()) {
            grant_around(&entry.path(), view, grant);
        }
    }
}

/// Binds this thread, and returns whether that worked. The crate's own function cannot be used
/// before `exec`, because it allocates and consumes the ruleset.
pub fn restrict_self(ruleset: &OwnedFd) -> bool {
    // SAFETY: the call takes no pointers.
    unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) == 0 }
}
