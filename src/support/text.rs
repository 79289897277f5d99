//! Escapes names and bots' output, and builds the small parts of messages.

use std::fmt::{Display, Write};

/// How much of a name or a bot's line a message quotes.
const QUOTED_CHARS: usize = 80;

/// One line in which control codes are spelt out, so that a terminal shows them and obeys none.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Like [`printable`], but keeps the line breaks.
pub fn printable_lines(text: &str) -> String {
    let lines = text.lines().map(|line| printable(&line.replace('\t', "    ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// The start of some text in quotation marks, with bytes that are not UTF-8 spelt out.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    let mut decoded = String::new();
    for chunk in text.as_ref().utf8_chunks() {
        decoded.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(decoded, "\\x{byte:02x}");
        }
    }
    match decoded.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => format!("\"{}...\"", printable(&decoded[..cut])),
        None => format!("\"{}\"", printable(&decoded)),
    }
}

/// A whole path in quotation marks, so that it can be typed again.
pub fn quote_path(path: impl AsRef<std::path::Path>) -> String {
    format!("\"{}\"", printable(&path.as_ref().to_string_lossy()))
}

/// One word of a command that the reader is told to type. A shell takes it as text, so pasting the
/// command runs nothing that a team put in its name.
pub fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = printable(&word.as_ref().to_string_lossy());
    shlex::try_quote(&word).expect("printable text has no NUL").into_owned()
}

/// The text with the user and the password taken out of each web address in it. Either can be a token.
pub fn without_credentials(text: &str) -> String {
    let mut parts = text.split("://");
    let mut clean = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let is_web = ["http", "https"].iter().any(|scheme| clean.ends_with(scheme));
        let server = part.split(|c: char| c == '/' || c.is_whitespace()).next().unwrap_or_default();
        let start = server.rfind('@').filter(|_| is_web).map_or(0, |at| at + 1);
        clean += &format!("://{}", &part[start..]);
    }
    clean
}

/// A short form of a name that is safe in a file name and a URL. Different names may share one.
pub fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    slug.truncate(24);
    if slug.is_empty() { "team".into() } else { slug.to_ascii_lowercase() }
}

/// The known word that `typed` is most likely a typo of.
pub fn closest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let typed: String = typed.to_lowercase().chars().take(QUOTED_CHARS).collect();
    let slips_allowed = typed.chars().count().div_ceil(3);
    known
        .into_iter()
        .map(|word| (strsim::osa_distance(&typed, &word.as_ref().to_lowercase()), word))
        .filter(|(slips, _)| *slips <= slips_allowed)
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, word)| word)
}

/// Advice on an unknown word: `did you mean ...?`, or else the list of choices.
pub fn suggest<S: AsRef<str>>(typed: &str, known: &[S]) -> String {
    match closest(typed, known) {
        Some(word) => format!("did you mean {}?", quote(word.as_ref())),
        None if known.is_empty() => "there are none to choose from".into(),
        None => format!("choose from {}", list(known.iter().map(|word| printable(word.as_ref())))),
    }
}

/// Items between commas, cut short when there are too many to read.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 40;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A number with its noun, as in `1 game` and `2 games`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The word with its first letter in upper case.
pub fn capitalised(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().map_or_else(String::new, |first| first.to_uppercase().chain(chars).collect())
}

/// What a program printed, to go under a message: each line on a new line, after a bar.
pub fn set_off(printed: &str) -> String {
    printed.lines().map(|line| format!("\n  | {line}")).collect()
}

/// The last few lines of a log.
pub fn tail(text: &str) -> String {
    const LINES: usize = 20;
    const BYTES: usize = 2000;
    let text = text.trim_end();
    let by_lines = text.rmatch_indices('\n').nth(LINES - 1).map_or(0, |(at, _)| at + 1);
    let start = by_lines.max(text.len().saturating_sub(BYTES));
    let start = (start..text.len()).find(|&at| text.is_char_boundary(at));
    start.map_or_else(String::new, |start| text[start..].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_and_stray_bytes_are_spelt_out() {
        assert_eq!(quote(b"\x1b[2J\xff ok"), r#""\u{1b}[2J\xff ok""#);
        assert_eq!(printable("Жук\u{202e}\n"), r"Жук\u{202e}\n");
    }

    #[test]
    fn a_slug_cannot_leave_its_folder() {
        assert_eq!(slug("../A b/$x"), "a_b_x");
        assert_eq!(slug("Жук"), "team");
    }

    #[test]
    fn a_slip_gets_the_word_and_a_stranger_gets_the_choices() {
        assert_eq!(suggest("plyer", &["board", "player"]), "did you mean \"player\"?");
        assert_eq!(suggest("zzz", &["board", "player"]), "choose from board, player");
    }
}
