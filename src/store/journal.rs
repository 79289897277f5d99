//! Journals: files of JSON lines that one process appends to, and nobody ever edits.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::folder::{Folder, JOURNALS, LOGS};
use super::migrate;
use crate::model::{GameRecord, Play, now_ms};
use crate::schedule::Fixture;
use crate::support::files::{or_fsync, sync_folder};
use crate::support::slug;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Game(Box<StoredGame>),
    Ruling(Ruling),
    Withdrawal(Withdrawal),
    Mark(HandMark),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredGame {
    pub round: u32,
    pub number: u32,
    #[serde(flatten)]
    pub play: Play,
    /// The file of each bot's stderr, or `None` for a bot that printed nothing.
    pub logs: [Option<PathBuf>; 2],
    pub record: GameRecord,
}

impl Entry {
    pub fn at_ms(&self) -> u64 {
        match self {
            Entry::Game(game) => game.record.finished_at_ms,
            Entry::Ruling(Ruling { at_ms, .. })
            | Entry::Withdrawal(Withdrawal { at_ms, .. })
            | Entry::Mark(HandMark { at_ms, .. }) => *at_ms,
        }
    }
}

impl StoredGame {
    pub fn new(
        fixture: Fixture,
        play: Play,
        logs: [Option<PathBuf>; 2],
        record: GameRecord,
    ) -> Self {
        StoredGame { round: fixture.round, number: fixture.number, play, logs, record }
    }
}

/// The staff's result for one play of a game, so it does not apply after a rerun.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ruling {
    pub game: String,
    #[serde(flatten)]
    pub play: Play,
    /// Whether the ruling is on a withdrawn team's forfeit. It then lapses if the game is played.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unplayed: bool,
    /// The rounds up to this one keep the pairings that they had before the ruling. 0 if none do.
    #[serde(default)]
    pub paired_rounds: u32,
    pub decision: Decision,
    pub reason: String,
    /// See [`stamp_after`].
    pub at_ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    FirstWins,
    SecondWins,
    Draw,
    BothLose,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Withdrawal {
    pub name: String,
    /// False takes an earlier withdrawal back.
    pub withdrawn: bool,
    pub reason: String,
    /// Whether the knockout had begun. The team then keeps its place in its group and the bracket.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bracket_stands: bool,
    /// See [`stamp_after`].
    pub at_ms: u64,
}

/// Points or days late that the staff gave by hand, or the undoing of the last such mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandMark {
    #[serde(flatten)]
    pub subject: MarkSubject,
    /// The points, or the days. `None` takes back the subject's last mark.
    pub value: Option<f64>,
    pub comment: String,
    /// The team's [`work`](crate::model::Entrant::work) when it was marked.
    pub work: String,
    /// See [`stamp_after`].
    pub at_ms: u64,
}

/// Whom and what a mark is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MarkSubject {
    /// The name that the team plays under.
    pub team: String,
    /// The heading and the value of an identifier, if the mark is for that partner alone.
    pub student: Option<(String, String)>,
    /// `None` if the mark says how many days late the work was.
    pub objective: Option<String>,
}

/// The timestamp for a decision that replaces one made at `earlier`. The latest decision counts, so
/// the result is after `earlier` even if that came from a clock that runs ahead of ours.
pub fn stamp_after(earlier: Option<u64>) -> u64 {
    now_ms().max(earlier.map_or(0, |at_ms| at_ms.saturating_add(1)))
}

/// The start of an entry's line, `{"crc":"XXXXXXXX","entry":ENTRY}`. The line is still JSON, and
/// the checksum reveals any change to it.
fn head(entry: &[u8]) -> String {
    format!(r#"{{"crc":"{:08x}","entry":"#, crc32fast::hash(entry))
}

fn encode(entry: &Entry) -> serde_json::Result<Vec<u8>> {
    let body = serde_json::to_vec(entry)?;
    Ok([head(&body).as_bytes(), &body, b"}\n"].concat())
}

/// Reads one line of a journal. The error says how the line is damaged.
pub fn decode(line: &[u8]) -> Result<Entry, String> {
    let parts = line
        .trim_ascii()
        .strip_suffix(b"}")
        .and_then(|line| line.split_at_checked(head(&[]).len()));
    match parts {
        Some((start, body)) if start == head(body).as_bytes() => {
            let mut entry = serde_json::from_slice(body).map_err(|cause| cause.to_string())?;
            if let Entry::Game(game) = &mut entry {
                migrate::game(&mut game.record);
            }
            Ok(entry)
        }
        _ => Err("its checksum does not match".into()),
    }
}

/// The most bytes that are read as one line.
pub const MAX_LINE: u64 = 64 << 20;

/// Where an entry is stored, so that it can be read again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub journal: Arc<Path>,
    pub offset: u64,
}

impl Line {
    /// Opens the journal at the start of this line.
    pub fn open(&self) -> io::Result<BufReader<File>> {
        let mut file = File::open(&self.journal)?;
        file.seek(SeekFrom::Start(self.offset))?;
        Ok(BufReader::new(file))
    }

    /// Reads the entry again. Returns `None` if the line is damaged.
    pub fn read(&self) -> io::Result<Option<Entry>> {
        let mut text = Vec::new();
        self.open()?.take(MAX_LINE).read_until(b'\n', &mut text)?;
        Ok(decode(&text).ok())
    }
}

/// The journal that this process writes.
pub struct Journal {
    folder: Folder,
    /// A name that no other process has, on any machine.
    pub writer: String,
    /// The file is created with the first entry, so a run that stores nothing leaves none.
    file: Option<File>,
    has_unsynced_logs: bool,
}

impl Journal {
    pub fn new(folder: &Folder) -> Journal {
        let host = slug(&crate::process::host_name());
        let writer = format!("{}-{host}-{:08x}", now_ms(), rand::random::<u32>());
        Journal { folder: folder.clone(), writer, file: None, has_unsynced_logs: false }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path.join(JOURNALS).join(format!("{}.jsonl", self.writer))
    }

    /// Stores a bot's stderr, and gives the path for its game's entry.
    pub fn write_log(&mut self, game_id: &str, seat: &str, log: &str) -> Result<Option<PathBuf>> {
        if log.is_empty() {
            return Ok(None);
        }
        // A game can be played again, or by two workers at once, and each play keeps its own logs.
        let path =
            Path::new(LOGS).join(format!("{game_id}.{seat}.{:08x}.log", rand::random::<u32>()));
        let write = || -> io::Result<()> {
            fs::create_dir_all(self.folder.path.join(LOGS))?;
            let mut file = File::create_new(self.folder.path.join(&path))?;
            file.write_all(log.as_bytes())?;
            or_fsync(&file, File::sync_data)
        };
        write().with_context(|| self.cannot_write())?;
        self.has_unsynced_logs = true;
        Ok(Some(path))
    }

    /// Appends the entries. They are safe from a power cut when this returns.
    pub fn append(&mut self, entries: &[Entry]) -> Result<()> {
        let lines = entries.iter().map(encode).collect::<Result<Vec<_>, _>>()?.concat();
        self.write_and_sync(&lines).with_context(|| self.cannot_write())
    }

    fn write_and_sync(&mut self, lines: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.has_unsynced_logs) {
            sync_folder(&self.folder.path.join(LOGS))?;
        }
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(create(&self.folder.path, &self.path())?),
        };
        file.write_all(lines)?;
        or_fsync(file, File::sync_data)
    }

    fn cannot_write(&self) -> String {
        format!("cannot store a result in {}", self.folder.shown.display())
    }
}

fn create(results: &Path, journal: &Path) -> io::Result<File> {
    // `create_dir_all` would bring back a deleted results folder, where the run has to stop.
    match fs::create_dir(results.join(JOURNALS)) {
        Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(cause),
        _ => sync_folder(results)?,
    }
    let file = File::create_new(journal)?;
    sync_folder(&results.join(JOURNALS))?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_line_reads_back_unless_a_bit_of_it_changes(name: String, at: prop::sample::Index, bit in 0..8u8) {
            let withdrawal = Withdrawal { name: name.clone(), withdrawn: true, reason: "r".into(), bracket_stands: false, at_ms: 1 };
            let mut line = encode(&Entry::Withdrawal(withdrawal)).unwrap();
            prop_assert!(matches!(decode(&line), Ok(Entry::Withdrawal(read)) if read.name == name));
            let at = at.index(line.len() - 1);
            line[at] ^= 1 << bit;
            prop_assert!(decode(&line).is_err());
        }
    }
}
