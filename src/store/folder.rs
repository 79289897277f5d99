//! Finds and locks the results folder, and reads and writes the files in it that are not journals.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::migrate;
use crate::model::{Entrant, LATEST_FORMAT, Tournament, VERSION};
use crate::support::files::{self, Durability};
use crate::support::{refusal, refuse};

pub(super) const INDEXES: &str = "index";
pub(super) const JOURNALS: &str = "journal";
pub(super) const LOGS: &str = "logs";
pub(super) const TOURNAMENT: &str = "tournament.json";
const RUBRIC: &str = "rubric.json";
const STANDINGS: &str = "standings.json";
const STANDINGS_NOTE: &str = "index/standings";
/// The lock file. It also identifies a results folder that has no `tournament.json` yet.
const LOCK: &str = "testgame.lock";

#[derive(Clone, Debug)]
pub struct Folder {
    /// The absolute path, with its links resolved.
    pub path: PathBuf,
    /// The path as the user typed it, for messages.
    pub shown: PathBuf,
}

/// The right to plan a folder and write its standings. The kernel releases it if the process dies.
pub struct Lock {
    _file: File,
}

impl Folder {
    fn holds_results(path: &Path) -> bool {
        path.join(LOCK).is_file()
    }

    /// Whether `path` is a results folder, or a folder such as `results/` that holds only those.
    pub fn is_ours(path: &Path) -> bool {
        let is_parent = |inside: Vec<PathBuf>| {
            !inside.is_empty() && inside.iter().all(|one| !one.is_symlink() && Folder::is_ours(one))
        };
        path.is_dir()
            && (Folder::holds_results(path) || files::visible_entries(path).is_ok_and(is_parent))
    }

    pub fn open(path: &Path) -> Result<Folder> {
        if !path.join(TOURNAMENT).is_file() {
            let inside = files::visible_entries(path).unwrap_or_default();
            if let Some(inner) = inside.iter().find(|inner| inner.join(TOURNAMENT).is_file()) {
                refuse!(
                    "{} holds no tournament itself; give a folder in it, such as {}",
                    path.display(),
                    inner.display()
                );
            }
            let lack = if path.is_dir() { "holds no tournament" } else { "is not a folder here" };
            refuse!(
                "{} {lack}; give the folder that was `testgame tournament`'s --out",
                path.display()
            );
        }
        Ok(Folder { path: path.canonicalize()?, shown: path.to_owned() })
    }

    /// Reads the tournament at `path` without changing anything. Returns `None` if one may be begun
    /// there.
    pub fn peek(path: &Path) -> Result<Option<Tournament>> {
        if path.join(TOURNAMENT).is_file()
            && (Folder::holds_results(path) || path.join(JOURNALS).is_dir())
        {
            return Folder::open(path)?.tournament().map(Some);
        }
        let foreign = match fs::read_dir(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => false,
            Err(cause) => {
                refuse!("cannot use {} as a folder: {cause}; give another --out", path.display())
            }
            Ok(_) if Folder::holds_results(path) => path.join(JOURNALS).exists(),
            Ok(mut entries) => entries.next().is_some(),
        };
        if foreign {
            refuse!(
                "{} holds other files and no {TOURNAMENT}; give --out a new or empty folder",
                path.display()
            );
        }
        Ok(None)
    }

    /// Creates the folder if necessary, and locks other runs out of it.
    pub fn claim(path: &Path) -> Result<(Folder, Lock)> {
        let unwritable = |cause: std::io::Error| match cause.kind() {
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::NotFound => {
                refusal!("cannot write to {}: {cause}; give another --out", path.display()).into()
            }
            _ => anyhow::Error::new(cause).context(format!("cannot write to {}", path.display())),
        };
        fs::create_dir_all(path).map_err(unwritable)?;
        let folder = Folder { path: path.canonicalize()?, shown: path.to_owned() };
        folder.try_lock().map_err(unwritable)?;
        // A worker or a ruling may hold the lock for a moment, to write the standings.
        let Some(lock) = folder.wait_for_lock(Duration::from_millis(300)) else {
            refuse!(
                "another testgame is running in {}; wait for it, or give another --out",
                path.display()
            );
        };
        Ok((folder, lock))
    }

    /// Returns `None` if another process keeps the lock for that long, or the lock file cannot be
    /// opened.
    pub fn wait_for_lock(&self, patience: Duration) -> Option<Lock> {
        let deadline = Instant::now() + patience;
        loop {
            match self.try_lock().ok()? {
                None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(10)),
                lock => return lock,
            }
        }
    }

    fn try_lock(&self) -> std::io::Result<Option<Lock>> {
        let file = File::options().create(true).append(true).open(self.path.join(LOCK))?;
        // Some network file systems have no locks. Two runs then waste time, and lose nothing.
        Ok(match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            Ok(()) | Err(TryLockError::Error(_)) => Some(Lock { _file: file }),
        })
    }

    pub fn tournament(&self) -> Result<Tournament> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let shown = self.shown.join(TOURNAMENT);
        let shown = shown.display();
        let text =
            fs::read(self.path.join(TOURNAMENT)).with_context(|| format!("cannot read {shown}"))?;
        let damaged = |cause| refusal!("{shown} is damaged: {cause}; restore it from a backup");
        let Versioned { format } = serde_json::from_slice(&text).map_err(damaged)?;
        if format > LATEST_FORMAT {
            refuse!("{shown} is in format {format}, from a later testgame; upgrade this one");
        }
        let mut tournament: Tournament = serde_json::from_slice(&text).map_err(damaged)?;
        if tournament.entrants.len() < 2 {
            refuse!("{shown} is damaged: it has no entrants; restore it from a backup");
        }
        migrate::tournament(&mut tournament);
        Ok(tournament)
    }

    pub fn write_tournament(&self, tournament: &Tournament) -> Result<()> {
        self.write_json(TOURNAMENT, tournament, Durability::Synced)
    }

    /// Raises the folder to the latest format. An earlier release then refuses the folder, and does
    /// not take a new kind of journal entry for a damaged line.
    pub fn raise_format(&self) -> Result<()> {
        if self.tournament()?.format < LATEST_FORMAT {
            let Some(_lock) = self.wait_for_lock(Duration::from_millis(300)) else {
                refuse!("an earlier testgame is running in {}; wait for it", self.shown.display());
            };
            self.write_tournament(&Tournament { format: LATEST_FORMAT, ..self.tournament()? })?;
        }
        Ok(())
    }

    /// What the entrant's build printed. `None` if it needed no build.
    pub fn build_log(&self, entrant: &Entrant) -> Result<Option<String>> {
        match fs::read(self.path.join(entrant.build_log())) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => Ok(Some(migrate::build_log(&String::from_utf8_lossy(&read?)))),
        }
    }

    /// What the folder is graded by, or `None` if nobody has chosen that.
    pub fn rubric<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let shown = self.shown.join(RUBRIC);
        let text = match fs::read(self.path.join(RUBRIC)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| format!("cannot read {}", shown.display()))?,
        };
        Ok(serde_json::from_slice(&text).map(Some).map_err(|cause| {
            let shown = shown.display();
            refusal!(
                "{shown} is damaged: {cause}; restore it, or delete it and give the rubric again"
            )
        })?)
    }

    /// Takes no lock, so that a rubric can be chosen while the games are being played.
    pub fn write_rubric(&self, rubric: &impl Serialize) -> Result<()> {
        self.write_json(RUBRIC, rubric, Durability::Synced)
    }

    /// `None` if the file is missing or damaged.
    pub fn stored_standings(&self) -> Option<serde_json::Value> {
        serde_json::from_slice(&fs::read(self.path.join(STANDINGS)).ok()?).ok()
    }

    pub fn write_standings(&self, standings: &impl Serialize) -> Result<()> {
        self.write_json(STANDINGS, standings, Durability::Cached)
    }

    /// Whether `standings.json` is noted as current for this ledger fingerprint, and is unchanged
    /// since.
    pub fn has_standings_for(&self, fingerprint: &str) -> bool {
        let noted = fs::read_to_string(self.path.join(STANDINGS_NOTE));
        noted.is_ok_and(|noted| Some(noted) == self.standings_note(fingerprint))
    }

    /// Notes that `standings.json` is current for this ledger fingerprint. The note only saves
    /// work, so a failure to write it is ignored.
    pub fn note_standings_for(&self, fingerprint: &str) {
        let Some(note) = self.standings_note(fingerprint) else { return };
        _ = fs::create_dir(self.path.join(INDEXES));
        _ = files::replace(&self.path.join(STANDINGS_NOTE), note.as_bytes(), Durability::Cached);
    }

    fn standings_note(&self, fingerprint: &str) -> Option<String> {
        let file = fs::metadata(self.path.join(STANDINGS)).ok()?;
        Some(format!("{VERSION} {} {:?} {fingerprint}", file.len(), file.modified().ok()?))
    }

    fn write_json(&self, name: &str, value: &impl Serialize, durability: Durability) -> Result<()> {
        let mut json = serde_json::to_vec_pretty(value)?;
        json.push(b'\n');
        let written = files::replace(&self.path.join(name), &json, durability);
        written.with_context(|| format!("cannot write {}", self.shown.join(name).display()))
    }

    /// Both bots' stderr, from the paths in a game's journal entry.
    pub fn logs(&self, paths: &[Option<PathBuf>; 2]) -> [String; 2] {
        paths.each_ref().map(|log| {
            let Some(name) = log.as_ref().and_then(|log| log.file_name()) else {
                return String::new();
            };
            match fs::read(self.path.join(LOGS).join(name)) {
                Ok(text) => String::from_utf8_lossy(&text).into_owned(),
                Err(cause) => format!("[the log {} cannot be read: {cause}]", name.display()),
            }
        })
    }
}
