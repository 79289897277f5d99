//! Finds the cause of a failure in what compilers and `make` print.

use crate::support::{printable, tail};

const CAUSES: [&str; 16] = [
    "error:",
    "Error:",
    "error[",
    "fatal:",
    "undefined reference",
    "multiple definition",
    "cannot find -l",
    // Apple's linker has its own words for those three.
    ", referenced from:",
    "duplicate symbol",
    "ld: library ",
    "No such file",
    "No rule to make target",
    "missing separator",
    ": not found",
    "command not found",
    "Permission denied",
];
const EXCERPT_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 300;

/// Whether the line is a warning, a quotation of the source, or a command echoed to the log.
fn is_aside(line: &str) -> bool {
    let is_quoted =
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
    is_quoted
        || line.starts_with("$ ")
        || ["warning:", "note:"].iter().any(|mark| line.contains(mark))
}

/// Whether the line is `make`'s report that a command failed, which never says why.
fn is_from_make(line: &str) -> bool {
    line.starts_with("make") && (line.contains("] Error ") || line.contains("not remade"))
}

fn line_of_cause(lines: &[&str]) -> Option<usize> {
    let is_cause = |line: &&str| !is_aside(line) && CAUSES.iter().any(|mark| line.contains(mark));
    let failed_at = lines.iter().position(|line| is_from_make(line) && !line.contains("(ignored)"));
    let before = &lines[..failed_at.unwrap_or(lines.len())];
    let is_telling = |line: &&str| !line.trim().is_empty() && !is_aside(line);
    // A compiler's error counts before a stray complaint, such as that of an `rm`.
    let by_compiler = before.iter().position(|line| {
        is_cause(line)
            && line.contains("error")
            && !line.starts_with("collect2")
            && !line.contains("linker command")
    });
    by_compiler
        .or_else(|| before.iter().position(is_cause))
        .or_else(|| before.iter().rposition(is_telling))
        .or(failed_at)
}

/// The first error that a compiler found, with the line after it, if that is why a command failed.
pub fn compilers_error(output: &str) -> Option<String> {
    let lines: Vec<_> = output.lines().collect();
    let at = line_of_cause(&lines)
        .filter(|&at| ["error:", "error["].iter().any(|mark| lines[at].contains(mark)))?;
    // Cargo gives the reasons for its own errors further on.
    let reasons = lines[at..].windows(2).filter(|two| two[0] == "Caused by:").map(|two| two[1]);
    Some(lines[at..].iter().take(2).copied().chain(reasons).collect::<Vec<_>>().join("\n"))
}

/// The line of a failed command's output that is most likely to say why.
pub fn likeliest_cause(output: &str) -> Option<String> {
    let lines: Vec<_> = output.lines().collect();
    let at = line_of_cause(&lines)?;
    // javac names what it cannot find a few lines further on.
    let symbol = lines[at..].iter().take(4).find_map(|line| line.trim().strip_prefix("symbol:"));
    let symbol = symbol.map(|symbol| format!(" ({})", symbol.trim())).unwrap_or_default();
    // Apple's linker says what is wrong on one line, and lists the symbols under it.
    if let Some(undefined) = lines[at].trim().strip_suffix(", referenced from:") {
        return Some(printable(&shortened(&format!("undefined symbol {undefined}"))));
    }
    Some(printable(&(shortened(lines[at].trim()) + &symbol)))
}

/// The lines of the log that start at the cause which `problem` quotes, or else its last lines.
pub fn excerpt(log: &str, problem: &str) -> String {
    let lines: Vec<_> = log.lines().collect();
    let is_quoted = |line: &&str| {
        CAUSES.iter().any(|mark| line.contains(mark))
            && problem.contains(&printable(&shortened(line.trim())))
    };
    let Some(at) = lines.iter().position(is_quoted) else { return tail(log) };
    let shown = lines[at..].iter().take(EXCERPT_LINES);
    shown.map(|line| shortened(line)).collect::<Vec<_>>().join("\n")
}

fn shortened(line: &str) -> String {
    line.chars().take(MAX_LINE_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_found_among_warnings_and_the_words_of_make() {
        for (output, cause) in [
            (
                "a.c:1: warning: x\n    1 | puts(\"error: y\");\nb.c:2: error: z\nmake: *** [b.o] Error 1",
                "b.c:2: error: z",
            ),
            (
                "/bin/sh: 1: nvcc: not found\nmake: *** [all] Error 127",
                "/bin/sh: 1: nvcc: not found",
            ),
            ("the book is damaged\nmake: *** [book] Error 1", "the book is damaged"),
            ("ld: cannot find -lz\ncollect2: error: ld returned 1", "ld: cannot find -lz"),
            (
                "Undefined symbols for architecture arm64:\n  \"f()\", referenced from:\n      _main in a.o\n\
                ld: symbol(s) not found for architecture arm64\nclang: error: linker command failed",
                "undefined symbol \"f()\"",
            ),
            (
                "ld: library 'z' not found\nclang: error: linker command failed",
                "ld: library 'z' not found",
            ),
            ("rm: x: No such file\nmake: [a] Error 1 (ignored)\nb.c: error: z", "b.c: error: z"),
            (
                "A.java:3: error: cannot find symbol\n Foo f;\n ^\n  symbol:   class Foo",
                "A.java:3: error: cannot find symbol (class Foo)",
            ),
        ] {
            assert_eq!(likeliest_cause(output).unwrap(), cause);
        }
    }
}
