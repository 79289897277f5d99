//! Reads the text files that people write, in whatever encoding their editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::errors::Refusal;

const MAX_BYTES: u64 = 16 << 20;

pub enum TextError {
    Unreadable(io::Error),
    /// The file is larger than this many bytes.
    TooLarge(u64),
    NotText,
}

impl TextError {
    /// The refusal of the file that the user knows by this name.
    pub fn about(&self, file: &Path) -> Refusal {
        let file = file.display();
        Refusal(match self {
            TextError::Unreadable(cause) => format!("cannot read {file}: {cause}; check the path"),
            TextError::TooLarge(limit) => {
                format!("{file} is over the limit of {} MiB for a text file; split it", limit >> 20)
            }
            TextError::NotText => format!(
                "{file} is not text, or is UTF-16 with no byte-order mark; save it as plain text or CSV, in UTF-8"
            ),
        })
    }
}

/// The text of a file (`-` is standard input) as UTF-8 with `\n` line ends and plain spaces.
pub fn load_text(path: &Path) -> Result<String, TextError> {
    decode(&read_up_to(path, MAX_BYTES)?).ok_or(TextError::NotText)
}

/// [`load_text`] for a file that the user named, so that any failure is bad input.
pub fn read_text(path: &Path) -> Result<String, Refusal> {
    load_text(path).map_err(|cause| cause.about(path))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8,
    MarkedUtf8,
    MarkedUtf16,
    /// Any other encoding. It may have been guessed, so text is never written back in it.
    Other,
}

impl Encoding {
    /// [`Encoding::Other`] gives UTF-8.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self {
            Encoding::Utf8 | Encoding::Other => text.into(),
            Encoding::MarkedUtf8 => marked.into(),
            Encoding::MarkedUtf16 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}

/// Reads a file's text with its line ends and spaces as they were saved, for writing it out again.
/// The text has no byte-order mark.
pub fn read_verbatim(path: &Path) -> Result<(String, Encoding), Refusal> {
    let bytes = read_up_to(path, MAX_BYTES).map_err(|cause| cause.about(path))?;
    let text = to_utf8(&bytes).ok_or_else(|| TextError::NotText.about(path))?;
    let mut known = [Encoding::Utf8, Encoding::MarkedUtf8, Encoding::MarkedUtf16].into_iter();
    let encoding = known.find(|known| known.encode(&text) == bytes).unwrap_or(Encoding::Other);
    Ok((text, encoding))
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

pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, TextError> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(TextError::Unreadable)?)
    };
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(TextError::Unreadable)?;
    if bytes.len() as u64 > limit { Err(TextError::TooLarge(limit)) } else { Ok(bytes) }
}

/// Decodes text, or returns `None` for a binary file. A byte-order mark overrides the detector's
/// guess, and is removed.
fn to_utf8(bytes: &[u8]) -> Option<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (!text.contains('\0')).then(|| text.into_owned())
}

fn decode(bytes: &[u8]) -> Option<String> {
    let text = to_utf8(bytes)?;
    let text = text.trim_end_matches('\u{1a}').replace("\r\r\n", "\n").replace("\r\n", "\n");
    let plain = text.chars().filter_map(|c| match c {
        '\r' => Some('\n'),
        '\u{a0}' | '\u{202f}' => Some(' '),
        '\u{feff}' | '\u{200b}' => None,
        c => Some(c),
    });
    Some(plain.collect())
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
            utf16("\u{feff}Zoë 1\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&saved).as_deref(), Some("Zoë 1\nb\n"), "{saved:?}");
        }
    }

    #[test]
    fn a_binary_file_is_not_text() {
        assert_eq!(decode(b"PK\x03\x04\0\0 a spreadsheet"), None);
        assert_eq!(decode(b"n\0o\0 \0m\0a\0r\0k\0"), None);
    }
}
