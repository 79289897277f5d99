//! Unpacks zip and tar archives, never outside their folder and never without bound.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use crate::model::Bytes;
use crate::support::files::{extension, file_name};
use crate::support::{interrupt, quote_path};

#[derive(Clone, Copy)]
pub struct SizeLimits {
    pub bytes: Bytes,
    pub files: usize,
}

pub const SUBMISSION_LIMITS: SizeLimits =
    SizeLimits { bytes: Bytes::mebibytes(1024), files: 50_000 };
const CLASS_LIMITS: SizeLimits = SizeLimits { bytes: Bytes::mebibytes(8192), files: 500_000 };

/// Source and opening books shrink tenfold or so. Only a bomb is this large and this compressed.
const BOMB_RATIO: u64 = 200;
const BOMB_FLOOR: Bytes = Bytes::mebibytes(256);

const ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];

fn ending(name: &str) -> Option<&'static str> {
    ENDINGS.into_iter().find(|ending| name.to_ascii_lowercase().ends_with(ending))
}

pub fn is_archive(path: &Path) -> bool {
    ending(&file_name(path)).is_some() && path.is_file()
}

/// Whether the file is an archive in a format that we cannot unpack.
pub fn is_other_archive(path: &Path) -> bool {
    let endings = ["7z", "rar", "gz", "bz2", "xz", "zst", "tbz2", "txz"];
    endings.contains(&extension(path).as_str()) && path.is_file() && !is_archive(path)
}

pub fn stem(path: &Path) -> String {
    let name = file_name(path);
    name[..name.len() - ending(&name).map_or(0, str::len)].to_owned()
}

#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    #[error(transparent)]
    Archive(#[from] BadArchive),
    #[error(transparent)]
    Host(anyhow::Error),
}

/// What is wrong with an archive itself.
#[derive(Debug, thiserror::Error)]
pub enum BadArchive {
    #[error("the archive cannot be read ({0}); pack it again as a plain zip")]
    Damaged(String),
    #[error(
        "the archive unpacks to more than its limit of {0} files; pack only what the bot needs"
    )]
    TooManyFiles(usize),
    #[error("the archive unpacks to more than its limit of {0}; pack only what the bot needs")]
    TooManyBytes(Bytes),
    #[error("the archive's member {} would land outside its folder; pack it again without that", quote_path(.0))]
    Escapes(PathBuf),
}

fn damaged(cause: impl std::fmt::Display) -> UnpackError {
    BadArchive::Damaged(cause.to_string()).into()
}

/// A member that was not unpacked, and what is wrong with it. `None` means that it is a link.
pub type Skipped = (PathBuf, Option<BadArchive>);

/// Unpacks an archive, and returns the members that it skipped. Links are always skipped.
/// A class's archive has higher limits, and its bad members must not stop the other teams.
pub fn unpack(archive: &Path, into: &Path, is_class: bool) -> Result<Vec<Skipped>, UnpackError> {
    let mut limits = if is_class { CLASS_LIMITS } else { SUBMISSION_LIMITS };
    let host = |cause: anyhow::Error| {
        UnpackError::Host(cause.context(format!("cannot unpack {}", archive.display())))
    };
    let file = File::open(archive).map_err(|cause| host(cause.into()))?;
    let packed = file.metadata().map_err(|cause| host(cause.into()))?.len();
    limits.bytes = limits.bytes.min(BOMB_FLOOR.max(Bytes(packed.saturating_mul(BOMB_RATIO))));
    let mut unpacker = Unpacker { into, limits, is_class, bytes: 0, files: 0, skipped: Vec::new() };
    let unpacked = match ending(&file_name(archive)) {
        Some(".zip") => unpacker.zip(file),
        Some(".tar") => unpacker.tar(file),
        _ => unpacker.tar(flate2::read::MultiGzDecoder::new(file)),
    };
    unpacked.map(|()| unpacker.skipped).map_err(|failure| match failure {
        UnpackError::Host(cause) => host(cause),
        own => own,
    })
}

struct Unpacker<'a> {
    into: &'a Path,
    limits: SizeLimits,
    is_class: bool,
    bytes: u64,
    files: usize,
    skipped: Vec<Skipped>,
}

impl Unpacker<'_> {
    fn zip(&mut self, file: File) -> Result<(), UnpackError> {
        let mut archive = zip::ZipArchive::new(io::BufReader::new(file)).map_err(damaged)?;
        let declared = archive.decompressed_size().unwrap_or(0).min(u128::from(u64::MAX)) as u64;
        self.check_limits(if self.is_class { 0 } else { declared }, archive.len())?;
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(damaged)?;
            let name = member.name().map_err(damaged)?.replace('\\', "/");
            let (is_folder, mode) = (name.ends_with('/'), member.unix_mode().unwrap_or(0));
            let allowed = Bytes(member.compressed_size().saturating_mul(BOMB_RATIO));
            let allowed = allowed.max(BOMB_FLOOR).min(SUBMISSION_LIMITS.bytes);
            let (is_link, size, name) = (member.is_symlink(), member.size(), PathBuf::from(name));
            drop(member);
            if is_link {
                self.skipped.push((name, None));
            } else if self.is_class && size > allowed.0 {
                self.skipped.push((name, Some(BadArchive::TooManyBytes(allowed))));
            } else {
                let written = archive.by_index(index).map_err(damaged).and_then(|mut member| {
                    self.write(&name, (!is_folder).then_some(&mut member), mode)
                });
                self.skip_if_bad(name, written)?;
            }
        }
        Ok(())
    }

    /// In a class's archive, records a bad member and goes on. Exceeding the limits of the whole
    /// archive is still an error.
    fn skip_if_bad(
        &mut self,
        name: PathBuf,
        written: Result<(), UnpackError>,
    ) -> Result<(), UnpackError> {
        match written {
            Err(UnpackError::Archive(
                cause @ (BadArchive::Damaged(_) | BadArchive::Escapes(_)),
            )) if self.is_class => {
                self.skipped.push((name, Some(cause)));
                Ok(())
            }
            written => written,
        }
    }

    fn tar(&mut self, stream: impl Read) -> Result<(), UnpackError> {
        // The bound also holds for what the tar crate skips or reads by itself.
        let mut archive = tar::Archive::new(stream.take(self.limits.bytes.0 * 2));
        for member in archive.entries().map_err(damaged)? {
            let mut member = member.map_err(damaged)?;
            self.check_limits(self.bytes.saturating_add(member.size()), self.files)?;
            let name = member.path().map_err(damaged)?.into_owned();
            let (kind, mode) = (member.header().entry_type(), member.header().mode().unwrap_or(0));
            if kind.is_file() || kind.is_dir() {
                let written = self.write(&name, kind.is_file().then_some(&mut member), mode);
                self.skip_if_bad(name, written)?;
            } else if kind.is_symlink() || kind.is_hard_link() {
                self.files += 1;
                self.skipped.push((name, None));
            }
        }
        Ok(())
    }

    fn check_limits(&self, bytes: u64, files: usize) -> Result<(), BadArchive> {
        if files > self.limits.files {
            Err(BadArchive::TooManyFiles(self.limits.files))
        } else if bytes > self.limits.bytes.0 {
            Err(BadArchive::TooManyBytes(self.limits.bytes))
        } else {
            Ok(())
        }
    }

    /// A Mac's disk ignores case, so one member could replace another, or two teams could share a
    /// folder. The archive is sound, so that is the host's failure. A Mac's `realpath` gives a name as
    /// it was first spelt.
    fn require_own_place(&self, name: &Path) -> Result<(), UnpackError> {
        let mut existing = PathBuf::new();
        for part in name.components().filter(|part| *part != Component::CurDir) {
            if !self.into.join(&existing).join(part).exists() {
                break;
            }
            existing.push(part);
        }
        let real =
            |path: &Path| path.canonicalize().map_err(|cause| UnpackError::Host(cause.into()));
        if existing.as_os_str().is_empty() {
            return Ok(());
        }
        let (top, found) = (real(self.into)?, real(&self.into.join(&existing))?);
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        match found.strip_prefix(top) {
            Ok(first) if first != existing && folded(first) == folded(&existing) => {
                Err(UnpackError::Host(anyhow::anyhow!(
                    "it holds both {} and {}, which this disk cannot tell apart; use Linux",
                    quote_path(first),
                    quote_path(&existing)
                )))
            }
            _ => Ok(()),
        }
    }

    /// Links are never made, so no later member can be led outside by one.
    fn write(
        &mut self,
        name: &Path,
        contents: Option<&mut impl Read>,
        mode: u32,
    ) -> Result<(), UnpackError> {
        self.files += 1;
        self.check_limits(self.bytes, self.files)?;
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(BadArchive::Escapes(name.into()).into());
        }
        self.require_own_place(name)?;
        let path = self.into.join(name);
        let failure = |cause: io::Error| match cause.raw_os_error() {
            Some(libc::EEXIST | libc::ENOTDIR | libc::EISDIR | libc::ENAMETOOLONG) | None => {
                damaged(cause)
            }
            Some(_) => UnpackError::Host(cause.into()),
        };
        let Some(contents) = contents else { return fs::create_dir_all(path).map_err(failure) };
        fs::create_dir_all(path.parent().unwrap_or(self.into)).map_err(failure)?;
        let mut file = File::create(path).map_err(failure)?;
        file.set_permissions(Permissions::from_mode(mode & 0o111 | 0o644)).map_err(failure)?;
        let mut block = [0; 1 << 16];
        while let length @ 1.. = contents.read(&mut block).map_err(damaged)? {
            interrupt::check().map_err(|stop| UnpackError::Host(stop.into()))?;
            self.bytes += length as u64;
            self.check_limits(self.bytes, self.files)?;
            file.write_all(&block[..length]).map_err(failure)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_of_very_many_folders_is_the_archives_fault_and_takes_no_memory() {
        let scratch = tempfile::tempdir().unwrap();
        let archive = scratch.path().join("team.tar");
        let (mut tar, mut header) =
            (tar::Builder::new(File::create(&archive).unwrap()), tar::Header::new_gnu());
        header.set_size(0);
        tar.append_data(&mut header, "a/".repeat(500_000) + "x", io::empty()).unwrap();
        tar.finish().unwrap();
        let unpacked = unpack(&archive, &scratch.path().join("team"), false);
        assert!(unpacked.is_err_and(|cause| !matches!(cause, UnpackError::Host(_))));
    }

    #[test]
    fn names_that_the_disk_cannot_tell_apart_are_not_merged() {
        let scratch = tempfile::tempdir().unwrap();
        let (archive, into) = (scratch.path().join("class.zip"), scratch.path().join("class"));
        let mut zip = zip::ZipWriter::new(File::create(&archive).unwrap());
        for name in ["ann/player", "Ann/player"] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        }
        zip.finish().unwrap();
        fs::create_dir_all(into.join("ann")).unwrap();
        // Where the disk tells the names apart, a link makes them one folder.
        if !into.join("Ann").exists() {
            assert!(unpack(&archive, &scratch.path().join("apart"), true).unwrap().is_empty());
            std::os::unix::fs::symlink("ann", into.join("Ann")).unwrap();
        }
        let Err(UnpackError::Host(cause)) = unpack(&archive, &into, true) else { panic!() };
        assert!(
            format!("{cause:#}").contains(r#"both "ann/player" and "Ann/player""#),
            "{cause:#}"
        );
    }
}
