//! A program, header or library that a submission needs and the host does not have.
//!
//! A failure's output only suggests what to check, since a team can print anything. The keeper
//! must also have seen the program look for that very thing.

use std::fmt;
use std::path::Path;

use super::Lookups;
use super::tools::{find_on_path, search_path};
use crate::support::files::{self, file_name, is_executable};
use crate::support::text::quote;

#[derive(Clone, Debug, PartialEq)]
pub enum Lack {
    Program(String),
    Header(String),
    /// By the name of its file.
    Library(String),
}

impl Lack {
    /// The lack of a program that a command names, if the host has none. A path outside the system's
    /// folders is the team's own choice, and no host can be expected to have it.
    pub fn of_program(program: &str) -> Option<Lack> {
        let is_missing = match Path::new(program).parent().and_then(Path::to_str) {
            Some("") => find_on_path(program).is_none(),
            Some("/bin" | "/usr/bin" | "/usr/local/bin") => !is_executable(Path::new(program)),
            _ => false,
        };
        is_missing.then(|| Lack::Program(program.into()))
    }

    /// The first thing that a failed program says it lacks, and really does. `lookups` is `None` on
    /// a kernel where the keeper cannot see them. What the team has in its `folder` is no lack.
    pub fn shown_by(output: &str, lookups: Option<&Lookups>, folder: &Path) -> Option<Lack> {
        let is_the_teams = |name: &str| {
            let mut own = files::walk(folder, |_| true).take(100_000).flatten();
            own.any(|(inner, _)| file_name(&inner) == file_name(Path::new(name)))
        };
        claims(output).take(20).find(|lack| {
            let (Lack::Program(name) | Lack::Header(name) | Lack::Library(name)) = lack;
            let was_sought = |lookups: &Lookups| match lack {
                Lack::Program(_) => search_path().any(|place| lookups.sought(&place.join(name))),
                _ => lookups.sought(Path::new(name)),
            };
            lookups.is_none_or(was_sought) && !is_the_teams(name)
        })
    }
}

/// What shells, `env`, `make`, compilers, linkers and the loader say that they could not find.
fn claims(output: &str) -> impl Iterator<Item = Lack> {
    let lines: Vec<_> = output.lines().map(str::trim_end).collect();
    (0..lines.len()).filter_map(move |at| {
        let (line, next) = (lines[at], lines.get(at + 1).copied().unwrap_or_default());
        let after = |start| line.split_once(start).and_then(|(_, rest)| rest.split(':').next());
        if let Some(name) = after("cannot find -l").filter(|name| !name.is_empty()) {
            return Some(Lack::Library(format!("lib{name}.a")));
        } else if let Some(name) = after("error while loading shared libraries: ") {
            return Some(Lack::Library(name.into()));
        } else if line.contains("fatal error: ") {
            // The source is quoted on the next line. A header in quotation marks is the team's own.
            let (name, _) =
                next.split_once("include")?.1.trim().strip_prefix('<')?.split_once('>')?;
            return line.contains(name).then(|| Lack::Header(name.into()));
        }
        let by_shell = [": not found", ": command not found", ": Command not found"];
        let by_shell = by_shell.iter().find_map(|ending| line.strip_suffix(ending));
        let is_from_launcher =
            ["make", "gmake", "env:", "/usr/bin/env:"].iter().any(|one| line.starts_with(one));
        let start = by_shell
            .or(line.strip_suffix(": No such file or directory").filter(|_| is_from_launcher))?;
        Lack::of_program(start.rsplit(' ').next()?.trim_matches(['\'', '‘', '’']))
    })
}

/// Goes after "it needs".
impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Lack::Program(name) => write!(f, "the program {}", quote(name)),
            Lack::Header(name) => write!(f, "the header {}", quote(name)),
            Lack::Library(name) => write!(f, "the library {}", quote(name.trim_end_matches(".a"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_tools_way_of_missing_something_is_read() {
        let output = "make: no-a: No such file or directory\n./run: 2: exec: no-b: not found\n\
            bash: line 1: no-c: command not found\n/usr/bin/env: ‘no-d’: No such file or directory\n\
            cat: book: No such file or directory\nsh: 1: sh: not found\nsh: 1: ./own: not found\n\
            a.c:1:10: fatal error: own.h: No such file or directory\n    1 | #include \"own.h\"\n\
            a.c:1:10: fatal error: gmp/z.h: No such file or directory\n    1 | #include <gmp/z.h>\n\
            /usr/bin/ld: cannot find -lgmp: No such file or directory\n\
            ./bot: error while loading shared libraries: libz.so.9: cannot open shared object file";
        let programs = ["no-a", "no-b", "no-c", "no-d"].map(|name| Lack::Program(name.into()));
        let libraries = ["libgmp.a", "libz.so.9"].map(|name| Lack::Library(name.into()));
        let expected = [&programs[..], &[Lack::Header("gmp/z.h".into())], &libraries].concat();
        assert_eq!(Vec::from_iter(claims(output)), expected);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn words_alone_show_no_lack(
            output in "((make: |fatal error: |cannot find -l|#include <|>|: not found|\n|[a-z/‘]{1,4})){0,12}",
        ) {
            let nowhere = Path::new("/nonexistent");
            prop_assert_eq!(Lack::shown_by(&output, Some(&Lookups::default()), nowhere), None);
        }
    }
}
