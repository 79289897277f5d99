//! A command of a build that has failed, and the advice that its team is given.

use std::path::PathBuf;

use crate::entrants::submission::TEAM_FILE;
use crate::games::custom::Runtime;
use crate::process::{BatchEnd, Defect, Excess, Exit, Lack, Unlaunchable};
use crate::support::quote_path;

/// Something that a submission needs, and that only the staff can give it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Missing {
    #[error(
        "it needs {0}, which this machine lacks; check the name, or have it installed and run the same command again"
    )]
    FromHost(Lack),
    #[error("it needs {}, which the sandbox does not show; hand that in, or the staff can give it with --share", quote_path(.0))]
    FromSandbox(PathBuf),
    /// Holds the advice on a Python module that the game's requirements do not bring.
    #[error("{0}")]
    Undeclared(String),
    #[error("that failed outside the team's own files, so the staff have to look at it")]
    OutsideItsCode,
}

impl Missing {
    pub fn of(lack: Lack, runtime: &Runtime) -> Missing {
        let advice = match &lack {
            Lack::PythonModule(module) => runtime.advice_on_import(module),
            _ => None,
        };
        advice.map_or(Missing::FromHost(lack), Missing::Undeclared)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{program} {end}{}", .clue.as_ref().map(|clue| format!(": {clue}")).unwrap_or_default())]
pub struct FailedCommand {
    pub program: String,
    pub end: BatchEnd,
    /// The line of the output that is most likely to say why the command failed.
    pub clue: Option<String>,
    pub output: String,
    /// What the command was seen to look for, and could not have.
    pub missing: Option<Box<Missing>>,
}

const MISSING_FILE: &str =
    "hand in the missing file or, if it is a compiler or a library, ask for it to be installed";

/// What compilers and `make` print, and the usual fix.
const FIXES: [(&[&str], &str); 5] = [
    (
        &["was not declared", "is not a member of", "does not name a", "incomplete type"],
        "a missing #include is the usual cause, as newer compilers include less by themselves",
    ),
    (
        &["No rule to make target", "can't create", "cannot open output"],
        "a file or folder that it needs was not handed in (git leaves out empty folders)",
    ),
    (
        &["cannot find -l", "ld: library "],
        "the library is not on this machine, so do without it or ask for it to be installed",
    ),
    (&["No such file", "not found"], MISSING_FILE),
    (
        &["undefined reference", "undefined symbol"],
        "define it, or add its source file to the Makefile",
    ),
];

impl FailedCommand {
    /// The usual way to mend a build that fails as this command did.
    pub(super) fn usual_fix(&self) -> String {
        let clue = self.clue.as_deref().unwrap_or_default();
        let known = FIXES.iter().find(|(signs, _)| signs.iter().any(|sign| clue.contains(sign)));
        match (known, &self.end) {
        (Some((_, fix)), _) => (*fix).into(),
        (_, BatchEnd::Unlaunchable(Unlaunchable { defect: Defect::NotFound, .. })) => {
            MISSING_FILE.into()
        }
        (_, BatchEnd::OutOfTime(_) | BatchEnd::Stopped(Excess::Memory(_))) => {
            "the build has to stay within its limits (see docs/limits.md; in a class, --build-limit sets the time)"
                .into()
        }
        _ if clue.contains("error:") => "fix that error first".into(),
        _ => format!("mend that, or give a \"build\" command in {TEAM_FILE}"),
    }
    }

    /// Why an import failed, and the way out. The command itself is ours, so it is not named.
    pub(super) fn as_import(&self) -> String {
        let cause = match (&self.end, &self.clue) {
            (BatchEnd::Exited(Exit::Status(_)), Some(clue)) => {
                clue.trim_start_matches("error: ").into()
            }
            (end, _) => format!("the import {end}"),
        };
        let fix = match (&self.missing, &self.end) {
            (Some(missing), _) => missing.to_string(),
            (_, BatchEnd::OutOfTime(_)) => {
                "put what should not run then under `if __name__ == \"__main__\":`".into()
            }
            _ => "mend that".into(),
        };
        format!("{cause}; {fix}")
    }

    /// The failure, and then what is missing if anything is, or else `fix`.
    pub(super) fn with_advice(&self, fix: &str) -> String {
        match (&self.missing, &self.end) {
            (Some(missing), BatchEnd::Unlaunchable(_)) => missing.to_string(),
            (Some(missing), _) => format!("{self}; {missing}"),
            (None, _) => format!("{self}; {fix}"),
        }
    }
}
