//! A program's output in bounded memory: its start and its end.

use std::collections::VecDeque;

/// How many bytes are kept of the start, and how many of the end.
const KEPT: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Log {
    start: Vec<u8>,
    end: VecDeque<u8>,
    cut: u64,
}

impl Log {
    pub fn push(&mut self, text: &[u8]) {
        let (for_start, for_end) = text.split_at(text.len().min(KEPT - self.start.len()));
        self.start.extend(for_start);
        self.end.extend(for_end);
        let surplus = self.end.len().saturating_sub(KEPT);
        self.end.drain(..surplus);
        self.cut += surplus as u64;
    }

    pub fn text(&self) -> String {
        let mut bytes = self.start.clone();
        if self.cut > 0 {
            bytes.extend(format!("\n[... {} bytes cut here ...]\n", self.cut).bytes());
        }
        bytes.extend(&self.end);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
