//! The keeper's answers to calls on files. Without namespaces it keeps `/tmp` and `/dev/shm` private.
//! It also notes what a program looks for, and the writes that the kernel is about to refuse.

use std::ffi::{CString, OsStr};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{
    Access, AtFlags, Mode, OFlags, RenameFlags, accessat, chmod, fcntl_setfl, linkat, mkdirat,
    open, openat, renameat_with, unlinkat,
};
use rustix::io::{Errno, Result};

use super::call::{Call, CallAnswer, checked};
use super::file_calls::{Operation, SETTING_MODES};
use super::own_folders::{NameInFolder, OwnFolders, path_of, refer_to};
use super::own_processes::open_own_file;
use crate::model::Access as FolderAccess;
use crate::process::storage::Storage;
use crate::process::{Denial, Lookups, Mechanisms, SandboxSpec, View, denial};

pub struct FileSupervisor {
    own: OwnFolders,
    mechanisms: Mechanisms,
    view: Arc<View>,
    /// Landlock's first version refuses every link and rename between folders, so the keeper does
    /// them.
    moves_need_help: bool,
    pub lookups: Option<Lookups>,
    /// Each pair is a folder of the sandbox and the host's folder that it stands in for.
    stand_ins: Vec<(PathBuf, PathBuf)>,
}

impl FileSupervisor {
    pub fn new(own: OwnFolders, spec: &SandboxSpec, storage: &Storage) -> FileSupervisor {
        let (mechanisms, view) = (spec.mechanisms, spec.view.clone());
        let moves_need_help = mechanisms.landlock && !super::landlock::allows_moves();
        let mut stand_ins = Vec::new();
        if let Some(home) = &storage.home {
            stand_ins.push((home.clone(), view.home.clone()));
        }
        if spec.access == FolderAccess::ReadOnly {
            stand_ins.push((storage.folder.clone(), spec.folder.clone()));
        }
        let lookups = spec.notes_lookups.then(Lookups::default);
        FileSupervisor { own, mechanisms, view, moves_need_help, lookups, stand_ins }
    }

    pub fn answer(&mut self, call: &Call, denials: &mut Vec<Denial>) -> CallAnswer {
        let Some((path, operation)) = Operation::of(call) else {
            // Nothing but the keeper guards the modes of files.
            let sets_mode = SETTING_MODES.contains(&call.number);
            return if sets_mode { CallAnswer::Fail(Errno::NOENT) } else { CallAnswer::Proceed };
        };
        if let Operation::SetMode { mode } = operation {
            return self.set_mode(call, &path, mode).into();
        } else if !operation.writes() {
            self.note(&path, &operation);
            if matches!(operation, Operation::Execute) {
                return CallAnswer::Proceed;
            }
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
                    _ if is_redirected => return CallAnswer::Fail(Errno::XDEV),
                    _ => {}
                }
            }
        } else if let Some(private) = redirected {
            return self.perform(call, &operation, &private).unwrap_or_else(CallAnswer::Fail);
        } else if self.mechanisms.landlock && !operation.writes() {
            return self.answer_read(call, &path, &operation);
        }
        if self.will_be_refused(&path, &operation) {
            denial::note(denials, Denial::Write(Some(path.to_string_lossy().into())));
        }
        CallAnswer::Proceed
    }

    fn note(&mut self, path: &Path, operation: &Operation) {
        let Some(lookups) = &mut self.lookups else { return };
        let on_host =
            |(own, hosts): &(PathBuf, PathBuf)| Some(hosts.join(path.strip_prefix(own).ok()?));
        let was_used = matches!(operation, Operation::Open { .. } | Operation::Execute);
        lookups.note(self.stand_ins.iter().find_map(on_host).as_deref().unwrap_or(path), was_used);
    }

    /// Landlock refuses to open what is outside the view, but lets a program see that it is there.
    /// Tools that find a file and then cannot read it give up, so they are told that it is not there.
    fn answer_read(&self, call: &Call, path: &Path, operation: &Operation) -> CallAnswer {
        if let &Operation::Open { flags, .. } = operation
            && let Some(opened) = open_own_file(call, path, flags)
        {
            return opened;
        }
        let is_in_sight = |path: &Path| {
            ["/proc", "/dev"].iter().any(|folder| path.starts_with(folder))
                || self.view.shows(path)
                || self.view.passes_through(path)
                || self.own.overlaps_scratch(path)
        };
        let is_plain = path.components().all(|step| step != Component::ParentDir);
        if is_plain && is_in_sight(path)
            || !path.canonicalize().is_ok_and(|real| !is_in_sight(&real))
        {
            return CallAnswer::Proceed;
        }
        CallAnswer::Fail(Errno::NOENT)
    }

    /// Outside the program's own folders the call is skipped, as programs expect it to succeed.
    fn set_mode(&self, call: &Call, path: &Path, mode: Mode) -> Result<()> {
        // The C library names an open file under `/proc/self`, which here would mean the keeper.
        let of_caller =
            path.strip_prefix("/proc/self").ok().map(|inner| call.in_proc("").join(inner));
        let file =
            refer_to(of_caller.or(self.own.redirect(path, false)).as_deref().unwrap_or(path))?;
        if self.own.contains(&file) { chmod(path_of(&file), mode) } else { Ok(()) }
    }

    /// Makes the call for the program. A final link is not followed, as it could lead outside.
    fn perform(&self, call: &Call, operation: &Operation, path: &Path) -> Result<CallAnswer> {
        let NameInFolder { folder, name } = match self.own.entry(path) {
            // The path is that of the private folder itself.
            Err(Errno::ACCESS) => {
                let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
                let folder = open(path, flags, Mode::empty()).ok();
                let folder = folder.filter(|folder| self.own.contains(folder));
                NameInFolder { folder: folder.ok_or(Errno::ACCESS)?, name: "./".into() }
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
                let mode = if operation.creates() { mode } else { Mode::empty() };
                let file = openat(folder, name, flags | careful | OFlags::CLOEXEC, mode)?;
                fcntl_setfl(&file, flags)?;
                return Ok(CallAnswer::Open {
                    file,
                    close_on_exec: flags.contains(OFlags::CLOEXEC),
                });
            }
            Operation::MakeFolder { mode } => mkdirat(folder, name, mode)?,
            Operation::Remove { flags } => {
                unlinkat(folder, name, AtFlags::from_bits_retain(flags))?
            }
            Operation::Access { mode } => {
                accessat(folder, name, Access::from_bits_retain(mode as _), no_follow)?;
            }
            Operation::Stat { result } => call.write(result, &status(&folder, &name, None)?)?,
            Operation::Statx { mask, result } => {
                call.write(result, &status(&folder, &name, Some(mask))?)?;
            }
            Operation::Link { .. } | Operation::Rename { .. } => return Err(Errno::XDEV),
            Operation::SetMode { .. } | Operation::Execute => return Ok(CallAnswer::Proceed),
        }
        Ok(CallAnswer::Return(0))
    }

    /// Predicts whether the kernel will deny a write. Only the verdict's words depend on this. It
    /// leaves out writes that would fail anywhere, and those that shells and interpreters routinely
    /// try.
    fn will_be_refused(&self, path: &Path, operation: &Operation) -> bool {
        let is_routine = path.starts_with("/dev")
            || path.starts_with("/proc")
            || path.iter().any(|step| step == "__pycache__");
        if !self.mechanisms.guard_files() || is_routine || !operation.writes() {
            return false;
        }
        let folder = || path.parent().and_then(|folder| refer_to(folder).ok());
        let changed = match (operation, refer_to(path)) {
            (Operation::Open { .. }, Ok(file)) => Some(file),
            (Operation::MakeFolder { .. }, Ok(_)) => None,
            (_, Err(_)) if !operation.creates() => None,
            _ => folder(),
        };
        changed.is_some_and(|changed| !self.own.contains(&changed))
    }
}

fn link_or_rename(operation: &Operation, from: &NameInFolder, to: &NameInFolder) -> Result<()> {
    let Operation::Rename { flags, .. } = *operation else {
        return linkat(&from.folder, &from.name, &to.folder, &to.name, AtFlags::empty());
    };
    // The only other flag, `RENAME_WHITEOUT`, makes a device file.
    let flags =
        RenameFlags::from_bits_retain(flags) & (RenameFlags::NOREPLACE | RenameFlags::EXCHANGE);
    renameat_with(&from.folder, &from.name, &to.folder, &to.name, flags)
}

/// The bytes that `stat` gives, or `statx` with this mask.
fn status(folder: &OwnedFd, name: &OsStr, statx_mask: Option<u32>) -> Result<Vec<u8>> {
    let name = CString::new(name.as_bytes()).map_err(|_| Errno::INVAL)?;
    let (folder, name, flags) = (folder.as_raw_fd(), name.as_ptr(), libc::AT_SYMLINK_NOFOLLOW);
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
