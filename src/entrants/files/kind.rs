//! Tells executables, scripts and data apart.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::support::files::extension;

/// What a file is, by its first bytes and then by its name.
#[derive(Clone, Debug, PartialEq)]
pub enum FileKind {
    Native,
    /// A binary for the named system, which is not ours.
    Foreign(&'static str),
    /// A script, with its `#!` line.
    Script(String),
    /// A file with no `#!` line, and the command that runs files with its extension.
    Interpreted(&'static [&'static str]),
    Text,
    Data,
}

pub fn kind(file: &Path) -> FileKind {
    let mut head = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(256).read_to_end(&mut head));
    let on_mac = cfg!(target_os = "macos");
    let is_mach_o =
        matches!(head[..], [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..]);
    match (&head[..], extension(file).as_str()) {
        (_, "o" | "so" | "a" | "dylib" | "dll" | "class" | "d") => FileKind::Data,
        ([0x7f, b'E', b'L', b'F', ..], _) if on_mac => FileKind::Foreign("Linux"),
        ([0x7f, b'E', b'L', b'F', ..], _) => FileKind::Native,
        _ if is_mach_o && on_mac => FileKind::Native,
        _ if is_mach_o => FileKind::Foreign("macOS"),
        ([b'M', b'Z', ..], "exe") => FileKind::Foreign("Windows"),
        ([b'#', b'!', line @ ..], _) => FileKind::Script(
            String::from_utf8_lossy(line).split('\n').next().unwrap_or_default().into(),
        ),
        (_, "py") => FileKind::Interpreted(&["python3"]),
        (_, "jar") => FileKind::Interpreted(&["java", "-jar"]),
        _ if head.contains(&0) || head.is_empty() => FileKind::Data,
        _ => FileKind::Text,
    }
}

/// The programs that a `#!` line starts: the first word, and after `env` the name that it looks for.
pub fn interpreters_on(line: &str) -> Vec<String> {
    let mut words = line.split_whitespace();
    let first = words.next();
    let is_env = first.is_some_and(|first| first.ends_with("/env"));
    let sought = words.find(|word| is_env && !word.starts_with('-') && !word.contains('='));
    first.into_iter().chain(sought).map(String::from).collect()
}
