//! Reads journals while other processes append to them, going on from where the last read stopped.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::folder::{Folder, JOURNALS};
use super::index::{IndexItem, JournalIndex};
use super::journal::{self, Entry, Line, MAX_LINE};
use super::summary::GameFacts;
use crate::support::files::{extension, visible_entries};

/// Receives entries as they are read. The trait keeps this file from importing the ledger.
pub trait Intake {
    fn forfeit_margin(&self) -> i32;
    /// Returns the reason if the game is rejected. Taking a game in twice changes nothing.
    fn take_in_game(&mut self, game: &GameFacts, line: Line) -> Result<(), String>;
    /// Takes in a ruling, a withdrawal or a mark.
    fn take_in_decision(&mut self, decision: Entry);
}

/// How much of a journal has been read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    offset: u64,
    lines: u64,
    /// A checksum of the last bytes that were read.
    checksum: u32,
}

/// How many bytes a cursor's checksum covers. They include the time at which the last game ended.
const CHECKED_BYTES: u64 = 512;

fn checksum_before(path: &Path, offset: u64) -> Option<u32> {
    let mut bytes = vec![0; offset.min(CHECKED_BYTES) as usize];
    let from = offset - bytes.len() as u64;
    File::open(path).and_then(|file| file.read_exact_at(&mut bytes, from)).ok()?;
    Some(crc32fast::hash(&bytes))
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
    /// Whether someone has taken out or changed lines that were read, or removed the journal.
    pub fn is_outdated(&self, path: &Path) -> bool {
        self.offset > 0 && checksum_before(path, self.offset) != Some(self.checksum)
    }

    /// Gives each new entry to `intake`, and stops before one that is damaged or turned down.
    /// `results` is the folder as the user knows it.
    pub fn advance(&mut self, path: &Path, results: &Path, intake: &mut impl Intake) -> Result<()> {
        let before = self.offset;
        let read = self.read_on(path, results, intake);
        if self.offset != before {
            self.checksum = checksum_before(path, self.offset).unwrap_or_default();
        }
        read
    }

    fn read_on(&mut self, path: &Path, results: &Path, intake: &mut impl Intake) -> Result<()> {
        let journal = Arc::<Path>::from(path);
        let line_at = |offset| Line { journal: Arc::clone(&journal), offset };
        let mut index = (self.offset == 0).then(|| JournalIndex::begin(path)).flatten();
        let take_in = |IndexItem { offset, game }: IndexItem| match game {
            Some(game) => intake.take_in_game(&game, line_at(offset)).ok(),
            None => line_at(offset).read().ok()?.map(|decision| intake.take_in_decision(decision)),
        };
        if let Some((offset, lines)) = index.as_ref().and_then(|index| index.replay(take_in)) {
            (self.offset, self.lines) = (offset, lines);
            return Ok(());
        }

        let opened = line_at(self.offset).open();
        let mut reader =
            opened.with_context(|| format!("cannot read {}", shown(path, results).display()))?;
        let (mut text, mut nul_since) = (Vec::new(), None);
        loop {
            text.clear();
            let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut text)? as u64;
            // A last line with no end is being written, or was torn. Its game is still missing.
            if text.last() != Some(&b'\n') && length < MAX_LINE {
                if let Some(index) = index {
                    index.finish(self.offset, self.lines);
                }
                return Ok(());
            }
            if text.contains(&0)
                && may_be_arriving(path, *nul_since.get_or_insert_with(Instant::now))
            {
                std::thread::sleep(Duration::from_millis(100));
                reader = line_at(self.offset).open()?;
                continue;
            }
            nul_since = None;
            if !text.trim_ascii().is_empty() {
                take_in_line(&text, line_at(self.offset), intake, index.as_mut())
                    .map_err(|cause| damaged(path, results, self.lines + 1, &cause))?;
            }
            (self.offset, self.lines) = (self.offset + length, self.lines + 1);
        }
    }
}

/// Checks every whole line of a journal, and fails at the first that is damaged.
pub fn find_damage(path: &Path, results: &Path) -> Result<()> {
    let mut reader = BufReader::new(File::open(path)?);
    for number in 1.. {
        let mut text = Vec::new();
        reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut text)?;
        if text.last() != Some(&b'\n') {
            break;
        }
        if !text.trim_ascii().is_empty() {
            journal::decode(&text).map_err(|cause| damaged(path, results, number, &cause))?;
        }
    }
    Ok(())
}

fn shown(journal: &Path, results: &Path) -> PathBuf {
    results.join(JOURNALS).join(journal.file_name().unwrap_or_default())
}

fn damaged(journal: &Path, results: &Path, line: u64, cause: &str) -> anyhow::Error {
    anyhow!(
        "{} line {line} is damaged: {cause}; restore it from a backup, or delete the line and run \
         the tournament again to replay its game",
        shown(journal, results).display()
    )
}

/// Over NFS, what another machine is appending can read as NUL bytes for a moment.
fn may_be_arriving(journal: &Path, nul_since: Instant) -> bool {
    const PATIENCE: Duration = Duration::from_secs(15);
    /// How lately the journal must have changed. It is long, because machines' clocks can disagree.
    const RECENT: Duration = Duration::from_secs(3600);
    let changed = journal.metadata().and_then(|file| file.modified());
    nul_since.elapsed() < PATIENCE
        && changed.is_ok_and(|at| at.elapsed().unwrap_or_default() < RECENT)
}

fn take_in_line(
    text: &[u8],
    line: Line,
    intake: &mut impl Intake,
    index: Option<&mut JournalIndex>,
) -> Result<(), String> {
    let offset = line.offset;
    let entry = journal::decode(text)?;
    let game = match &entry {
        Entry::Game(game) => Some(GameFacts::of(game, intake.forfeit_margin())),
        _ => None,
    };
    match &game {
        Some(game) => intake.take_in_game(game, line)?,
        None => intake.take_in_decision(entry.clone()),
    }
    if let Some(index) = index {
        index.push(&IndexItem { offset, game });
    }
    Ok(())
}
