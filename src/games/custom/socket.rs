//! One bot's TCP connection. Its lines are cut by the same code as those from a pipe.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::Context;

use crate::process::Port;
use crate::referee::fault::Fault;
use crate::referee::line_buffer::{LineBuffer, skip_blank_lines};
use crate::referee::player::{Stop, Wire, disconnection_fault};
use crate::support::quote;

const RETRY_INTERVAL: Duration = Duration::from_millis(2);

pub struct Socket {
    stream: TcpStream,
    output: LineBuffer,
}

impl Socket {
    /// Waits for the bot to connect.
    pub fn accept(port: &Port, wire: &mut dyn Wire) -> Result<Socket, Stop> {
        loop {
            if let Some(stream) = port.accept()? {
                stream.set_nonblocking(true).context("cannot set up a connection")?;
                // This fails on some systems if the bot has hung up, which the next read detects.
                _ = stream.set_nodelay(true);
                return Ok(Socket { stream, output: LineBuffer::default() });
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
        let line = skip_blank_lines(|| self.read_line(wire))?;
        tracing::trace!("got {}", quote(&line));
        Ok(line)
    }

    fn read_line(&mut self, wire: &mut dyn Wire) -> Result<Vec<u8>, Stop> {
        let mut buffer = [0; 4096];
        loop {
            if let Some(line) = self.output.take_line(false)? {
                return Ok(line);
            }
            // Waiting comes first, so that the clock runs even for a bot that floods.
            let crash = match wire.wait_for(Some(self.stream.as_fd()), Duration::MAX) {
                Ok(()) => None,
                // The bot may have replied before it ended.
                Err(crash @ Stop::Fault(Fault::Crash { .. })) => Some(crash),
                Err(stop) => return Err(stop),
            };
            match self.stream.read(&mut buffer) {
                Ok(length @ 1..) => self.output.push(&buffer[..length]),
                Err(cause) if cause.kind() == ErrorKind::WouldBlock && crash.is_none() => {}
                _ => {
                    let last_line = self.output.take_line(true)?;
                    return last_line
                        .ok_or_else(|| crash.unwrap_or_else(|| disconnection_fault(wire)));
                }
            }
        }
    }
}
