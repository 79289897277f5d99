//! Reads a person's moves from stdin, without making the referee wait.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread;

use anyhow::{Context, Result};

use crate::referee::PersonAnswer;

const LONGEST_LINE: u64 = 4096;

pub struct Keyboard {
    wanted: SyncSender<()>,
    typed: Receiver<String>,
}

impl Keyboard {
    /// Leaves stdin alone until the first answer is wanted, since the person may play in a browser.
    pub fn new() -> Result<Keyboard> {
        let ((wanted, is_wanted), (lines, typed)) = (sync_channel(1), sync_channel(1));
        let read = move || is_wanted.recv().map(|()| read_lines(&lines));
        thread::Builder::new().spawn(read).context("cannot start a thread")?;
        Ok(Keyboard { wanted, typed })
    }

    pub fn answer(&self) -> PersonAnswer {
        let _ = self.wanted.try_send(());
        match self.typed.try_recv() {
            Ok(line) => PersonAnswer::Given(line),
            Err(TryRecvError::Empty) => PersonAnswer::NotYet,
            Err(TryRecvError::Disconnected) => PersonAnswer::Left,
        }
    }
}

fn read_lines(lines: &SyncSender<String>) {
    let mut line = Vec::new();
    while let Ok(1..) = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        if lines.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
            return;
        }
        line.clear();
    }
}
