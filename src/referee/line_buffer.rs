//! Cuts a bot's output into lines. Pipes and sockets both use this, so that a reply means the same
//! whichever of them carries it.

use super::fault::Fault;
use crate::support::quote;

const MAX_LINE: usize = 64 << 10;

#[derive(Default)]
pub struct LineBuffer {
    /// Whether CR alone ends a line. LF always does.
    pub ends_at_carriage_return: bool,
    bytes: Vec<u8>,
    /// How many of the bytes have been returned as lines.
    taken: usize,
}

impl LineBuffer {
    pub fn push(&mut self, output: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.taken));
        self.bytes.extend(output);
    }

    /// Whether reading should wait until lines are taken, so that a flood cannot fill our memory.
    pub fn is_full(&self) -> bool {
        self.waiting().len() > MAX_LINE
    }

    /// Whether anything but white space is waiting to be taken.
    pub fn has_text(&self) -> bool {
        !self.waiting().trim_ascii_start().is_empty()
    }

    /// The next whole line, without white space at its end. Once the output is `finished`, its last
    /// line needs no line end.
    pub fn take_line(&mut self, finished: bool) -> Result<Option<Vec<u8>>, Fault> {
        let waiting = &self.bytes[self.taken..];
        let is_end = |&byte: &u8| byte == b'\n' || byte == b'\r' && self.ends_at_carriage_return;
        let end = waiting.iter().position(is_end);
        if end.unwrap_or(waiting.len()) > MAX_LINE {
            let expected = format!("a line of at most {} KiB", MAX_LINE >> 10);
            return Err(Fault::BadReply { sent: quote(waiting), expected });
        }
        let line = match end {
            Some(end) => &waiting[..=end],
            None if finished && !waiting.is_empty() => waiting,
            None => return Ok(None),
        };
        self.taken += line.len();
        Ok(Some(line.trim_ascii_end().to_vec()))
    }

    fn waiting(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }
}

/// Calls `read_line` until it gives a line that is not blank.
pub fn skip_blank_lines<E>(
    mut read_line: impl FnMut() -> Result<Vec<u8>, E>,
) -> Result<Vec<u8>, E> {
    loop {
        let line = read_line()?;
        if !line.is_empty() {
            return Ok(line);
        }
    }
}
