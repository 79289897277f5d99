//! The referee's end of a channel other than pipes: a program's working folder, or a TCP port.

use std::fs;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::support::interrupt;

pub enum Endpoint {
    Folder(OwnedFd),
    Port(Port),
}

pub struct Port {
    /// The listener does not block.
    pub listener: TcpListener,
    pub sockets: SocketTable,
}

impl Port {
    /// Listens on the host's own network. Another run may be using the port to connect a bot, so
    /// this waits up to `patience` for the port to be free.
    pub fn open(address: SocketAddr, patience: Duration) -> Result<Port> {
        let began = Instant::now();
        let listener = loop {
            match TcpListener::bind(address) {
                Err(cause)
                    if cause.kind() == ErrorKind::AddrInUse && began.elapsed() < patience =>
                {
                    interrupt::check()?;
                    std::thread::sleep(Duration::from_millis(20));
                }
                bound => break bound,
            }
        };
        let advice = || format!("cannot listen on {address}; free that port, or choose another");
        Ok(Port::new(listener.with_context(advice)?, Path::new("/proc/self"))?)
    }

    /// Accepts a waiting connection, if there is one.
    pub fn accept(&self) -> Result<Option<TcpStream>> {
        match self.listener.accept() {
            Ok((stream, _)) => Ok(Some(stream)),
            Err(cause)
                if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::ConnectionAborted) =>
            {
                Ok(None)
            }
            Err(cause) => Err(cause).context("cannot accept a connection"),
        }
    }

    /// `neighbour` is the `/proc` folder of a process in the listener's network.
    pub(super) fn new(listener: TcpListener, neighbour: &Path) -> io::Result<Port> {
        listener.set_nonblocking(true)?;
        Ok(Port { listener, sockets: SocketTable(neighbour.join("net")) })
    }
}

/// The kernel's list of one network's connections.
#[derive(Clone)]
pub struct SocketTable(PathBuf);

impl SocketTable {
    /// How many bytes wait unread at the far end. `None` if the table lacks the connection.
    pub fn unread_by_peer(&self, stream: &TcpStream) -> Option<u64> {
        let (own, peer) = (stream.local_addr().ok()?, stream.peer_addr().ok()?);
        let listed = |file| unread(&fs::read_to_string(self.0.join(file)).ok()?, peer, own);
        // A JVM's sockets are IPv6 even when their addresses are not.
        ["tcp", "tcp6"].into_iter().find_map(listed)
    }
}

/// A row is `NUMBER: FROM:PORT TO:PORT STATE UNSENT:UNREAD ...`, in hexadecimal.
fn unread(table: &str, from: SocketAddr, to: SocketAddr) -> Option<u64> {
    const ESTABLISHED: &str = "01";
    let after_colon = |field: &str| u64::from_str_radix(field.split_once(':')?.1, 16).ok();
    table.lines().find_map(|row| {
        let [_, local, remote, ESTABLISHED, queues, ..] =
            row.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let ports = [after_colon(local)?, after_colon(remote)?];
        after_colon(queues).filter(|_| ports == [from.port(), to.port()].map(u64::from))
    })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::{Read, Write};

    use super::*;

    #[test]
    fn the_table_tells_whether_a_client_has_read() {
        let port = Port::open(([127, 0, 0, 1], 0).into(), Duration::ZERO).unwrap();
        port.listener.set_nonblocking(false).unwrap();
        let mut client = TcpStream::connect(port.listener.local_addr().unwrap()).unwrap();
        let (mut server, _) = port.listener.accept().unwrap();
        // The listing can skip a row while other programs' connections come and go.
        let unread = |server: &_| (0..100).find_map(|_| port.sockets.unread_by_peer(server));
        server.write_all(b"abc").unwrap();
        client.peek(&mut [0]).unwrap();
        assert_eq!(unread(&server), Some(3));
        client.read_exact(&mut [0; 3]).unwrap();
        assert_eq!(unread(&server), Some(0));
    }
}
