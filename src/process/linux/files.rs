//! The keeper's answers to calls on files: it keeps `/tmp` and `/dev/shm` private, and notes
//! the writes that the kernel is about to refuse.

use std::ffi::CString;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{
    Access, AtFlags, Mode, OFlags, RenameFlags, accessat, fcntl_setfl, linkat, mkdirat, open,
    openat, renameat_with, unlinkat,
};
use rustix::io::{Errno, Result};

use super::call::{Answer, Call, checked};
use super::file_calls::{FileCall, Operation};
use super::mounts::{self, TMP};
use super::own_folders::{Entry, OwnFolders, refer_to};
use crate::process::{Denial, Mechanisms, denial};

pub struct Files {
    own: OwnFolders,
    mechanisms: Mechanisms,
    /// The first Landlock refuses every link and rename from one folder to another.
    moves_need_help: bool,
}

impl Files {
    pub fn new(own: OwnFolders, mechanisms: Mechanisms) -> Files {
        let moves_need_help = mechanisms.landlock && !super::landlock::allows_moves();
        Files { own, mechanisms, moves_need_help }
    }

    pub fn answer(&self, call: &Call, denials: &mut Vec<Denial>) -> Answer {
        let Some(FileCall { path, operation }) = FileCall::of(call) else { return Answer::Proceed };
        let removes = matches!(operation, Operation::Remove { .. });
        let needs_name = self.mechanisms.namespaces && (operation.creates() || removes);
        let was_the_hosts = needs_name && mounts::remove_host_file(&path);
        if was_the_hosts && removes {
            return Answer::Return(0);
        }
        let redirected = self.own.redirect(&path, operation.creates());
        if let Operation::Link { from } | Operation::Rename { from, .. } = &operation {
            let source = self.own.redirect(from, false);
            let is_redirected = source.is_some() || redirected.is_some();
            if is_redirected || self.moves_need_help {
                let from = self.own.entry(source.as_ref().unwrap_or(from));
                match (from, self.own.entry(redirected.as_ref().unwrap_or(&path))) {
                    (Ok(from), Ok(to)) => return link_or_rename(&operation, &from, &to).into(),
                    // Programs then copy the file, as they do between two disks.
                    _ if is_redirected => return Answer::Fail(Errno::XDEV),
                    _ => {}
                }
            }
        } else if let Some(private) = redirected {
            return self.perform(call, &operation, &private).unwrap_or_else(Answer::Fail);
        } else if removes && !self.mechanisms.namespaces && is_file_in_tmp(&path) {
            // It is the host's, and stays. It does not keep the program from using its name.
            return Answer::Return(0);
        }
        if self.will_be_refused(&path, &operation) {
            denial::note(denials, Denial::Write(Some(path.to_string_lossy().into())));
        }
        Answer::Proceed
    }

    /// Follows no link at the path's end, since it could lead out of the program's folders.
    fn perform(&self, call: &Call, operation: &Operation, path: &Path) -> Result<Answer> {
        let Entry { folder, name } = match self.own.entry(path) {
            // The path is that of the private folder itself.
            Err(Errno::ACCESS) => {
                let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
                let folder = open(path, flags, Mode::empty()).ok();
                let folder = folder.filter(|folder| self.own.contain(folder));
                Entry { folder: folder.ok_or(Errno::ACCESS)?, name: "./".into() }
            }
            entry => entry?,
        };
        let no_follow = AtFlags::SYMLINK_NOFOLLOW;
        match *operation {
            Operation::Open { flags, mode } => {
                // The kernel cannot hand over a descriptor that is only a path.
                let flags = flags - OFlags::PATH;
                // Opening a named pipe would block.
                let careful = OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::NOCTTY;
                let makes_file = operation.creates();
                let mode = if makes_file { mode } else { Mode::empty() };
                let file = openat(folder, name, flags | careful | OFlags::CLOEXEC, mode)?;
                fcntl_setfl(&file, flags)?;
                return Ok(Answer::Open { file, close_on_exec: flags.contains(OFlags::CLOEXEC) });
            }
            Operation::MakeFolder { mode } => mkdirat(folder, name, mode)?,
            Operation::Remove { flags } => {
                unlinkat(folder, name, AtFlags::from_bits_retain(flags))?
            }
            Operation::Access { mode } => {
                accessat(folder, name, Access::from_bits_retain(mode as _), no_follow)?;
            }
            Operation::Stat { result } => {
                call.write(result, &status(&Entry { folder, name }, None)?)?
            }
            Operation::Statx { mask, result } => {
                call.write(result, &status(&Entry { folder, name }, Some(mask))?)?;
            }
            Operation::Link { .. } | Operation::Rename { .. } => return Err(Errno::XDEV),
        }
        Ok(Answer::Return(0))
    }

    /// Only the verdict's words depend on this. It leaves out what would fail anywhere, and what
    /// shells and interpreters try as a matter of course.
    fn will_be_refused(&self, path: &Path, operation: &Operation) -> bool {
        let is_guarded = self.mechanisms.namespaces || self.mechanisms.landlock;
        let is_routine = path.starts_with("/dev")
            || path.starts_with("/proc")
            || path.iter().any(|step| step == "__pycache__");
        if !is_guarded || is_routine || !operation.writes() {
            return false;
        }
        let folder = || path.parent().and_then(|folder| refer_to(folder).ok());
        let changed = match (operation, refer_to(path)) {
            (Operation::Open { .. }, Ok(file)) => Some(file),
            (Operation::MakeFolder { .. }, Ok(_)) => None,
            (_, Err(_)) if !operation.creates() => None,
            _ => folder(),
        };
        changed.is_some_and(|changed| !self.own.contain(&changed))
    }
}

fn is_file_in_tmp(path: &Path) -> bool {
    path.parent() == Some(Path::new(TMP)) && path.is_file()
}

fn link_or_rename(operation: &Operation, from: &Entry, to: &Entry) -> Result<()> {
    let Operation::Rename { flags, .. } = *operation else {
        return linkat(&from.folder, &from.name, &to.folder, &to.name, AtFlags::empty());
    };
    // The one other flag makes a device.
    let flags =
        RenameFlags::from_bits_retain(flags) & (RenameFlags::NOREPLACE | RenameFlags::EXCHANGE);
    renameat_with(&from.folder, &from.name, &to.folder, &to.name, flags)
}

/// The bytes that `stat` gives, or `statx` with this mask.
fn status(entry: &Entry, statx_mask: Option<u32>) -> Result<Vec<u8>> {
    let name = CString::new(entry.name.as_bytes()).map_err(|_| Errno::INVAL)?;
    let (folder, name, flags) =
        (entry.folder.as_raw_fd(), name.as_ptr(), libc::AT_SYMLINK_NOFOLLOW);
    let mut bytes = vec![0u8; statx_mask.map_or(size_of::<libc::stat>(), |_| 256)];
    // SAFETY: `name` is a C string, and `bytes` has the size of the structure that each call fills.
    checked(unsafe {
        match statx_mask {
            Some(mask) => {
                libc::syscall(libc::SYS_statx, folder, name, flags, mask, bytes.as_mut_ptr())
            }
            None => libc::syscall(libc::SYS_newfstatat, folder, name, bytes.as_mut_ptr(), flags),
        }
    })?;
    Ok(bytes)
}
