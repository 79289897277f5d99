//! Files that have lost their names, and take up disk space for as long as they are open.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use rustix::process::getpid;

use super::tree::descendants;

/// The space of the nameless files in `folders` that this process's descendants hold open.
pub fn unlinked_bytes(folders: &[PathBuf], task_cap: u32) -> u64 {
    let mut sizes = HashMap::new();
    for member in descendants(getpid(), task_cap).unwrap_or_default() {
        for entry in
            fs::read_dir(format!("/proc/{}/fd", member.pid)).into_iter().flatten().flatten()
        {
            let is_inside = |path: PathBuf| folders.iter().any(|folder| path.starts_with(folder));
            if fs::read_link(entry.path()).is_ok_and(is_inside)
                && let Ok(file) = fs::metadata(entry.path())
                && file.nlink() == 0
            {
                sizes.insert((file.dev(), file.ino()), file.blocks() * 512);
            }
        }
    }
    sizes.values().sum()
}
