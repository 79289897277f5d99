//! A private network, in which the only thing to reach is the referee.
//!
//! Without a namespace it is emulated: Landlock could restrict the port but not the host, so
//! the keeper answers the program's `connect` calls itself, and never lets one go through.

use std::mem::zeroed;
use std::net::{Ipv4Addr, SocketAddrV4, TcpListener, TcpStream};
use std::os::fd::{AsFd, AsRawFd};
use std::time::Duration;
use std::{fs, io};

use super::call::{Call, checked};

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

/// How the keeper puts a program's TCP connection through to the referee.
pub enum Route {
    /// The game is not played over TCP.
    Nowhere,
    /// To this port in the sandbox's network namespace.
    Namespace(u16),
    /// To any of the host's own ports, of which the referee's is one.
    Host,
    /// The first call to the port gets a line that is already open, and all others are refused.
    Emulated { port: u16, line: Option<TcpStream> },
}

impl Route {
    /// The line waits at the listener, which is on a port of the kernel's choosing.
    pub fn emulated(port: u16) -> io::Result<(Route, TcpListener)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let line = TcpStream::connect(listener.local_addr()?)?;
        Ok((Route::Emulated { port, line: Some(line) }, listener))
    }

    /// The address to assume when a call's own cannot be read, which gives away nothing.
    pub fn referee(&self) -> Option<SocketAddrV4> {
        let (Route::Namespace(port) | Route::Emulated { port, .. }) = self else { return None };
        Some(SocketAddrV4::new(Ipv4Addr::LOCALHOST, *port))
    }

    pub fn leads_to(&self, address: SocketAddrV4) -> bool {
        let is_local = address.ip().is_loopback() || address.ip().is_unspecified();
        let is_open = matches!(self, Route::Host)
            || self.referee().is_some_and(|referee| referee.port() == address.port());
        is_local && is_open
    }

    /// Answers a `connect` to an address that this route leads to.
    pub fn connect(&mut self, call: &Call, address: SocketAddrV4) -> io::Result<()> {
        /// A local connection is made at once, unless the listener's queue is full.
        const PATIENCE: Duration = Duration::from_millis(20);
        let Route::Emulated { line, .. } = self else {
            return put_through(call, &TcpStream::connect_timeout(&address.into(), PATIENCE)?);
        };
        put_through(call, line.as_ref().ok_or(rustix::io::Errno::CONNREFUSED)?)?;
        *line = None;
        Ok(())
    }
}

/// Puts the line in the place of the caller's socket, with that socket's flags.
fn put_through(call: &Call, line: &TcpStream) -> io::Result<()> {
    let socket = call.int(0);
    let details = fs::read_to_string(call.in_proc(&format!("fdinfo/{socket}")));
    let flags = details.ok().and_then(|details| {
        let octal = details.lines().find_map(|line| line.strip_prefix("flags:"))?;
        i32::from_str_radix(octal.trim(), 8).ok()
    });
    let flags = flags.unwrap_or(0);
    // The caller may have asked this of the socket that is being replaced.
    line.set_nodelay(true)?;
    line.set_nonblocking(flags & libc::O_NONBLOCK != 0)?;
    call.give(line.as_fd(), Some(socket), flags & libc::O_CLOEXEC != 0)?;
    Ok(())
}
