//! The file that a subcommand makes, which is never left half written or replaced unasked.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

#[derive(clap::Args)]
pub struct Output {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Output {
    /// Finds a bad path now, rather than after an hour's work.
    pub fn check(&self) -> Result<()> {
        let shown = self.out.display();
        match fs::metadata(&self.out) {
            Ok(found) if !found.is_file() => {
                bail!("{shown} is not a file; give --out a file's name")
            }
            Ok(_) if !self.force => bail!("{shown} exists; add --force to replace it"),
            _ => draft_of(&self.out).map(drop).with_context(|| self.unwritable()),
        }
    }

    pub fn save(&self, bytes: &[u8]) -> Result<()> {
        replace(&self.out, bytes).with_context(|| self.unwritable())
    }

    fn unwritable(&self) -> String {
        format!("cannot write {}; choose another --out", self.out.display())
    }
}

/// Replaces the file in one step, so that an interrupted run leaves the last whole version.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = draft_of(path)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(path.with_file_name("."))
}
