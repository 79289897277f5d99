//! Runs the commands of one team's build, under limits and isolation, and logs them.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::diagnosis::likeliest_cause;
use super::error::{CommandError, FailedCommand, Warning};
use crate::games::AnyGame;
use crate::model::class::ClassSettings;
use crate::model::settings::Rules;
use crate::model::spec::Access;
use crate::model::units::{Bytes, Millis};
use crate::process::{
    BatchEnd, BatchLimits, Channel, Exit, Failure, HostWatch, Invocation, Mechanisms, Sandbox,
    SandboxSpec, run_to_end, tools,
};
use crate::support::files;
use crate::support::text::printable;

const BUILD_MEMORY: Bytes = Bytes::mebibytes(4096);
const BUILD_DISK: Bytes = Bytes::mebibytes(4096);
const BUILD_PROCESSES: u32 = 1024;

const ENVIRONMENT: [(&str, &str); 7] = [
    // Plain messages, from which the cause of a failure is picked.
    ("LC_MESSAGES", "C"),
    ("CARGO_TERM_COLOR", "never"),
    // The caches in the user's home cannot be written to.
    ("CCACHE_DISABLE", "1"),
    ("CARGO_TARGET_DIR", "target"),
    // Nobody is there to type a password, and `ext::` would run a roster's text.
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh"),
    // Large files are fetched in a step of their own, whose failure does not spoil the checkout.
    ("GIT_LFS_SKIP_SMUDGE", "1"),
];

/// What all the builds of one run have in common.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    /// The results folder. Copies go under its `entrants`.
    pub root: &'a Path,
    pub game: &'a dyn AnyGame,
    pub rules: &'a Rules,
    pub mechanisms: Mechanisms,
    pub hidden: &'a [PathBuf],
    /// Where each entrant came from.
    pub places: &'a [String],
    pub class: &'a ClassSettings,
}

impl BuildContext<'_> {
    /// Whether a resolved path is among the entrants' files or the results.
    pub fn hides(&self, path: &Path) -> bool {
        path.starts_with(self.root) || self.hidden.iter().any(|hidden| path.starts_with(hidden))
    }

    pub fn overlay(&self) -> Option<PathBuf> {
        self.class.overlay.as_ref().map(|overlay| self.root.join(overlay))
    }
}

/// One submission's copy, and the log of what has been done to it.
pub struct BuildDir<'a> {
    pub context: BuildContext<'a>,
    /// The whole copy.
    pub home: PathBuf,
    /// Where commands run.
    pub folder: PathBuf,
    pub access: Access,
    /// For each command.
    pub time_limit: Millis,
    pub log: String,
    pub warnings: Vec<Warning>,
}

impl<'a> BuildDir<'a> {
    pub fn new(context: BuildContext<'a>, folder: PathBuf) -> Self {
        let (access, time_limit) = (Access::Writable, context.class.build_limit());
        BuildDir {
            context,
            home: folder.clone(),
            folder,
            access,
            time_limit,
            log: String::new(),
            warnings: Vec::new(),
        }
    }

    /// Runs a command on a team's code, and gives its output. It may also read `shown`.
    pub fn run(&mut self, words: &[&str], shown: &[PathBuf]) -> Result<String, CommandError> {
        let ran = self.run_under(self.context.mechanisms, words, shown);
        // A build can take away our permission to read what it has made.
        files::unlock(&self.home).context("cannot reach the files of a build")?;
        ran
    }

    /// Runs a command of ours without isolation, since it needs the network and the user's keys.
    pub fn run_trusted(&mut self, words: &[&str]) -> Result<String, CommandError> {
        self.run_under(Mechanisms::NONE, words, &[])
    }

    fn run_under(
        &mut self,
        mechanisms: Mechanisms,
        words: &[&str],
        shown: &[PathBuf],
    ) -> Result<String, CommandError> {
        let sandbox = Sandbox::open(SandboxSpec {
            folder: self.folder.clone(),
            access: self.access,
            hidden: self.context.hidden.to_vec(),
            shown: shown.to_vec(),
            cores: Vec::new(),
            mechanisms,
            disk: Some(BUILD_DISK),
            processes: BUILD_PROCESSES,
            channel: Channel::Pipes,
        })?;
        let invocation = Invocation {
            words: words.iter().map(|&word| word.into()).collect(),
            environment: ENVIRONMENT.map(|(name, value)| (name.into(), value.into())).into(),
            address_space: None,
        };
        let host = HostWatch::begin();
        let limits = BatchLimits { time: self.time_limit.duration(), memory: BUILD_MEMORY };
        let (end, log) = run_to_end(sandbox, invocation, limits)?;
        let output = log.text();
        self.log += &format!("$ {}\n{output}[{end}]\n", words.join(" "));
        match end {
            BatchEnd::Exited(Exit::Status(0)) => return Ok(output),
            BatchEnd::Exited(exit) => host.rule_out(&Failure {
                exit: Some(exit),
                output: &output,
                folders: &[&self.folder, &std::env::temp_dir()],
                memory: BUILD_MEMORY,
                disk: BUILD_DISK,
                processes: BUILD_PROCESSES,
            })?,
            BatchEnd::Unlaunchable(_) => tools::require_if_expected(words[0])?,
            _ => {}
        }
        let clue = likeliest_cause(&output);
        Err(CommandError::Failed(FailedCommand { program: printable(words[0]), end, clue, output }))
    }
}
