//! Reads journals: the lines that are new since the last time, or one line again.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::folder::{Folder, JOURNALS};
use super::journal::{self, Entry, StoredGame};
use crate::support::error::bad_input;
use crate::support::files::{extension, visible_entries};

const MAX_LINE: u64 = 64 << 20;

/// Where an entry is stored.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    journal: Arc<Path>,
    offset: u64,
}

/// How much of a journal has been read.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    offset: u64,
    lines: u64,
}

pub fn journals(folder: &Folder) -> Result<Vec<PathBuf>> {
    let mut journals = match visible_entries(&folder.path.join(JOURNALS)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        listed => listed.with_context(|| format!("cannot read {}", folder.shown.display()))?,
    };
    journals.retain(|path| extension(path) == "jsonl");
    Ok(journals)
}

impl Cursor {
    /// Gives each new entry to `take_in`, and stops before one that is damaged or turned down.
    /// `results` is the folder as the user knows it.
    pub fn advance(
        &mut self,
        path: &Path,
        results: &Path,
        mut take_in: impl FnMut(Entry, Line) -> Result<(), String>,
    ) -> Result<()> {
        let shown = || results.join(JOURNALS).join(path.file_name().unwrap_or_default());
        let mut reader = open_at(path, self.offset)
            .with_context(|| format!("cannot read {}", shown().display()))?;
        let (journal, mut text) = (Arc::<Path>::from(path), Vec::new());
        loop {
            text.clear();
            let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut text)? as u64;
            // A last line with no end is being written, or was torn. Its game is still missing.
            if text.last() != Some(&b'\n') && length < MAX_LINE {
                return Ok(());
            }
            if !text.trim_ascii().is_empty() {
                let line = Line { journal: Arc::clone(&journal), offset: self.offset };
                journal::decode(&text).and_then(|entry| take_in(entry, line)).map_err(|cause| {
                    anyhow!(
                        "{} line {} is damaged: {cause}; restore it from a backup, or delete the \
                         line and run the tournament again to replay its game",
                        shown().display(),
                        self.lines + 1
                    )
                })?;
            }
            *self = Cursor { offset: self.offset + length, lines: self.lines + 1 };
        }
    }
}

impl Line {
    pub fn read_game(&self) -> Result<StoredGame> {
        let mut text = Vec::new();
        open_at(&self.journal, self.offset)?.take(MAX_LINE).read_until(b'\n', &mut text)?;
        match journal::decode(&text) {
            Ok(Entry::Game(stored)) => Ok(*stored),
            _ => Err(bad_input!("{} changed while it was read; try again", self.journal.display())),
        }
    }
}

fn open_at(path: &Path, offset: u64) -> std::io::Result<BufReader<File>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    Ok(BufReader::new(file))
}
