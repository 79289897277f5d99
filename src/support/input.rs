//! The one reader of text files that people type, however their editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::support::error::{bad_input, refuse};

const MAX_BYTES: u64 = 16 << 20;

/// The text of a file (`-` is standard input) as UTF-8 with `\n` line ends and plain spaces.
pub fn read_text(path: &Path) -> Result<String> {
    let shown = path.display();
    let bytes = read_bounded(path)
        .map_err(|cause| bad_input!("cannot read {shown}: {cause}; check the path"))?;
    if bytes.len() as u64 > MAX_BYTES {
        refuse!("{shown} is over the limit of {} MiB for a text file; split it", MAX_BYTES >> 20);
    }
    decode(&bytes).ok_or_else(|| bad_input!("{shown} is not text; save it as plain text or CSV"))
}

/// The lines that say something, trimmed and numbered from 1. `#` starts a comment line.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = (1..).zip(text.lines().map(str::trim));
    numbered.filter(|(_, line)| {
        // Spreadsheets save an empty row as its separators.
        let empty = line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
        !empty && !line.starts_with('#')
    })
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Option<String> {
    // A byte-order mark overrides the guess.
    let (text, ..) = guess_encoding(bytes).decode(bytes);
    if text.contains('\0') {
        return None;
    }
    let text = text.trim_end_matches('\u{1a}').replace("\r\r\n", "\n").replace("\r\n", "\n");
    let plain = text.chars().filter_map(|c| match c {
        '\r' => Some('\n'),
        '\u{a0}' | '\u{202f}' => Some(' '),
        '\u{feff}' | '\u{200b}' => None,
        c => Some(c),
    });
    let plain: String = plain.collect();
    // Text that was pasted from a chat or a page of Markdown. The lines keep their numbers.
    let unfenced = plain.split('\n').map(|line| if line.starts_with("```") { "" } else { line });
    Some(unfenced.collect::<Vec<_>>().join("\n"))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mostly_zero = |offset| {
        let zeros = bytes.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
        zeros * 4 > bytes.len()
    };
    if mostly_zero(1) {
        UTF_16LE
    } else if mostly_zero(0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for saved in [
            "Zoë 1\nb\n".into(),
            "\u{feff}Zoë\u{a0}1\r\nb\r\n".into(),
            b"Zo\xeb 1\rb\r".to_vec(),
            utf16("\u{feff}Zoë 1\r\nb\r\n", u16::to_le_bytes),
            utf16("Zoë 1\nb\n", u16::to_le_bytes),
            utf16("Zoë 1\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&saved).as_deref(), Some("Zoë 1\nb\n"), "{saved:?}");
        }
    }

    #[test]
    fn a_binary_file_is_not_text() {
        assert_eq!(decode(b"PK\x03\x04\0\0 a spreadsheet"), None);
    }
}
