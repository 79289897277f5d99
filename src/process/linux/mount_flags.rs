//! Changes the flags of mounts, also on kernels without `mount_setattr` (before Linux 5.12).

use std::ffi::{CString, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::io::Errno;
use rustix::mount::{MountFlags, mount_remount};

use super::call::checked;
use crate::process::omissions::is_omitted;

pub fn make_all_read_only() -> io::Result<()> {
    if set_attributes(Path::new("/"), libc::AT_RECURSIVE, libc::MOUNT_ATTR_RDONLY, 0).is_ok() {
        return Ok(());
    }
    let table = fs::read("/proc/self/mountinfo")?;
    let rows = table.split(|&byte| byte == b'\n');
    for mount in rows.filter_map(|row| row.split(|&byte| byte == b' ').nth(4)).map(unescape) {
        match remount(&mount, MountFlags::RDONLY) {
            // The mount lies under another or in a closed folder, so programs cannot reach it
            // either.
            Ok(()) | Err(Errno::NOENT | Errno::NOTDIR | Errno::INVAL | Errno::ACCESS) => {}
            Err(cause) => return Err(cause.into()),
        }
    }
    // A kernel that cannot remount at all gives the same errors, so check the result.
    let is_read_only = statvfs("/")?.f_flag.contains(StatVfsMountFlags::RDONLY);
    if is_read_only { Ok(()) } else { Err(io::ErrorKind::Unsupported.into()) }
}

/// Makes one mount writable, and leaves the mounts below it as they are.
pub fn make_writable(mount: &Path) -> io::Result<()> {
    Ok(set_attributes(mount, 0, 0, libc::MOUNT_ATTR_RDONLY)
        .or_else(|_| remount(mount, MountFlags::empty()))?)
}

fn set_attributes(mount: &Path, flags: i32, set: u64, clear: u64) -> Result<(), Errno> {
    if is_omitted("mount_setattr") {
        return Err(Errno::NOSYS);
    }
    let path = CString::new(mount.as_os_str().as_bytes()).map_err(|_| Errno::INVAL)?;
    let change = libc::mount_attr { attr_set: set, attr_clr: clear, propagation: 0, userns_fd: 0 };
    let size = size_of_val(&change);
    // SAFETY: both pointers are valid for the call, and `size` is that of the structure.
    checked(unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path.as_ptr(), flags, &change, size)
    })?;
    Ok(())
}

/// Makes a mount writable unless `flags` say otherwise. A user namespace may not drop the host's
/// other restrictions, so they are repeated.
fn remount(mount: &Path, mut flags: MountFlags) -> Result<(), Errno> {
    let present = statvfs(mount)?.f_flag;
    for (restriction, flag) in [
        (StatVfsMountFlags::NOSUID, MountFlags::NOSUID),
        (StatVfsMountFlags::NODEV, MountFlags::NODEV),
        (StatVfsMountFlags::NOEXEC, MountFlags::NOEXEC),
    ] {
        if present.contains(restriction) {
            flags |= flag;
        }
    }
    mount_remount(mount, flags | MountFlags::BIND, "")
}

/// The table writes spaces and the like as a backslash and three octal digits.
fn unescape(field: &[u8]) -> PathBuf {
    let (mut path, mut rest) = (Vec::new(), field);
    loop {
        let (byte, after) = match rest {
            [b'\\', a, b, c, after @ ..] => ((a & 3) << 6 | (b & 7) << 3 | c & 7, after),
            [byte, after @ ..] => (*byte, after),
            [] => return OsString::from_vec(path).into(),
        };
        path.push(byte);
        rest = after;
    }
}
