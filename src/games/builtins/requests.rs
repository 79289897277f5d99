//! The loop in which a built-in reads the referee's lines and answers them, in any protocol.

use std::io::{self, BufRead, Read, Write};

use anyhow::Result;

use crate::support::{quote, refusal, refuse};

/// The longest real request, an Othello opening of a whole game, takes about 400 bytes.
const MOST_LINE_BYTES: usize = 4096;

/// Gives `respond` the words of each line until stdin closes, and prints any reply. `usage` says
/// what the protocol's requests are, for the refusal of a line that is too long.
pub fn answer_each(
    usage: &str,
    mut respond: impl FnMut(&[&str]) -> Result<Option<String>>,
) -> Result<()> {
    let (mut stdin, mut stdout) = (io::stdin().lock(), io::stdout().lock());
    while let Some(line) = stdin.by_ref().take(MOST_LINE_BYTES as u64 + 1).split(b'\n').next() {
        let line = line?;
        if line.len() > MOST_LINE_BYTES {
            refuse!("a line is over the limit of {MOST_LINE_BYTES} bytes; {usage}");
        }
        let text = String::from_utf8_lossy(&line);
        let reply = respond(&text.split_whitespace().collect::<Vec<_>>())
            .map_err(|cause| refusal!("cannot follow {}: {cause}", quote(&line)))?;
        if let Some(reply) = reply {
            writeln!(stdout, "{reply}")?;
        }
    }
    Ok(())
}
