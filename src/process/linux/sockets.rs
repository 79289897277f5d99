//! The keeper's answers to calls on sockets. A program reaches its referee, and Unix sockets in
//! its own folders. The keeper makes each of these calls itself, on a copy of the socket.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::net::{Ipv4Addr, SocketAddrV4};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use rustix::fs::{AtFlags, fstat, statat};
use rustix::io::Errno;
use rustix::net::{SocketAddrUnix, bind, connect, getsockname, listen};

use super::call::{Call, CallAnswer};
use super::landlock;
use super::network::Route;
use super::own_folders::{OwnFolders, path_of, refer_to};
use crate::process::{Denial, denial};

/// The C library tries these to look up a user, and does without them.
const NAME_SERVICES: [&str; 5] =
    ["/var/run/nscd", "/run/nscd", "/run/systemd", "/var/lib/sss", "/run/samba"];

/// How many `connect` calls may wait at once for a listener that is slow to accept.
const MAX_WAITING: usize = 64;

pub struct Sockets {
    pub route: Route,
    own: OwnFolders,
    /// With a network namespace, no abstract name is anyone else's.
    has_own_network: bool,
    landlock: Option<Arc<OwnedFd>>,
    /// The device and inode of each socket file that the program has made. A socket's being in the
    /// program's folders proves nothing, as on some hosts it can link or move another's socket
    /// there.
    made: HashSet<(u64, u64)>,
    /// Each thread that waits in `connect` holds a clone.
    waiting: Arc<()>,
}

enum SocketTarget {
    Internet(SocketAddrV4),
    File(PathBuf),
    Abstract(Vec<u8>),
    Other,
}

/// Why a call fails: as it would anywhere, or because of the sandbox.
enum SocketError {
    Ordinary(Errno),
    Denied(Denial),
}

impl From<Errno> for SocketError {
    fn from(error: Errno) -> SocketError {
        SocketError::Ordinary(error)
    }
}

impl Sockets {
    pub fn new(
        route: Route,
        own: OwnFolders,
        has_own_network: bool,
        landlock: Option<Arc<OwnedFd>>,
    ) -> Sockets {
        Sockets {
            route,
            own,
            has_own_network,
            landlock,
            made: HashSet::new(),
            waiting: Arc::default(),
        }
    }

    /// `None` if another thread will answer.
    pub fn answer(&mut self, call: &Call, denials: &mut Vec<Denial>) -> Option<CallAnswer> {
        let done = |()| Some(CallAnswer::Return(0));
        let outcome = match call.number {
            libc::SYS_bind => self.bind(call).map(done),
            libc::SYS_listen => self.listen(call).map(done),
            libc::SYS_connect => self.connect(call),
            // The filter has let through the kinds of socket that may be made.
            _ => Err(match (call.int(0), call.int(1) & 0xf) {
                (libc::AF_UNIX, _) => SocketError::Denied(Denial::DatagramSocket),
                // Libraries try these two to learn what the machine has, and do without.
                (libc::AF_NETLINK, _) | (libc::AF_INET6, libc::SOCK_STREAM) => Errno::ACCESS.into(),
                _ => SocketError::Denied(Denial::Network),
            }),
        };
        outcome.unwrap_or_else(|failure| match failure {
            SocketError::Ordinary(error) => Some(CallAnswer::Fail(error)),
            SocketError::Denied(what) => {
                denial::note(denials, what);
                Some(CallAnswer::Fail(Errno::ACCESS))
            }
        })
    }

    fn bind(&mut self, call: &Call) -> Result<(), SocketError> {
        let path = match address(call)? {
            SocketTarget::File(path) => path,
            SocketTarget::Abstract(name) => {
                return Ok(bind(socket(call)?, &self.abstract_name(&name)?)?);
            }
            SocketTarget::Internet(_) | SocketTarget::Other => {
                return Err(SocketError::Denied(Denial::Network));
            }
        };
        let real = self.own.redirect(&path, true).unwrap_or(path.clone());
        let entry = self.own.entry(&real).map_err(|error| match error {
            Errno::ACCESS => foreign(&path),
            error => error.into(),
        })?;
        // Programs pass on what `getsockname` says, so the socket has its full path if that fits.
        let address = SocketAddrUnix::new(&real)
            .or_else(|_| SocketAddrUnix::new(path_of(&entry.folder).join(&entry.name)))?;
        let socket = socket(call)?;
        // The program can change where that path leads, so a thread with only its rights binds it.
        let bind_confined = || {
            let is_confined = self.landlock.as_deref().is_none_or(landlock::restrict_self);
            if is_confined { bind(&socket, &address) } else { Err(Errno::ACCESS) }
        };
        let bound = thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, bind_confined).ok()?.join().ok()
        });
        bound.unwrap_or(Err(Errno::NOMEM))?;
        let file = statat(entry.folder, entry.name, AtFlags::SYMLINK_NOFOLLOW)?;
        self.made.insert((file.st_dev, file.st_ino));
        Ok(())
    }

    fn listen(&self, call: &Call) -> Result<(), SocketError> {
        let socket = socket(call)?;
        let address = SocketAddrUnix::try_from(getsockname(&socket)?)
            .map_err(|_| SocketError::Denied(Denial::Network))?;
        // The kernel can give a socket such a name without a call to `bind`.
        if let Some(name) = address.abstract_name() {
            self.abstract_name(name)?;
        }
        Ok(listen(socket, call.int(1))?)
    }

    fn connect(&mut self, call: &Call) -> Result<Option<CallAnswer>, SocketError> {
        let unreadable = |failure| self.route.referee().map(SocketTarget::Internet).ok_or(failure);
        let (address, file) = match address(call).or_else(unreadable)? {
            SocketTarget::Internet(address) if self.route.leads_to(address) => {
                let connected = self.route.connect(call, address);
                connected
                    .map_err(|cause| Errno::from_io_error(&cause).unwrap_or(Errno::TIMEDOUT))?;
                return Ok(Some(CallAnswer::Return(0)));
            }
            SocketTarget::Internet(_) | SocketTarget::Other => {
                return Err(SocketError::Denied(Denial::Network));
            }
            SocketTarget::Abstract(name) => (self.abstract_name(&name)?, None),
            SocketTarget::File(path) => {
                let file = self.own_socket_file(&path)?;
                (SocketAddrUnix::new(path_of(&file))?, Some(file))
            }
        };
        if Arc::strong_count(&self.waiting) > MAX_WAITING {
            return Err(Errno::AGAIN.into());
        }
        let (socket, call, held) = (socket(call)?, call.clone(), (file, self.waiting.clone()));
        // `connect` blocks while the listener's queue is full, so it gets a thread of its own.
        let connect_and_answer = move || {
            // A freeze can make the caller repeat a `connect` that has already succeeded.
            let forgive = |error| if error == Errno::ISCONN { Ok(()) } else { Err(error) };
            let connected = connect(&socket, &address).or_else(forgive);
            drop((socket, held));
            call.answer(&connected.into());
        };
        thread::Builder::new().spawn(connect_and_answer).map_err(|_| Errno::AGAIN)?;
        Ok(None)
    }

    fn own_socket_file(&self, path: &Path) -> Result<OwnedFd, SocketError> {
        let file = refer_to(self.own.redirect(path, false).as_deref().unwrap_or(path))?;
        if self.own.contains(&file) {
            let found = fstat(&file)?;
            let is_own = self.made.contains(&(found.st_dev, found.st_ino));
            return is_own.then_some(file).ok_or(Errno::CONNREFUSED.into());
        }
        let is_routine = NAME_SERVICES.iter().any(|folder| path.starts_with(folder));
        Err(if is_routine { Errno::ACCESS.into() } else { foreign(path) })
    }

    fn abstract_name(&self, name: &[u8]) -> Result<SocketAddrUnix, SocketError> {
        if !self.has_own_network {
            let shown = format!("@{}", String::from_utf8_lossy(name));
            return Err(SocketError::Denied(Denial::ForeignSocket(shown)));
        }
        Ok(SocketAddrUnix::new_abstract_name(name)?)
    }
}

fn foreign(path: &Path) -> SocketError {
    SocketError::Denied(Denial::ForeignSocket(path.to_string_lossy().into()))
}

/// Reports a denial if the keeper may not inspect the caller, as in most containers.
fn denial_if_forbidden(error: Errno) -> SocketError {
    match error {
        Errno::PERM | Errno::ACCESS | Errno::NOSYS => SocketError::Denied(Denial::NamedSocket),
        error => error.into(),
    }
}

fn socket(call: &Call) -> Result<OwnedFd, SocketError> {
    call.descriptor().map_err(denial_if_forbidden)
}

/// The address that a `bind` or a `connect` names.
fn address(call: &Call) -> Result<SocketTarget, SocketError> {
    let mut buffer = [0; size_of::<libc::sockaddr_storage>()];
    let buffer = buffer.get_mut(..call.int(2) as usize).ok_or(Errno::INVAL)?;
    let bytes = call.read(call.arguments[1], buffer).map_err(denial_if_forbidden)?;
    let (family, rest) = bytes.split_first_chunk().ok_or(Errno::INVAL)?;
    Ok(match (i32::from(u16::from_ne_bytes(*family)), rest) {
        (libc::AF_INET, &[high, low, a, b, c, d, ..]) => {
            let port = u16::from_be_bytes([high, low]);
            SocketTarget::Internet(SocketAddrV4::new(Ipv4Addr::new(a, b, c, d), port))
        }
        (libc::AF_UNIX, [0, name @ ..] | name @ []) => SocketTarget::Abstract(name.into()),
        (libc::AF_UNIX, path) => {
            let path = OsStr::from_bytes(path.split(|&byte| byte == 0).next().unwrap_or(path));
            SocketTarget::File(call.absolute(libc::AT_FDCWD, Path::new(path)).ok_or(Errno::NOENT)?)
        }
        _ => SocketTarget::Other,
    })
}
