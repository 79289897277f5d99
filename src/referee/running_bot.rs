//! A bot's process during a game: its output, its use of resources, and its end.

use std::time::Duration;

use anyhow::Result;

use super::fault::Fault;
use super::line_buffer::LineBuffer;
use super::verdict;
use crate::model::Limits;
use crate::process::{Member, Running};

pub struct RunningBot {
    pub running: Running,
    pub output: LineBuffer,
    pub dismissed: bool,
    pub ran_since_inspection: bool,
}

impl RunningBot {
    pub fn new(running: Running) -> Self {
        Self {
            running,
            output: LineBuffer::default(),
            dismissed: false,
            ran_since_inspection: true,
        }
    }

    /// Reads what is waiting on stdout, and says whether there was any.
    pub fn collect_output(&mut self, buffer: &mut [u8]) -> Result<bool> {
        if self.output.is_full() {
            return Ok(false);
        }
        let bytes = self.running.read_stdout(buffer)?;
        self.output.push(bytes);
        Ok(!bytes.is_empty())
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
