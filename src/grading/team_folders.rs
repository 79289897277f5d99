//! Lets a command that writes a folder for each team be run again after a full disk or a kill.
//!
//! The folders go only into an empty folder, so a failure cannot damage earlier output. A marker
//! file lists them until all are written, which tells the next attempt what it may delete.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

use crate::support::files::{claim_empty_folder, file_name, remove_folder};

const UNFINISHED: &str = ".testgame-unfinished";

/// Prepares `out` for folders with these `names`. Refuses an `out` that holds anything but what an
/// unfinished attempt left.
pub fn begin(out: &Path, names: &[String]) -> Result<()> {
    clear_unfinished(out).with_context(|| cannot_write(out))?;
    claim_empty_folder(out)?;
    fs::write(out.join(UNFINISHED), names.join("\n")).with_context(|| cannot_write(out))
}

/// Marks `out` as complete, so that no later command clears it.
pub fn finish(out: &Path) -> Result<()> {
    fs::remove_file(out.join(UNFINISHED)).with_context(|| cannot_write(out))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Empties a folder that holds nothing but what an interrupted attempt wrote.
fn clear_unfinished(out: &Path) -> io::Result<()> {
    let Ok(listed) = fs::read(out.join(UNFINISHED)) else { return Ok(()) };
    // A full disk can cut the list short in the middle of a character.
    let listed = String::from_utf8_lossy(&listed);
    let entries = fs::read_dir(out)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| file_name(entry) != UNFINISHED);
    if entries.iter().all(|entry| listed.lines().any(|name| name == file_name(entry))) {
        entries.iter().try_for_each(|entry| remove_folder(entry))?;
        fs::remove_file(out.join(UNFINISHED))?;
    }
    Ok(())
}
