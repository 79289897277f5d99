//! Replaces a published site whole or not at all.
//!
//! An export writes everything into a hidden draft folder, and only then renames it into place, so
//! a full disk or a kill leaves the published site untouched. One rename switches all the
//! documents. The few files beside them follow at once, each by a rename of its own.
//!
//! The draft lies inside the site's folder, and that folder is never renamed: it may be a mount
//! point, a link or a git work tree, it may hold a person's files, and its parent may be read-only.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::support::files::{claim_empty_folder, remove_folder};
use crate::support::{refusal, refuse};

/// The folder of a site's documents. Its presence marks a site that an export may replace.
pub const DATA: &str = "testgame-data";
const DRAFT: &str = ".testgame-draft";
/// Where, inside the draft, the old documents go if the file system cannot swap two folders.
const SET_ASIDE: &str = "set-aside";

/// The next version of a site. Dropping it deletes whatever was not published.
pub struct SiteDraft {
    site: PathBuf,
    /// Has the same layout as the site.
    pub folder: PathBuf,
    /// The site's folder, locked so that two exports cannot share one draft.
    locked_site: File,
}

impl SiteDraft {
    /// Clears up after an export that was killed. Refuses a folder that is neither empty nor a
    /// site.
    pub fn begin(site: &Path) -> Result<SiteDraft> {
        let locked_site =
            fs::create_dir_all(site).and_then(|()| File::open(site)).map_err(|cause| {
                refusal!("cannot make {}: {cause}; give another folder", site.display())
            })?;
        // Any other error means that the file system has no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = locked_site.try_lock() {
            refuse!("another export is writing to {}; wait for it to end", site.display());
        }
        let draft = SiteDraft { site: site.into(), folder: site.join(DRAFT), locked_site };
        let failed = || format!("cannot write {}", site.display());
        draft.discard().with_context(failed)?;
        if !site.join(DATA).is_dir() {
            claim_empty_folder(site)?;
        }
        fs::create_dir_all(draft.folder.join(DATA)).with_context(failed)?;
        // A draft that a killed export leaves in a git work tree must not be committed.
        fs::write(draft.folder.join(".gitignore"), "*\n").with_context(failed)?;
        Ok(draft)
    }

    /// Moves the documents into the site, and then the files with these names.
    pub fn publish(self, files: &[&str]) -> io::Result<()> {
        let (new, published) = (self.folder.join(DATA), self.site.join(DATA));
        if published.is_dir() {
            flush(&self.locked_site)?;
            if swap(&new, &published).is_err() {
                fs::rename(&published, self.folder.join(SET_ASIDE))?;
                fs::rename(&new, &published)?;
            }
        } else {
            fs::rename(&new, &published)?;
        }
        for name in files {
            fs::rename(self.folder.join(name), self.site.join(name))?;
        }
        // The old documents may hold logs that are no longer public, so a failure here is reported.
        self.discard()
    }

    /// Deletes the draft. Documents that were set aside and never replaced are put back first.
    fn discard(&self) -> io::Result<()> {
        let (set_aside, published) = (self.folder.join(SET_ASIDE), self.site.join(DATA));
        if set_aside.exists() && !published.exists() {
            fs::rename(set_aside, published)?;
        }
        remove_folder(&self.folder)
    }
}

impl Drop for SiteDraft {
    fn drop(&mut self) {
        let _ = self.discard();
    }
}

/// Waits until the draft is on the disk. A network file system may report a full disk only here.
#[cfg(target_os = "linux")]
fn flush(folder: &File) -> io::Result<()> {
    Ok(rustix::fs::syncfs(folder)?)
}

#[cfg(not(target_os = "linux"))]
fn flush(_: &File) -> io::Result<()> {
    Ok(())
}

/// Exchanges two folders in one step. Some file systems, such as NFS, cannot.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn swap(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn swap(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
