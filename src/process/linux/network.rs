//! A private network, in which the only thing to reach is the referee.
//!
//! Without a namespace it is emulated: Landlock could restrict the port but not the host, so
//! the keeper answers the program's `connect` calls itself, and never lets one go through.

use std::fs::{self, File};
use std::io;
use std::mem::zeroed;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use super::seccomp;

/// Listens in a new network namespace, whose only device starts out switched off.
pub fn listen_in_namespace(port: u16) -> io::Result<TcpListener> {
    use rustix::net::{AddressFamily, SocketType, socket};
    let handle = socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: all zeros is a valid `ifreq`, which is what this request reads.
    let status = unsafe {
        let mut request: libc::ifreq = zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        libc::ioctl(handle.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)
    };
    checked(status)?;
    TcpListener::bind((Ipv4Addr::UNSPECIFIED, port))
}

/// Gives the first call to the referee's port a line that is already open, and refuses all others.
pub struct ConnectInterceptor {
    calls: OwnedFd,
    port: u16,
    line: Option<TcpStream>,
}

impl ConnectInterceptor {
    /// Takes over `connect` for this process and all that it starts. The line waits at the listener.
    pub fn install(port: u16) -> io::Result<(ConnectInterceptor, TcpListener)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let line = TcpStream::connect(listener.local_addr()?)?;
        line.set_nodelay(true)?;
        let calls = seccomp::intercept(libc::SYS_connect)?;
        Ok((ConnectInterceptor { calls, port, line: Some(line) }, listener))
    }

    /// Becomes readable when a call waits.
    pub fn calls(&self) -> BorrowedFd<'_> {
        self.calls.as_fd()
    }

    /// A call that a signal cuts short, such as a freeze, fails here and is made again.
    pub fn answer(&mut self) {
        // SAFETY: the request fills in a `seccomp_notif`, which must start as all zeros.
        let (status, call) = unsafe {
            let mut call: libc::seccomp_notif = zeroed();
            (libc::ioctl(self.calls.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call), call)
        };
        if status < 0 {
            return;
        }
        let connected = match self.line.as_ref().filter(|_| self.is_for_referee(&call)) {
            Some(line) => self.put_through(&call, line),
            None => Err(io::Error::from_raw_os_error(libc::ECONNREFUSED)),
        };
        let error = connected.err().map_or(0, |cause| cause.raw_os_error().unwrap_or(libc::EIO));
        let answer = libc::seccomp_notif_resp { id: call.id, val: 0, error: -error, flags: 0 };
        // SAFETY: the request reads a `seccomp_notif_resp`.
        let status =
            unsafe { libc::ioctl(self.calls.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &answer) };
        if status == 0 && error == 0 {
            self.line = None;
        }
    }

    /// An address that cannot be read is taken to be the referee's, which gives away nothing.
    fn is_for_referee(&self, call: &libc::seccomp_notif) -> bool {
        let mut address = [0; 8];
        let read = File::open(format!("/proc/{}/mem", call.pid))
            .and_then(|memory| memory.read_exact_at(&mut address, call.data.args[1]));
        let [family @ .., port_high, port_low, a, b, c, d] = address;
        let host = Ipv4Addr::new(a, b, c, d);
        read.is_err()
            || u16::from_ne_bytes(family) == libc::AF_INET as u16
                && u16::from_be_bytes([port_high, port_low]) == self.port
                && (host.is_loopback() || host.is_unspecified())
    }

    /// Puts the line in the place of the caller's socket, with that socket's flags.
    fn put_through(&self, call: &libc::seccomp_notif, line: &TcpStream) -> io::Result<()> {
        let socket = call.data.args[0] as u32;
        let details = fs::read_to_string(format!("/proc/{}/fdinfo/{socket}", call.pid));
        let flags = details.ok().and_then(|details| {
            let octal = details.lines().find_map(|line| line.strip_prefix("flags:"))?;
            i32::from_str_radix(octal.trim(), 8).ok()
        });
        let flags = flags.unwrap_or(0);
        line.set_nonblocking(flags & libc::O_NONBLOCK != 0)?;
        let swap = libc::seccomp_notif_addfd {
            id: call.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SETFD as u32,
            srcfd: line.as_raw_fd() as u32,
            newfd: socket,
            newfd_flags: (flags & libc::O_CLOEXEC) as u32,
        };
        // SAFETY: the request reads a `seccomp_notif_addfd`.
        checked(unsafe {
            libc::ioctl(self.calls.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &swap)
        })
    }
}

fn checked(status: i32) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
