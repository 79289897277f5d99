//! Writes the few files of a site that a person might edit, and never over an edit.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Holds the checksum of each file as it was written.
const RECORD: &str = "written.json";

/// A file that an export found changed.
pub enum Edited {
    /// It is as the person left it.
    Kept(PathBuf),
    /// The earlier export kept no record, so it may have been edited. This is a copy.
    Copied(PathBuf),
}

pub struct OwnFiles(BTreeMap<String, u32>);

impl OwnFiles {
    pub fn read(data: &Path) -> OwnFiles {
        let record = fs::read(data.join(RECORD)).unwrap_or_default();
        OwnFiles(serde_json::from_slice(&record).unwrap_or_default())
    }

    pub fn write(&mut self, site: &Path, name: &str, text: &str) -> Result<Option<Edited>> {
        let (path, copy) = (site.join(name), site.join(format!("{name}.old")));
        let failed = || format!("cannot write {}", path.display());
        let found = fs::read(&path).ok().filter(|found| found != text.as_bytes());
        let edited = match (found, self.0.get(name)) {
            (Some(found), Some(&written)) if crc32fast::hash(&found) != written => {
                return Ok(Some(Edited::Kept(path)));
            }
            (Some(found), None) => {
                fs::write(&copy, found).with_context(failed)?;
                Some(Edited::Copied(copy))
            }
            _ => None,
        };
        fs::write(&path, text).with_context(failed)?;
        self.0.insert(name.into(), crc32fast::hash(text.as_bytes()));
        Ok(edited)
    }

    pub fn store(&self, data: &Path) -> Result<()> {
        fs::create_dir_all(data)?;
        Ok(fs::write(data.join(RECORD), serde_json::to_vec(&self.0)?)?)
    }
}
