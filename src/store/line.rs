//! Where an entry is stored, so that it can be read again.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use super::journal::{self, Entry};

pub const MAX_LINE: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub journal: Arc<Path>,
    pub offset: u64,
}

impl Line {
    /// The journal from this line on.
    pub fn open(&self) -> std::io::Result<BufReader<File>> {
        let mut file = File::open(&self.journal)?;
        file.seek(SeekFrom::Start(self.offset))?;
        Ok(BufReader::new(file))
    }

    /// `None` if the line is damaged.
    pub fn read(&self) -> std::io::Result<Option<Entry>> {
        let mut text = Vec::new();
        self.open()?.take(MAX_LINE).read_until(b'\n', &mut text)?;
        Ok(journal::decode(&text).ok())
    }
}
