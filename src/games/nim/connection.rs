//! One client's socket. A client crashes if one read gives it two messages, so each message is held
//! back until the one before has been read.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::messages::{LONGEST_MESSAGE, take_message};
use crate::process::SocketTable;
use crate::referee::fault::Fault;
use crate::referee::player::{Stop, Wire, disconnection_fault};

/// The gap between messages when we cannot tell whether one was read, as for a remote client.
const PAUSE: Duration = Duration::from_millis(50);
const FLUSH_ATTEMPTS: u32 = 100;
const FLUSH_INTERVAL: Duration = Duration::from_millis(5);

pub struct Connection {
    stream: TcpStream,
    /// The kernel's socket table, which shows unread bytes. `None` if it does not list the client.
    sockets: Option<SocketTable>,
    inbox: Vec<u8>,
    outbox: VecDeque<String>,
    last_sent: Sent,
    pub is_closed: bool,
}

/// How far the last message has got.
#[derive(Clone, Copy)]
enum Sent {
    UnderWay { since: Instant },
    Arrived,
    Read,
}

impl Connection {
    pub fn new(stream: TcpStream, sockets: &SocketTable) -> io::Result<Connection> {
        stream.set_nonblocking(true)?;
        // This fails on some systems if the client has disconnected, which the next read detects.
        let _ = stream.set_nodelay(true);
        // The listing can skip a row while other programs' connections come and go.
        let is_listed = (0..3).any(|_| sockets.unread_by_peer(&stream).is_some());
        Ok(Connection {
            stream,
            sockets: is_listed.then(|| sockets.clone()),
            inbox: Vec::new(),
            outbox: VecDeque::new(),
            last_sent: Sent::Read,
            is_closed: false,
        })
    }

    /// The next message if it has arrived. Does not block.
    pub fn poll(&mut self) -> Result<Option<Value>, Fault> {
        if self.inbox.len() < LONGEST_MESSAGE {
            let mut buffer = [0; LONGEST_MESSAGE];
            match self.stream.read(&mut buffer) {
                Ok(length @ 1..) => self.inbox.extend(&buffer[..length]),
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                Ok(0) | Err(_) => self.is_closed = true,
            }
        }
        take_message(&mut self.inbox)
    }

    /// Waits for a message, and meanwhile sends what was held back.
    pub fn receive(&mut self, wire: &mut dyn Wire) -> Result<Value, Stop> {
        let began = Instant::now();
        loop {
            self.deliver(wire)?;
            if let Some(message) = self.poll()? {
                return Ok(message);
            } else if self.is_closed {
                return Err(disconnection_fault(wire));
            }
            // Reading the socket table is slow, so it is polled less often the longer the wait.
            let next_look = (began.elapsed() / 4).clamp(Duration::from_millis(1), PAUSE);
            let wait = if self.outbox.is_empty() { Duration::MAX } else { next_look };
            wire.wait_for(Some(self.stream.as_fd()), wait)?;
        }
    }

    pub fn send(&mut self, wire: &mut dyn Wire, message: String) -> Result<(), Stop> {
        self.outbox.push_back(message);
        self.deliver(wire)
    }

    /// Gives the client a little time to read all that it has been sent.
    pub fn flush(&mut self, wire: &mut dyn Wire) -> Result<(), Stop> {
        for _ in 0..FLUSH_ATTEMPTS {
            self.deliver(wire)?;
            self.inbox.clear();
            let _ = self.poll();
            if self.is_closed || self.outbox.is_empty() && self.has_read(wire)? {
                break;
            }
            wire.rest(FLUSH_INTERVAL)?;
        }
        Ok(())
    }

    fn deliver(&mut self, wire: &mut dyn Wire) -> Result<(), Stop> {
        while !self.outbox.is_empty() && self.has_read(wire)? {
            let message = self.outbox.pop_front().unwrap_or_default();
            tracing::trace!("sent {message}");
            // A client that does not read is not at fault, as long as it sends its moves.
            let _ = self.stream.write(message.as_bytes());
            self.last_sent = match self.unread() {
                Some(1..) => Sent::Arrived,
                _ => Sent::UnderWay { since: Instant::now() },
            };
        }
        Ok(())
    }

    fn unread(&self) -> Option<u64> {
        self.sockets.as_ref()?.unread_by_peer(&self.stream)
    }

    fn has_read(&mut self, wire: &mut dyn Wire) -> Result<bool, Stop> {
        if let Sent::UnderWay { since } = self.last_sent {
            // Without the socket table, wait the whole pause: the bot may have been frozen.
            let passed = self.sockets.as_ref().map_or(Duration::ZERO, |_| since.elapsed());
            wire.rest(PAUSE.saturating_sub(passed))?;
            self.last_sent = if self.sockets.is_some() { Sent::Arrived } else { Sent::Read };
        }
        if matches!(self.last_sent, Sent::Arrived) && self.unread() == Some(0) {
            self.last_sent = Sent::Read;
        }
        Ok(matches!(self.last_sent, Sent::Read))
    }
}
