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
use crate::model::spec::Access;
use crate::process::omissions::is_omitted;
use crate::process::storage::Storage;
use crate::process::{SandboxSpec, secrets};

/// Listed in `TESTGAME_WITHOUT`, it leaves only the first interface, that of Linux 5.13.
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
    let mut hidden = secrets::hidden_paths(spec);
    hidden.push("/dev".into());

    let mut grants: Vec<(PathBuf, BitFlags<AccessFs>)> = Vec::new();
    let shown = spec.shown.iter().map(PathBuf::as_path);
    for root in [Path::new("/"), &spec.folder].into_iter().chain(shown) {
        grant_around(root, &hidden, &mut |path| grants.push((path, read)));
    }
    // Interpreters list their script's folder, even if something hidden lies in it.
    grants.push((spec.folder.clone(), AccessFs::ReadDir.into()));
    grants.push((super::tree::own_executable()?, read));
    grants.extend(HARMLESS_DEVICES.map(|device| (Path::new("/dev").join(device), all)));
    let private = [&storage.temporary, &storage.shared_memory].into_iter().flatten();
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

/// Landlock can only allow. To hide a path, allow everything beside the way down to it.
fn grant_around(path: &Path, hidden: &[PathBuf], grant: &mut impl FnMut(PathBuf)) {
    if !hidden.iter().any(|hidden| hidden.starts_with(path) && hidden != path) {
        return grant(path.to_owned());
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        // A link is judged by where it leads.
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if !is_link && !hidden.contains(&entry.path()) {
            grant_around(&entry.path(), hidden, grant);
        }
    }
}

/// Says whether it worked. The crate's own call allocates, and consumes the ruleset.
pub fn restrict_self(ruleset: &OwnedFd) -> bool {
    // SAFETY: the call takes no pointers.
    unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) == 0 }
}
