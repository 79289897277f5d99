//! A bot's process during a game: its output, its use of resources, and its end.

use std::time::Duration;

use anyhow::Result;

use super::fault::Fault;
use super::verdict;
use crate::model::settings::Limits;
use crate::process::{Member, Running};
use crate::support::text::quote;

const MAX_LINE: usize = 64 << 10;

pub struct Bot {
    pub running: Running,
    pub dismissed: bool,
    pub ran_since_inspection: bool,
    /// A second byte that ends a line, besides LF.
    pub other_line_end: u8,
    /// Its output. The bytes before `taken` have been returned as lines.
    inbox: Vec<u8>,
    taken: usize,
}

impl Bot {
    pub fn new(running: Running) -> Bot {
        Bot {
            running,
            dismissed: false,
            ran_since_inspection: true,
            other_line_end: b'\n',
            inbox: Vec::new(),
            taken: 0,
        }
    }

    /// Reads what is waiting on stdout, and says whether there was any.
    pub fn collect_output(&mut self, buffer: &mut [u8]) -> Result<bool> {
        self.inbox.drain(..std::mem::take(&mut self.taken));
        if self.inbox.len() > MAX_LINE {
            return Ok(false);
        }
        let output = self.running.read_stdout(buffer)?;
        self.inbox.extend(output);
        Ok(!output.is_empty())
    }

    /// Whether the bot has printed more than white space that has not been read as a line yet.
    pub fn has_spoken(&self) -> bool {
        !self.inbox[self.taken..].trim_ascii_start().is_empty()
    }

    /// The next whole line. Once the bot is `finished`, the last one needs no line end.
    pub fn take_line(&mut self, finished: bool) -> Result<Option<Vec<u8>>, Fault> {
        let waiting = &self.inbox[self.taken..];
        let end = waiting.iter().position(|&byte| byte == b'\n' || byte == self.other_line_end);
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

    /// Measures the bot, and gives its fault if it has passed a limit.
    pub fn inspect(&mut self, members: &[Member], limits: &Limits) -> Result<Option<Fault>> {
        self.ran_since_inspection = false;
        Ok(verdict::excess(self.running.measure(members)?, limits))
    }

    pub fn dismiss(&mut self, grace: Duration) -> Result<()> {
        self.dismissed = true;
        self.running.dismiss(grace)
    }

    /// The fault of a bot that has ended or closed its output.
    pub fn crash(&self) -> Fault {
        let how =
            self.running.exit.map_or("closed its standard output".into(), |exit| exit.to_string());
        Fault::Crash { how, is_quoted: false }
    }
}
