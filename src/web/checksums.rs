//! Tells a file that an export wrote from one that a person edited, so that no edit is overwritten.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

/// Lies among a site's documents, and so is replaced in the same step as they are.
const FILE: &str = "written.json";

/// The checksums of `index.html` and the assets beside it, as exports wrote them.
pub struct Checksums(BTreeMap<String, u32>);

pub enum FileState {
    UpToDate,
    /// The file is missing, or is as an earlier export wrote it.
    Outdated,
    /// Nothing shows that an export wrote the file as it is.
    Edited,
}

impl Checksums {
    pub fn read(data: &Path) -> Checksums {
        let json = fs::read(data.join(FILE)).unwrap_or_default();
        Checksums(serde_json::from_slice(&json).unwrap_or_default())
    }

    /// Compares the published file `name` with its new `text`. Unless the file was edited, the
    /// checksum of the new text is recorded.
    pub fn update(&mut self, site: &Path, name: &str, text: &str) -> io::Result<FileState> {
        let path = site.join(name);
        let found = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            read => Some(crc32fast::hash(&read?)),
        };
        let new = crc32fast::hash(text.as_bytes());
        let outdated = found.filter(|&found| found != new);
        // An export can be killed after it publishes the checksums and before it replaces the
        // file, so the checksum of the file that is being replaced is recorded too.
        let before = format!("{name} before");
        if let Some(found) = outdated {
            let is_recorded = [name, &before].iter().any(|&key| self.0.get(key) == Some(&found));
            if !is_recorded || path.is_symlink() {
                return Ok(FileState::Edited);
            }
            self.0.insert(before, found);
        }
        self.0.insert(name.into(), new);
        Ok(if found == Some(new) { FileState::UpToDate } else { FileState::Outdated })
    }

    pub fn store(&self, data: &Path) -> io::Result<()> {
        fs::write(data.join(FILE), serde_json::to_vec(&self.0)?)
    }
}
