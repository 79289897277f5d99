//! A private network, in which the only thing to reach is the referee.
//!
//! Without a namespace the network is emulated. Landlock could restrict the port but not the host,
//! so the keeper answers the program's `connect` calls itself, and never lets one go through.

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

/// Where the keeper lets a program's TCP connection go.
pub enum Route {
    /// The game is not played over TCP.
    Nowhere,
    /// To this port in the sandbox's network namespace.
    Namespace(u16),
    /// To any of the host's own ports, of which the referee's is one.
    Host,
    /// The first `connect` to the port gets `stream`, which is already open. All others are
    /// refused.
    Emulated { port: u16, stream: Option<TcpStream> },
}

impl Route {
    /// Makes a route whose stream already waits at the returned listener, on a port that was free.
    pub fn emulated(port: u16) -> io::Result<(Route, TcpListener)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let stream = TcpStream::connect(listener.local_addr()?)?;
        Ok((Route::Emulated { port, stream: Some(stream) }, listener))
    }

    /// The referee's address. It is safe to assume when a call's own address cannot be read.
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
        let Route::Emulated { stream, .. } = self else {
            return replace_socket(call, &TcpStream::connect_timeout(&address.into(), PATIENCE)?);
        };
        replace_socket(call, stream.as_ref().ok_or(rustix::io::Errno::CONNREFUSED)?)?;
        *stream = None;
        Ok(())
    }
}

/// Replaces the caller's socket with `stream`, which takes on that socket's flags.
fn replace_socket(call: &Call, stream: &TcpStream) -> io::Result<()> {
    let socket = call.int(0);
    let details = fs::read_to_string(call.in_proc(&format!("fdinfo/{socket}")));
    let flags = details.ok().and_then(|details| {
        let octal = details.lines().find_map(|line| line.strip_prefix("flags:"))?;
        i32::from_str_radix(octal.trim(), 8).ok()
    });
    let flags = flags.unwrap_or(0);
    // The caller may have set this option on the socket that is being replaced.
    stream.set_nodelay(true)?;
    stream.set_nonblocking(flags & libc::O_NONBLOCK != 0)?;
    call.give(stream.as_fd(), Some(socket), flags & libc::O_CLOEXEC != 0)?;
    Ok(())
}
