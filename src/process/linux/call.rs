//! A system call that waits for the keeper's answer, by seccomp's user notification.
//!
//! The caller's other threads can change its memory and descriptors while the call waits. So if a
//! decision depends on those, the keeper makes the call itself on its own copy of them, and never
//! answers [`CallAnswer::Proceed`].

use std::ffi::OsStr;
use std::fs;
use std::mem::zeroed;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::io::{Errno, Result, retry_on_intr};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

/// The queue in which the calls of a sandbox's programs wait. Seccomp calls it a
/// listener.
pub struct CallQueue(Arc<OwnedFd>);

#[derive(Clone)]
pub struct Call {
    listener: Arc<OwnedFd>,
    id: u64,
    pub thread: i32,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

pub enum CallAnswer {
    /// The kernel makes the call, under the sandbox's other protections.
    Proceed,
    Return(i64),
    Fail(Errno),
    /// The call returns a new descriptor for this file.
    Open {
        file: OwnedFd,
        close_on_exec: bool,
    },
}

impl From<Result<()>> for CallAnswer {
    fn from(outcome: Result<()>) -> CallAnswer {
        outcome.map_or_else(CallAnswer::Fail, |()| CallAnswer::Return(0))
    }
}

/// Turns the status of the raw system call that has just been made into a `Result`.
pub fn checked(status: impl Into<i64>) -> Result<i64> {
    match status.into() {
        ..0 => Err(Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::IO)),
        value => Ok(value),
    }
}

impl CallQueue {
    /// `None` before Linux 5.9, where the keeper could not give a caller a descriptor.
    pub fn new(descriptor: OwnedFd) -> Option<CallQueue> {
        let listener = Arc::new(descriptor);
        let nobody = Call { listener, id: 0, thread: 0, number: 0, arguments: [0; 6] };
        let tried = nobody.give(nobody.listener.as_fd(), None, false);
        (tried == Err(Errno::NOENT)).then_some(CallQueue(nobody.listener))
    }

    /// Becomes readable when a call waits.
    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    /// Blocks unless the descriptor was readable. `None` if a signal has since cut the call short.
    pub fn receive(&self) -> Option<Call> {
        // SAFETY: the request fills in a `seccomp_notif`, which must start as all zeros.
        let (status, call) = unsafe {
            let mut call: libc::seccomp_notif = zeroed();
            (libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call), call)
        };
        (status == 0).then(|| Call {
            listener: Arc::clone(&self.0),
            id: call.id,
            thread: call.pid as i32,
            number: call.data.nr.into(),
            arguments: call.data.args,
        })
    }
}

impl Call {
    /// An argument whose type is `int`.
    pub fn int(&self, index: usize) -> i32 {
        self.arguments[index] as i32
    }

    /// Sends the answer, and returns whether the caller was still waiting for it.
    pub fn answer(&self, answer: &CallAnswer) -> bool {
        let (outcome, flags) = match answer {
            CallAnswer::Proceed => (Ok(0), libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            CallAnswer::Return(value) => (Ok(*value), 0),
            CallAnswer::Fail(error) => (Err(*error), 0),
            CallAnswer::Open { file, close_on_exec } => {
                (self.give(file.as_fd(), None, *close_on_exec), 0)
            }
        };
        let (val, error) = (outcome.unwrap_or(0), outcome.err().map_or(0, Errno::raw_os_error));
        let response = libc::seccomp_notif_resp { id: self.id, val, error: -error, flags };
        let listener = self.listener.as_raw_fd();
        // SAFETY: the request reads a `seccomp_notif_resp`.
        let send = || unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
        retry_on_intr(|| checked(send())).is_ok()
    }

    /// Gives the caller a descriptor, in place of `replaced` or else under a new number.
    pub fn give(&self, file: BorrowedFd, replaced: Option<i32>, cloexec: bool) -> Result<i64> {
        let request = libc::seccomp_notif_addfd {
            id: self.id,
            flags: replaced.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: replaced.unwrap_or(0) as u32,
            newfd_flags: if cloexec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        let listener = self.listener.as_raw_fd();
        // SAFETY: the request reads a `seccomp_notif_addfd`.
        let add = || unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) };
        retry_on_intr(|| checked(add()))
    }

    /// Fails if the caller has gone, after which another process may have its id.
    fn ensure_waiting(&self) -> Result<()> {
        let listener = self.listener.as_raw_fd();
        // SAFETY: the request reads a 64-bit id.
        checked(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &self.id) })?;
        Ok(())
    }

    /// Copies the caller's memory, as far as it is mapped.
    pub fn read<'a>(&self, address: u64, buffer: &'a mut [u8]) -> Result<&'a [u8]> {
        let ours = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
        let theirs = libc::iovec { iov_base: address as *mut _, iov_len: buffer.len() };
        // SAFETY: the call writes only to `buffer`, whose length is right.
        let length = unsafe { libc::process_vm_readv(self.thread, &ours, 1, &theirs, 1, 0) };
        Ok(&buffer[..checked(length as i64)? as usize])
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        self.ensure_waiting()?;
        let ours = libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
        let theirs = libc::iovec { iov_base: address as *mut _, iov_len: bytes.len() };
        // SAFETY: in this process the call only reads `bytes`, whose length is right.
        checked(unsafe { libc::process_vm_writev(self.thread, &ours, 1, &theirs, 1, 0) } as i64)?;
        Ok(())
    }

    /// The absolute path for the string at `address`, which may be relative to `folder`.
    pub fn path(&self, folder: i32, address: u64) -> Option<PathBuf> {
        let mut buffer = [0; libc::PATH_MAX as usize];
        let bytes = self.read(address, &mut buffer).ok()?;
        let name = &bytes[..bytes.iter().position(|&byte| byte == 0).filter(|&end| end > 0)?];
        self.absolute(folder, Path::new(OsStr::from_bytes(name)))
    }

    /// Makes a path absolute. `folder` is one of the caller's descriptors, or `AT_FDCWD`.
    pub fn absolute(&self, folder: i32, path: &Path) -> Option<PathBuf> {
        if path.is_absolute() {
            return Some(path.into());
        }
        let link = if folder == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{folder}") };
        Some(fs::read_link(self.in_proc(&link)).ok()?.join(path))
    }

    /// A file in the caller's folder of `/proc`.
    pub fn in_proc(&self, file: &str) -> PathBuf {
        format!("/proc/{}/{file}", self.thread).into()
    }

    /// Our own copy of the descriptor that is the call's first argument.
    pub fn descriptor(&self) -> Result<OwnedFd> {
        const OF_THREAD: PidfdFlags = PidfdFlags::from_bits_retain(libc::O_EXCL as u32);
        let thread = Pid::from_raw(self.thread).ok_or(Errno::SRCH)?;
        // Before Linux 6.9 only a process's first thread can be opened.
        let caller = pidfd_open(thread, OF_THREAD)
            .or_else(|_| pidfd_open(self.process().unwrap_or(thread), PidfdFlags::empty()))?;
        self.ensure_waiting()?;
        pidfd_getfd(caller, self.int(0), PidfdGetfdFlags::empty())
    }

    /// The process that the calling thread belongs to.
    pub fn process(&self) -> Option<Pid> {
        let status = fs::read(self.in_proc("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let id: i32 =
            status.lines().find_map(|line| line.strip_prefix("Tgid:"))?.trim().parse().ok()?;
        // A container can leave us the host's /proc, whose ids are not ours.
        // SAFETY: the call takes no pointers, and signal 0 only tests that the thread is there.
        checked(unsafe { libc::syscall(libc::SYS_tgkill, id, self.thread, 0) }).ok()?;
        Pid::from_raw(id)
    }
}
