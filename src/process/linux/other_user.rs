//! Runs a sandbox's programs as a user of their own, where we are root and the kernel has neither
//! namespaces nor Landlock. `closed_places.rs` keeps that user out of the course's files.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::Path;

use anyhow::{Result, ensure};
use rustix::process::{Gid, Uid, getpid};
use rustix::thread::{
    CapabilitySet, capabilities, set_capabilities, set_thread_groups, set_thread_res_gid,
    set_thread_res_uid,
};

use crate::model::Access;
use crate::process::SandboxSpec;
use crate::process::storage::{Storage, open_scratch_root};
use crate::support::files::{self, stable_hash};

/// Ids from here up lie above the ranges that systemd, FreeIPA and `useradd` hand out, and still
/// fit a signed 32-bit number.
const FIRST_ID: u32 = 0x7C00_0000;
/// This many ids are for teams' folders. As many again follow process ids, which are smaller.
const IDS_OF_A_KIND: u32 = 1 << 24;

/// Until this is dropped, the keeper acts on files as the program's user. Its real user stays root,
/// so the program cannot signal it.
pub struct OtherUser {
    pub user: Uid,
}

impl OtherUser {
    /// Switches to the sandbox's user and group. The group's id comes from the team's folder. If
    /// the program may write there, so does the user's id. Otherwise the user is this sandbox's
    /// alone, so that the program can read the folder and not change it.
    pub fn enter(spec: &SandboxSpec, storage: &mut Storage) -> Result<OtherUser> {
        let group =
            FIRST_ID + stable_hash(&[&spec.folder.to_string_lossy()]) as u32 % IDS_OF_A_KIND;
        let own = FIRST_ID + IDS_OF_A_KIND + getpid().as_raw_pid().unsigned_abs();
        let user = if spec.access == Access::Writable { group } else { own };
        open_scratch_root()?;
        for folder in &storage.on_disk {
            hand_over(folder, user, group)?;
        }
        storage.take_as_fresh();

        let mut rights = capabilities(None)?;
        let may_inspect = rights.permitted.contains(CapabilitySet::SYS_PTRACE);
        ensure!(
            may_inspect || !spec.mechanisms.supervisor,
            "root may not inspect other users' calls"
        );
        set_thread_groups(&[])?;
        let (user, group) = (Uid::from_raw(user), Gid::from_raw(group));
        set_thread_res_gid(Gid::ROOT, group, Gid::ROOT)?;
        set_thread_res_uid(Uid::ROOT, user, Uid::ROOT)?;
        rights.effective = rights.permitted & (CapabilitySet::SYS_PTRACE | CapabilitySet::KILL);
        set_capabilities(None, rights)?;
        Ok(OtherUser { user })
    }
}

/// Gives up root for good, in a child that is about to become the program. It allocates nothing.
pub fn give_up_root(user: Uid) -> io::Result<()> {
    let group = rustix::process::getegid();
    set_thread_res_gid(group, group, group)?;
    Ok(set_thread_res_uid(user, user, user)?)
}

impl Drop for OtherUser {
    /// Only root can remove the sandbox's scratch folder.
    fn drop(&mut self) {
        _ = set_thread_res_uid(Uid::ROOT, Uid::ROOT, Uid::ROOT);
    }
}

/// Gives a folder to the user, and lets the group read it and pass through the folders above it.
fn hand_over(folder: &Path, user: u32, group: u32) -> io::Result<()> {
    // With this bit on a folder, a file that the referee writes there gets the folder's group.
    const PASSES_ON_GROUP: u32 = 0o2000;
    let set_mode = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode));
    let top = folder.symlink_metadata().map(|top| ("".into(), top));
    for entry in [top].into_iter().chain(files::walk(folder, |_| true)) {
        let (inner, file) = entry?;
        let path = folder.join(inner);
        lchown(&path, Some(user), Some(group))?;
        if !file.is_symlink() {
            let owners = file.mode() & 0o700;
            let inherited = if file.is_dir() { PASSES_ON_GROUP } else { 0 };
            set_mode(&path, owners | (owners & 0o500) >> 3 | inherited)?;
        }
    }
    for above in folder.ancestors().skip(1) {
        if above.metadata()?.mode() & 0o001 != 0 {
            break;
        }
        lchown(above, None, Some(group))?;
        set_mode(above, 0o710)?;
    }
    Ok(())
}
