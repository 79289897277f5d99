//! A binary cache of what a ledger needs from one journal, which saves parsing every game's JSON.
//!
//! An index can always be deleted. It is used only while its journal has the length and the
//! modification time that the index recorded.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::INDEXES;
use super::summary::GameFacts;
use crate::support::files::{self, Durability};

/// Raise this with any change to an [`IndexItem`], or to how one is worked out.
const LAYOUT: u32 = 2;
/// A shorter journal is read as fast as an index would be written.
const FEWEST_LINES: u64 = 100;

#[derive(Serialize, Deserialize)]
pub struct IndexItem<'a> {
    /// Where the entry's line starts in the journal.
    pub offset: u64,
    /// `None` for a ruling, a withdrawal or a mark, which is read from the journal.
    #[serde(borrow)]
    pub game: Option<GameFacts<'a>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Stamp {
    layout: u32,
    length: u64,
    changed: (i64, i64),
}

pub struct JournalIndex {
    file: PathBuf,
    stamp: Stamp,
    /// The items, encoded one after another.
    items: Vec<u8>,
}

impl JournalIndex {
    /// An empty index, stamped with the journal's present length and modification time.
    pub fn begin(journal: &Path) -> Option<JournalIndex> {
        let now = fs::metadata(journal).ok()?;
        let stamp =
            Stamp { layout: LAYOUT, length: now.len(), changed: (now.mtime(), now.mtime_nsec()) };
        let file = journal.parent()?.with_file_name(INDEXES).join(journal.file_stem()?);
        Some(JournalIndex { file, stamp, items: Vec::new() })
    }

    /// Passes each stored item to `take_in`, and returns the journal's length in bytes and in
    /// lines. Returns `None` if there is no valid index on disk, or if `take_in` rejects an item.
    pub fn replay(&self, mut take_in: impl FnMut(IndexItem) -> Option<()>) -> Option<(u64, u64)> {
        let stored = fs::read(&self.file).ok()?;
        let ((stamp, lines, crc), mut items) =
            postcard::take_from_bytes::<(Stamp, u64, u32)>(&stored).ok()?;
        if stamp != self.stamp || crc != crc32fast::hash(items) {
            return None;
        }
        while !items.is_empty() {
            let item;
            (item, items) = postcard::take_from_bytes(items).ok()?;
            take_in(item)?;
        }
        Some((stamp.length, lines))
    }

    pub fn push(&mut self, item: &IndexItem) {
        let items = std::mem::take(&mut self.items);
        self.items = postcard::to_extend(item, items).expect("an item is plain data");
    }

    /// Stores the index if it covers the whole journal. A failure to write it is only logged.
    pub fn finish(self, length: u64, lines: u64) {
        let write = || -> anyhow::Result<()> {
            let crc = crc32fast::hash(&self.items);
            let head = postcard::to_extend(&(self.stamp, lines, crc), Vec::new())?;
            _ = fs::create_dir(self.file.with_file_name(""));
            Ok(files::replace(&self.file, &[&head[..], &self.items].concat(), Durability::Cached)?)
        };
        if length == self.stamp.length
            && lines >= FEWEST_LINES
            && let Err(cause) = write()
        {
            tracing::debug!(%cause, "cannot write an index");
        }
    }
}
