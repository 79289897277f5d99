//! Reads what a call on files asks for, whichever of the kernel's many forms it has.

use std::path::PathBuf;

use libc::*;
use rustix::fs::{Mode, OFlags};

use super::call::Call;

/// The calls that open a file, each with the index of the argument that holds its flags.
pub const OPENING: &[(c_long, u32)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

#[cfg(not(target_arch = "x86_64"))]
pub const CHANGING: &[c_long] =
    &[SYS_mkdirat, SYS_unlinkat, SYS_linkat, SYS_RENAMEAT, SYS_renameat2];
#[cfg(target_arch = "x86_64")]
pub const CHANGING: &[c_long] = &[
    SYS_mkdirat,
    SYS_unlinkat,
    SYS_linkat,
    SYS_RENAMEAT,
    SYS_renameat2,
    SYS_creat,
    SYS_mkdir,
    SYS_rmdir,
    SYS_unlink,
    SYS_link,
    SYS_rename,
];

#[cfg(not(target_arch = "x86_64"))]
pub const INSPECTING: &[c_long] = &[SYS_statx, SYS_faccessat, SYS_faccessat2];
#[cfg(target_arch = "x86_64")]
pub const INSPECTING: &[c_long] =
    &[SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_access, SYS_stat, SYS_lstat];

pub const SETTING_MODES: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_FCHMODAT2,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

const SYS_FCHMODAT2: c_long = 452;
/// The `libc` crate lacks this number for ARM64.
const SYS_RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

/// Each `result` is an address in the caller.
pub enum Operation {
    Open { flags: OFlags, mode: Mode },
    MakeFolder { mode: Mode },
    Remove { flags: u32 },
    Link { from: PathBuf },
    Rename { from: PathBuf, flags: u32 },
    SetMode { mode: Mode },
    Execute,
    Access { mode: u32 },
    Stat { result: u64 },
    Statx { mask: u32, result: u64 },
}

impl Operation {
    /// Also returns an absolute path. For a link or a rename it is the new name.
    /// `None` for another kind of call, or if a path cannot be read.
    #[allow(non_upper_case_globals)]
    pub fn of(call: &Call) -> Option<(PathBuf, Operation)> {
        use Operation::*;
        let word = |index| call.int(index) as u32;
        let mode = |index| Mode::from_raw_mode(word(index) & 0o777);
        let open = |flags, at| Open { flags: OFlags::from_bits_retain(flags), mode: mode(at) };
        // These calls take a folder's descriptor, followed by a path.
        let path_at = |index| call.path(call.int(index), call.arguments[index + 1]);
        #[cfg(target_arch = "x86_64")]
        let path = |index: usize| call.path(AT_FDCWD, call.arguments[index]);
        let (path, operation) = match call.number {
            SYS_openat => (path_at(0), open(word(2), 3)),
            SYS_mkdirat => (path_at(0), MakeFolder { mode: mode(2) }),
            SYS_unlinkat => (path_at(0), Remove { flags: word(2) }),
            SYS_linkat => (path_at(2), Link { from: path_at(0)? }),
            SYS_RENAMEAT => (path_at(2), Rename { from: path_at(0)?, flags: 0 }),
            SYS_renameat2 => (path_at(2), Rename { from: path_at(0)?, flags: word(4) }),
            SYS_fchmod => {
                (Some(call.in_proc(&format!("fd/{}", word(0)))), SetMode { mode: mode(1) })
            }
            SYS_fchmodat | SYS_FCHMODAT2 => (path_at(0), SetMode { mode: mode(2) }),
            SYS_execve => (call.path(AT_FDCWD, call.arguments[0]), Execute),
            SYS_faccessat | SYS_faccessat2 => (path_at(0), Access { mode: word(2) }),
            SYS_newfstatat => (path_at(0), Stat { result: call.arguments[2] }),
            SYS_statx => (path_at(0), Statx { mask: word(3), result: call.arguments[4] }),
            #[cfg(target_arch = "x86_64")]
            older => match older {
                SYS_open => (path(0), open(word(1), 2)),
                SYS_creat => (path(0), open((O_CREAT | O_WRONLY | O_TRUNC) as u32, 1)),
                SYS_mkdir => (path(0), MakeFolder { mode: mode(1) }),
                SYS_rmdir => (path(0), Remove { flags: AT_REMOVEDIR as u32 }),
                SYS_unlink => (path(0), Remove { flags: 0 }),
                SYS_link => (path(1), Link { from: path(0)? }),
                SYS_rename => (path(1), Rename { from: path(0)?, flags: 0 }),
                SYS_chmod => (path(0), SetMode { mode: mode(1) }),
                SYS_access => (path(0), Access { mode: word(1) }),
                SYS_stat | SYS_lstat => (path(0), Stat { result: call.arguments[1] }),
                _ => return None,
            },
            #[cfg(not(target_arch = "x86_64"))]
            _ => return None,
        };
        Some((path?, operation))
    }

    /// Whether the operation may make a file at the path.
    pub fn creates(&self) -> bool {
        match self {
            Operation::Open { flags, .. } => {
                flags.contains(OFlags::CREATE) || flags.contains(OFlags::TMPFILE)
            }
            Operation::MakeFolder { .. } | Operation::Link { .. } | Operation::Rename { .. } => {
                true
            }
            _ => false,
        }
    }

    pub fn writes(&self) -> bool {
        match self {
            Operation::Open { flags, .. } => flags.intersects(OFlags::ACCMODE | OFlags::CREATE),
            Operation::Remove { .. } => true,
            _ => self.creates(),
        }
    }
}
