//! Keeps other users out of the course's files while submissions run as such users.
//!
//! Where the kernel has neither namespaces nor Landlock, the files' modes are the only guard, and
//! most files can be read by anyone. So a run takes away the permissions of "others" on the
//! course's places. It writes each change down first, and the last run to end undoes them all, even
//! those of a run that was killed.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Grants;
use super::storage::{open_scratch_root, scratch_root};

const OTHERS: u32 = 0o007;
const OTHERS_MAY_PASS: u32 = 0o001;
/// A folder with this bit, such as `/tmp`, is everybody's.
const STICKY: u32 = 0o1000;

/// A guard that keeps the course's places closed until it is dropped.
pub struct ClosedPlaces {
    /// The list of changes to undo. Each is the old permissions as a digit, the path, and a NUL.
    changes: File,
}

fn changes_file() -> PathBuf {
    scratch_root().join("closed-places")
}

fn mode(path: &Path) -> Option<u32> {
    path.symlink_metadata().ok().filter(|file| !file.is_symlink()).map(|file| file.mode() & 0o7777)
}

impl ClosedPlaces {
    /// Closes the places. Programs can still reach the common view and `also_shown`. They can pass
    /// through `builds`, where each program's keeper gives it its own folder.
    pub fn close(grants: &Grants, builds: &Path, also_shown: &[PathBuf]) -> Result<ClosedPlaces> {
        open_scratch_root()?;
        // The mask also closes the files that this run has yet to write.
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(OTHERS as _));
        fs::create_dir_all(builds)?;
        let changes = File::options().create(true).append(true).open(changes_file())?;
        changes.lock_shared()?;
        let mut closed = ClosedPlaces { changes };

        let mut open: BTreeSet<_> =
            grants.common().shown.iter().chain(also_shown).cloned().collect();
        open.extend(std::env::current_exe().into_iter().chain([scratch_root()]));
        let ends = open.iter().chain(grants.common().links.keys()).filter_map(|end| end.parent());
        let ways: BTreeSet<_> = ends.chain([builds]).flat_map(Path::ancestors).collect();
        let is_the_courses = |path: &Path| {
            grants.places.all.contains(path)
                && path.parent().is_some()
                && !Path::new("/usr/local/bin").starts_with(path)
                && mode(path).is_some_and(|mode| mode & STICKY == 0)
                && !scratch_root().starts_with(path)
        };
        let was_shut = |path: &Path| {
            path != scratch_root() && mode(path).is_some_and(|mode| mode & OTHERS_MAY_PASS == 0)
        };
        let is_guarded =
            |way: &&&Path| way.ancestors().any(|above| is_the_courses(above) || was_shut(above));
        let is_needed = |path: &Path| ways.contains(path) || open.contains(path);
        let guarded: Vec<_> = ways.iter().filter(is_guarded).collect();
        for way in guarded.into_iter().filter(|way| !open.contains(**way)) {
            // What lies in a folder has to be closed before anyone may pass through it.
            for entry in fs::read_dir(way)?.flatten().filter(|entry| !is_needed(&entry.path())) {
                closed.set(&entry.path(), 0)?;
            }
            closed.set(way, OTHERS_MAY_PASS)?;
        }
        for place in grants.places.all.iter().filter(|one| is_the_courses(one) && !is_needed(one)) {
            closed.set(place, 0)?;
        }
        Ok(closed)
    }

    fn set(&mut self, path: &Path, for_others: u32) -> Result<()> {
        let Some(old) = mode(path).filter(|old| old & OTHERS != for_others) else { return Ok(()) };
        let digit = b'0' + (old & OTHERS) as u8;
        self.changes.write_all(&[&[digit], path.as_os_str().as_bytes(), &[0]].concat())?;
        match fs::set_permissions(path, Permissions::from_mode(old & !OTHERS | for_others)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            set => set.with_context(|| {
                format!(
                    "cannot keep submissions out of {}; copy the course to a disk where root may change permissions",
                    path.display()
                )
            }),
        }
    }
}

impl Drop for ClosedPlaces {
    fn drop(&mut self) {
        if self.changes.try_lock().is_err() {
            return;
        }
        let changes = fs::read(changes_file()).unwrap_or_default();
        for (digit, path) in changes.rsplit(|&byte| byte == 0).filter_map(<[u8]>::split_first) {
            let path = Path::new(OsStr::from_bytes(path));
            if let Some(now) = mode(path) {
                let old = now & !OTHERS | u32::from(*digit) & OTHERS;
                _ = fs::set_permissions(path, Permissions::from_mode(old));
            }
        }
        _ = self.changes.set_len(0);
    }
}
