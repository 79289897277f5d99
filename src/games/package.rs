//! The files of a custom game: which they are, their hash, and their copy in a results folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::model::CustomSettings;
use crate::support::files::{self, file_name, resolved, stable_hash};
use crate::support::{quote, read_text, refuse};

pub const MANIFEST: &str = "game.toml";

/// The record of the installed packages, in a Python environment and in a copy of a game. The dot
/// keeps it out of the game's hash.
pub const VERSIONS_FILE: &str = ".testgame-versions";

const SHARED: &str = "shared";
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 10_000;
/// The length of a hash, in hexadecimal digits.
const DIGITS: usize = 16;

#[derive(Clone)]
pub struct Package {
    /// The game's absolute path. `None` for a generated game that has not been stored.
    pub folder: Option<PathBuf>,
    pub manifest: String,
    /// What to call the manifest in an error.
    pub shown: PathBuf,
    pub settings: CustomSettings,
}

/// Whether `inner` is part of the game. Example bots, results, exported sites, caches and names
/// that start with a dot are not.
fn is_part(root: &Path, inner: &Path) -> bool {
    let name = file_name(inner);
    let is_results = |path: &Path| {
        ["testgame.lock", "testgame-data"].iter().any(|mark| path.join(mark).exists())
    };
    let holds_results = inner == Path::new("results") || is_results(&root.join(inner));
    !name.starts_with('.') && name != "__pycache__" && inner != Path::new("bots") && !holds_results
}

fn parts(folder: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    files::walk(folder, |inner| is_part(folder, inner)).flatten()
}

fn hash(folder: &Path) -> Result<String> {
    let digest = files::digest(folder, |inner| is_part(folder, inner));
    Ok(digest.with_context(|| format!("cannot read {}", folder.display()))?[..DIGITS].into())
}

impl Package {
    fn new(folder: Option<PathBuf>, manifest: String, shown: PathBuf, hash: String) -> Package {
        let settings = CustomSettings { hash, chance: false, hidden: false };
        Package { folder, manifest, shown, settings }
    }

    /// `typed` is a game's folder, or its manifest.
    pub fn read(typed: &Path) -> Result<Package> {
        let typed = typed.parent().filter(|_| typed.ends_with(MANIFEST)).unwrap_or(typed);
        let (folder, shown) = (resolved(typed)?, typed.join(MANIFEST));
        if !shown.is_file() {
            refuse!(
                "{} has no {MANIFEST}; `testgame starter game DIR` writes a game to begin from",
                typed.display()
            );
        }
        let mut bytes = 0;
        for (count, (inner, entry)) in parts(&folder).enumerate() {
            bytes += entry.len();
            if count >= MAX_FILES || bytes > MAX_BYTES {
                refuse!(
                    "{} is over a game's limit of {} MiB or {MAX_FILES} files; keep only the rules in it",
                    typed.display(),
                    MAX_BYTES >> 20
                );
            } else if entry.is_symlink() {
                refuse!(
                    "{} is a link, which a copy of the game would lose; put the file itself there",
                    typed.join(inner).display()
                );
            }
        }
        let hash = hash(&folder)?;
        Ok(Package::new(Some(folder), read_text(&shown)?, shown, hash))
    }

    pub fn generated(manifest: String, name: &str) -> Package {
        let hash = format!("{:0DIGITS$x}", stable_hash(&[&manifest]));
        Package::new(None, manifest, name.into(), hash)
    }

    /// Opens the copy in the results folder at `root`. Its hash is not checked here.
    pub fn stored(root: &Path, settings: &CustomSettings) -> Result<Package> {
        let folder = resolved(root)?.join("games").join(file_name(Path::new(&settings.hash)));
        let shown = folder.join(MANIFEST);
        if !shown.is_file() {
            refuse!("{} is missing; restore it, or copy the game's folder there", shown.display());
        }
        Ok(Package::new(Some(folder), read_text(&shown)?, shown, settings.hash.clone()))
    }

    pub fn copy_to(&self, copy: &Path) -> io::Result<()> {
        fs::create_dir_all(copy)?;
        match &self.folder {
            Some(folder) => files::copy_folder(folder, copy, |inner| is_part(folder, inner)),
            None => fs::write(copy.join(MANIFEST), &self.manifest),
        }
    }

    /// Copies the game into the results folder at `root`, with the `versions` of its packages.
    pub fn store(&self, root: &Path, versions: Option<&str>) -> Result<()> {
        let copy = root.join("games").join(&self.settings.hash);
        let write = || {
            files::remove_folder(&copy)?;
            self.copy_to(&copy)?;
            if let Some(versions) = versions {
                fs::write(copy.join(VERSIONS_FILE), versions)?;
            }
            files::sync_all_in(&copy)
        };
        write().with_context(|| format!("cannot copy the game to {}", copy.display()))
    }

    pub fn require_unchanged(&self) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let is_generated =
            Package::generated(self.manifest.clone(), "").settings.hash == self.settings.hash;
        if !is_generated && hash(folder)? != self.settings.hash {
            let newest =
                parts(folder).max_by_key(|(_, entry)| (entry.is_file(), entry.modified().ok()));
            refuse!(
                "the game in {} has changed, most lately in {}, and results of two versions must not mix; put it back, and keep the rules from writing there, or begin a new results folder",
                folder.display(),
                quote(newest.map_or(MANIFEST.into(), |(inner, _)| inner.display().to_string()))
            );
        }
        Ok(())
    }

    /// The files that differ between this game and the one in `other`, or that only one of them
    /// has.
    pub fn differences(&self, other: &Path) -> Vec<PathBuf> {
        let contents = |folder: &Path| -> BTreeSet<_> {
            let files = parts(folder).filter(|(_, entry)| entry.is_file());
            files
                .map(|(inner, _)| (files::digest(&folder.join(&inner), |_| true).ok(), inner))
                .collect()
        };
        let (own, others) =
            (self.folder.as_deref().map(contents).unwrap_or_default(), contents(other));
        let differing = own.symmetric_difference(&others).map(|(_, inner)| inner.clone());
        differing.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The whole path of `inner`, if a copy of the game would have it too.
    pub fn part(&self, inner: &Path) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let mut steps = inner.ancestors().filter(|step| step.file_name().is_some());
        steps.all(|step| is_part(folder, step)).then(|| folder.join(inner))
    }

    /// The bots that come with the game, in its folder `bots`.
    pub fn example_bots(&self) -> Vec<PathBuf> {
        let folders =
            self.folder.iter().flat_map(|folder| files::visible_entries(&folder.join("bots")));
        folders.flatten().filter(|entry| entry.is_dir()).collect()
    }

    /// The folder of the course's code that bots may import, if it has one.
    pub fn shared(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(SHARED)).filter(|shared| shared.is_dir())
    }
}
