//! Reads and writes files in a folder that an untrusted bot can also change.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;

use anyhow::anyhow;
use rustix::fs::{AtFlags, Mode, OFlags, fchmod, openat, renameat, unlinkat};
use rustix::io::Errno;

use crate::process::{NEARLY_FULL, ensure_free_space};
use crate::referee::fault::Fault;
use crate::referee::player::Stop;
use crate::support::quote;

const MOST_READ: u64 = 4096;
const TEMPORARY_FILE: &str = ".testgame-draft";

pub struct BotFolder(pub OwnedFd);

impl BotFolder {
    /// Reads the start of a regular file. Anything else reads as empty, since a link could lead
    /// outside the sandbox, and a pipe could block.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Stop> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = match openat(&self.0, name, flags, Mode::empty()) {
            Ok(file) => File::from(file),
            Err(Errno::NOENT | Errno::LOOP | Errno::ACCESS | Errno::NXIO) => return Ok(Vec::new()),
            Err(cause) => return Err(blame(name, cause.into())),
        };
        let mut contents = Vec::new();
        if file.metadata().is_ok_and(|found| found.is_file()) {
            file.take(MOST_READ).read_to_end(&mut contents).map_err(|cause| blame(name, cause))?;
        }
        Ok(contents)
    }

    /// Writes atomically, so that the bot never reads part of a file.
    pub fn write(&self, name: &str, contents: &str) -> Result<(), Stop> {
        self.remove(TEMPORARY_FILE)?;
        let write = || {
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
            let temporary = openat(&self.0, TEMPORARY_FILE, flags, Mode::RUSR | Mode::WUSR)?;
            // A bot that runs as another user reads and overwrites it through its folder's group.
            fchmod(&temporary, Mode::RUSR | Mode::WUSR | Mode::RGRP | Mode::WGRP)?;
            File::from(temporary).write_all(contents.as_bytes())?;
            Ok(renameat(&self.0, TEMPORARY_FILE, &self.0, name)?)
        };
        write().map_err(|cause| blame(name, cause))
    }

    pub fn remove(&self, name: &str) -> Result<(), Stop> {
        match unlinkat(&self.0, name, AtFlags::empty()) {
            Ok(()) | Err(Errno::NOENT) => Ok(()),
            Err(cause) => Err(blame(name, cause.into())),
        }
    }
}

/// Decides whose fault an I/O error is. A bot can fill, lock or remove its folder, or occupy a
/// file's name. Anything else is the host's failure.
fn blame(name: &str, cause: io::Error) -> Stop {
    use ErrorKind::*;
    let is_own_doing = match cause.kind() {
        StorageFull => ensure_free_space(&std::env::temp_dir(), NEARLY_FULL).is_ok(),
        kind => [NotFound, PermissionDenied, AlreadyExists, IsADirectory].contains(&kind),
    };
    let what = format!("{} cannot be used ({})", quote(name), cause.kind());
    if is_own_doing {
        Fault::Crash { how: format!("left its folder so that {what}"), is_quoted: false }.into()
    } else {
        Stop::Void(anyhow!("in a bot's folder, {what}"))
    }
}
