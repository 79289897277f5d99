//! A program, header or library that a submission needs and the host does not have.
//!
//! A failure's output only suggests what to check, since a team can print anything. The keeper
//! must also have seen the program look for that very thing.

use std::path::Path;
use std::process::Command;

use super::tools::{find_on_path, search_path};
use super::{ABILITIES, Lookups};
use crate::support::files::{self, extension, is_executable};
use crate::support::quote;

/// CMake and rustup name what they lack after these words.
const PACKAGE_SIGNS: [&str; 3] =
    ["  Could NOT find ", "configuration file provided by ", "error: toolchain "];

/// A Mac has `make`, `clang`, `git`, `python3` and `java` in `/usr/bin` even if they are not installed.
/// They are then stubs, which fail with these words.
const DEVELOPER_TOOLS_SIGNS: [&str; 3] =
    ["xcode-select: ", "xcrun: error: ", "agreed to the Xcode"];
const JAVA_SIGNS: [&str; 2] = ["Unable to locate a Java Runtime", "No Java runtime present"];

/// A lack is worded to follow "it needs".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Lack {
    #[error("the program {}", quote(.0))]
    Program(String),
    #[error("the header {}", quote(.0))]
    Header(String),
    /// A library, named by its file.
    #[error("the library {}", quote(.0.trim_end_matches(".a")))]
    Library(String),
    #[error("the Python module {}", quote(.0))]
    PythonModule(String),
    /// A package that CMake looks for, or a release of Rust.
    #[error("the package {}", quote(.0))]
    Package(String),
    #[error("Apple's developer tools (xcode-select --install)")]
    DeveloperTools,
    /// The host has a program called `java`, but it is a stub.
    #[error("a JDK")]
    Java,
}

/// The Python that a game's programs run under, and the variables that they are given.
#[derive(Clone, Debug)]
pub struct Python {
    pub command: String,
    pub variables: Vec<(String, String)>,
}

impl Default for Python {
    fn default() -> Python {
        Python { command: "python3".into(), variables: Vec::new() }
    }
}

impl Python {
    /// Asks this Python to find the module. None of the module's code runs.
    fn lacks(&self, module: &str) -> bool {
        const FINDS: &str =
            "import importlib.util, sys; sys.exit(3 * (not importlib.util.find_spec(sys.argv[1])))";
        let mut command = Command::new(&self.command);
        command.args(["-c", FINDS, module]).envs(self.variables.clone()).current_dir("/");
        command.output().is_ok_and(|answer| answer.status.code() == Some(3))
    }
}

impl Lack {
    /// The module that a Python traceback ends by missing. This is only what the program has said.
    pub fn module_named_by(traceback: &str) -> Option<String> {
        match claims(traceback.trim_end().lines().last()?).next()? {
            Lack::PythonModule(name) => Some(name),
            _ => None,
        }
    }

    /// Returns a lack if the host does not have the program that a command names. A path outside
    /// the system's folders is the team's own choice, so no host is expected to have it.
    pub fn of_program(program: &str) -> Option<Lack> {
        let is_missing = match Path::new(program).parent().and_then(Path::to_str) {
            Some("") => find_on_path(program).is_none(),
            Some("/bin" | "/usr/bin" | "/usr/local/bin") => !is_executable(Path::new(program)),
            _ => false,
        };
        is_missing.then(|| Lack::Program(program.into()))
    }

    /// The first thing that a failed program's `output` says is missing, and that really is. Files
    /// in the team's `folder` do not count. `lookups` is `None` where the keeper cannot see them.
    pub fn shown_by(
        output: &str,
        lookups: Option<&Lookups>,
        folder: &Path,
        python: &Python,
    ) -> Option<Lack> {
        let is_the_teams = |name: &str| {
            let steps: Vec<_> = Path::new(name).iter().collect();
            let mut own = files::walk(folder, |_| true).take(100_000).flatten();
            own.any(|(inner, _)| {
                let as_module = inner.file_stem().filter(|_| extension(&inner) == "py");
                [inner.file_name(), as_module].iter().flatten().any(|own| steps.contains(own))
            })
        };
        let was_sought = |test: &dyn Fn(&str) -> bool| lookups.is_none_or(|seen| seen.sought(test));
        claims(output).take(20).find(|lack| match lack {
            Lack::Program(name) => {
                let is_place =
                    |path: &str| search_path().any(|folder| folder.join(name) == Path::new(path));
                was_sought(&is_place) && (name.starts_with('/') || !is_the_teams(name))
            }
            Lack::Header(name) | Lack::Library(name) => {
                was_sought(&|path| Path::new(path).ends_with(name)) && !is_the_teams(name)
            }
            // Python finds modules by listing folders, so the keeper sees no name. We ask Python.
            Lack::PythonModule(name) => {
                was_sought(&|path| path.contains("python"))
                    && !is_the_teams(name)
                    && python.lacks(name)
            }
            Lack::Package(name) => {
                let first_word = name.split(' ').next().unwrap_or(name);
                was_sought(&|path| path.contains(first_word))
            }
            Lack::DeveloperTools => starts_and_fails("xcrun", &["clang", "--version"]),
            Lack::Java => starts_and_fails("java", &["-version"]),
        })
    }
}

fn starts_and_fails(program: &str, arguments: &[&str]) -> bool {
    let asked = Command::new(program).args(arguments).current_dir("/").output();
    asked.is_ok_and(|answer| answer.status.code().is_some_and(|code| code != 0))
}

/// What shells, `make`, compilers, linkers, interpreters and the loader say that they could not find.
fn claims(output: &str) -> impl Iterator<Item = Lack> {
    let lines: Vec<_> = output.lines().map(str::trim_end).collect();
    (0..lines.len()).filter_map(move |at| {
        let (line, next) = (lines[at], lines.get(at + 1).copied().unwrap_or_default());
        let after = |start| line.split_once(start).and_then(|(_, rest)| rest.split(':').next());
        let by_linker = after("cannot find -l")
            .or(after("ld: library not found for -l"))
            .or(after("ld: library '").and_then(|rest| rest.strip_suffix("' not found")));
        if let Some(name) = by_linker.filter(|name| !name.is_empty()) {
            return Some(Lack::Library(format!("lib{name}.a")));
        } else if !ABILITIES.isolates && DEVELOPER_TOOLS_SIGNS.iter().any(|one| line.contains(one))
        {
            return Some(Lack::DeveloperTools);
        } else if !ABILITIES.isolates && JAVA_SIGNS.iter().any(|one| line.contains(one)) {
            return Some(Lack::Java);
        } else if let Some(name) = after("error while loading shared libraries: ") {
            return Some(Lack::Library(name.into()));
        } else if line.contains("fatal error: ") {
            // The source is quoted on the next line. A bare name in quotation marks is the team's own.
            let included = next.split_once("include")?.1.trim();
            let name = included.get(1..)?.split(['>', '"']).next()?;
            let is_foreign =
                included.starts_with('<') || name.contains('/') && !name.starts_with('.');
            return (is_foreign && line.contains(name)).then(|| Lack::Header(name.into()));
        } else if let Some(name) = after("No module named '") {
            let package = name.split(['.', '\'']).next().filter(|name| !name.is_empty())?;
            return Some(Lack::PythonModule(package.into()));
        } else if let Some(name) = line.strip_prefix("pyenv: ") {
            // pyenv puts a shim on the `PATH` even if only another Python has the program.
            return Some(Lack::Program(name.strip_suffix(": command not found")?.into()));
        } else if let Some(name) = PACKAGE_SIGNS.into_iter().find_map(after) {
            let name = name.trim_start_matches(['"', '\'']).split([' ', '"', '\'', ',']).next()?;
            return (!name.is_empty()).then(|| Lack::Package(name.into()));
        } else if line.starts_with("error: rustc ") && line.contains("is not supported") {
            return Some(Lack::Package("rustc of a later version".into()));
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
        assert_eq!(claims(output).collect::<Vec<_>>(), expected);

        let of_apple = "ld: library not found for -lgmp\nld: library 'z' not found\n\
            a.cpp:1:10: fatal error: 'bits/stdc++.h' file not found\n#include <bits/stdc++.h>";
        let libraries = ["libgmp.a", "libz.a"].map(|name| Lack::Library(name.into()));
        let expected = [&libraries[..], &[Lack::Header("bits/stdc++.h".into())]].concat();
        assert_eq!(claims(of_apple).collect::<Vec<_>>(), expected);

        let output = "ModuleNotFoundError: No module named 'numpy.core'\npyenv: python2: command not found\n\
            -- Could NOT find Doxygen (missing: X)\n  Could NOT find GSL (missing: GSL_LIBRARY)\n\
            error: toolchain '1.70.0-x86_64' is not installed";
        let packages = ["GSL", "1.70.0-x86_64"].map(|name| Lack::Package(name.into()));
        let first = [Lack::PythonModule("numpy".into()), Lack::Program("python2".into())];
        assert_eq!(claims(output).collect::<Vec<_>>(), [first, packages].concat());
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn words_alone_show_no_lack(
            output in "((make: |fatal error: |cannot find -l|#include <|>|: not found|\n|[a-z/‘]{1,4})){0,12}",
        ) {
            let nowhere = Path::new("/nonexistent");
            prop_assert_eq!(Lack::shown_by(&output, Some(&Lookups::default()), nowhere, &Python::default()), None);
        }
    }
}
