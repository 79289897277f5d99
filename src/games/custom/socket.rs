//! One bot's TCP connection. Its lines are cut by the same code as those from a pipe.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::Context;

use crate::process::Port;
use crate::referee::fault::Fault;
use crate::referee::player::{Stop, Wire, disconnection_fault};
use crate::support::text::quote;

const MAX_LINE: usize = 64 << 10;
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

pub struct Socket {
    stream: TcpStream,
    inbox: Vec<u8>,
}

impl Socket {
    /// Waits for the bot to connect.
    pub fn accept(port: &Port, wire: &mut dyn Wire) -> Result<Socket, Stop> {
        loop {
            if let Some(stream) = port.accept()? {
                stream.set_nonblocking(true).context("cannot set up a connection")?;
                // This fails on some systems if the bot has hung up, which the next read detects.
                _ = stream.set_nodelay(true);
                return Ok(Socket { stream, inbox: Vec::new() });
            }
            wire.wait_for(Some(port.listener.as_fd()), Duration::MAX)?;
        }
    }

    /// Writes one or more lines, and adds the last line end.
    pub fn send(&mut self, wire: &mut dyn Wire, lines: &str) -> Result<(), Stop> {
        tracing::trace!("sent {lines:?}");
        let text = [lines.as_bytes(), b"\n"].concat();
        let mut unsent = &text[..];
        while !unsent.is_empty() {
            match self.stream.write(unsent) {
                Ok(sent) => unsent = &unsent[sent..],
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
                    wire.wait_for(None, RETRY_INTERVAL)?
                }
                // The bot has closed its end. That is no fault unless a reply goes missing.
                Err(_) => break,
            }
        }
        Ok(())
    }

    /// The next line that is not blank.
    pub fn read_reply(&mut self, wire: &mut dyn Wire) -> Result<Vec<u8>, Stop> {
        let mut buffer = [0; 4096];
        loop {
            self.inbox.drain(
                ..self.inbox.iter().take_while(|&&byte| byte == b'\n' || byte == b'\r').count(),
            );
            if let Some(end) = self.inbox.iter().position(|&byte| byte == b'\n') {
                let line = self.inbox.drain(..=end).as_slice().trim_ascii_end().to_vec();
                tracing::trace!("got {}", quote(&line));
                return Ok(line);
            } else if self.inbox.len() > MAX_LINE {
                let expected = format!("a line of at most {} KiB", MAX_LINE >> 10);
                return Err(Fault::BadReply { sent: quote(&self.inbox), expected }.into());
            }
            // Waiting comes first, so that the clock runs even for a bot that floods.
            let waited = wire.wait_for(Some(self.stream.as_fd()), Duration::MAX);
            match (self.stream.read(&mut buffer), waited) {
                (Ok(length @ 1..), Ok(()) | Err(Stop::Fault(Fault::Crash { .. }))) => {
                    self.inbox.extend(&buffer[..length])
                }
                (_, Err(stop)) => return Err(stop),
                (Err(cause), _) if cause.kind() == ErrorKind::WouldBlock => {}
                _ if self.inbox.is_empty() => return Err(disconnection_fault(wire)),
                _ => self.inbox.push(b'\n'),
            }
        }
    }
}
