//! Runs the commands of one team's build, under limits and isolation, and logs them.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::diagnosis::{compilers_error, likeliest_cause};
use super::error::{CommandError, FailedCommand, Missing, Warning};
use super::links;
use crate::entrants::files::kind::{Kind, interpreters_on, kind};
use crate::games::AnyGame;
use crate::model::class::ClassSettings;
use crate::model::settings::{Limits, Rules};
use crate::model::spec::Access;
use crate::model::units::{Bytes, Millis};
use crate::process::{
    BatchEnd, BatchLimits, Channel, Exit, FailedProgram, Grants, HostWatch, Invocation, Lack,
    Mechanisms, Places, Sandbox, SandboxSpec, Sighting, View, run_looking_for, tools,
};
use crate::support::files;
use crate::support::text::{printable, without_credentials};

const BUILD_MEMORY: Bytes = Bytes::mebibytes(4096);
const BUILD_DISK: Bytes = Bytes::mebibytes(4096);
const BUILD_PROCESSES: u32 = 1024;

const ENVIRONMENT: [(&str, &str); 5] = [
    // Plain messages, from which the cause of a failure is picked.
    ("LC_MESSAGES", "C"),
    ("CARGO_TERM_COLOR", "never"),
    // A cache would be thrown away with the private home.
    ("CCACHE_DISABLE", "1"),
    ("CARGO_TARGET_DIR", "target"),
    // Rustup then says which toolchain is missing, and not that it cannot write.
    ("RUSTUP_AUTO_INSTALL", "0"),
];

/// What all the builds of one run have in common.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    /// The results folder. Copies go under its `entrants`.
    pub root: &'a Path,
    pub game: &'a dyn AnyGame,
    pub rules: &'a Rules,
    pub mechanisms: Mechanisms,
    /// `None` without isolation.
    pub grants: Option<&'a Grants>,
    pub places: &'a Places,
    /// The path or the URL that each entrant came from.
    pub addresses: &'a [String],
    pub class: &'a ClassSettings,
}

impl BuildContext<'_> {
    /// Whether any submission may read what lies at a resolved path. Whatever we read outside the
    /// sandbox because a submission points to it has to pass this test.
    pub fn is_public(&self, path: &Path) -> bool {
        match self.grants {
            Some(grants) => grants.common().shows(path),
            None => !self.places.is_private(path),
        }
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
    /// Where the crates that were fetched for it are, if any were.
    pub cargo_home: PathBuf,
    /// How a line of a command's output has to start, and how the last command's output had that.
    pub wanted_line: Option<&'a str>,
    pub sighting: Sighting,
    pub log: String,
    pub warnings: Vec<Warning>,
}

/// The folder beside a copy that holds the crates which were fetched for it.
pub fn cargo_home(copy: &Path) -> PathBuf {
    copy.with_extension("crates")
}

impl<'a> BuildDir<'a> {
    pub fn new(context: BuildContext<'a>, folder: PathBuf) -> Self {
        let (access, time_limit) = (Access::Writable, context.class.build_limit());
        BuildDir {
            context,
            cargo_home: cargo_home(&folder),
            home: folder.clone(),
            folder,
            access,
            time_limit,
            wanted_line: None,
            sighting: Sighting::None,
            log: String::new(),
            warnings: Vec::new(),
        }
    }

    /// The view of a command on the team's code, which may also read `shown`.
    pub fn view(&self, shown: &[PathBuf]) -> View {
        let shown = [shown, std::slice::from_ref(&self.cargo_home)].concat();
        self.context.grants.map(|grants| grants.view_in(&self.folder, &shown)).unwrap_or_default()
    }

    /// Runs a command on a team's code, and gives its output. It may also read `shown`.
    pub fn run(&mut self, words: &[&str], shown: &[PathBuf]) -> Result<String, CommandError> {
        let mut invocation = Invocation::default();
        if self.cargo_home.is_dir() {
            invocation
                .environment
                .push(("CARGO_HOME".into(), self.cargo_home.display().to_string()));
        }
        let ran = self.run_under(self.context.mechanisms, self.view(shown), words, invocation);
        // A build can take away our permission to read what it has made.
        files::unlock(&self.home).context("cannot reach the files of a build")?;
        if self.access == Access::Writable {
            self.remove_links_that_lead_out().context("cannot remove a link")?;
        }
        ran
    }

    pub fn remove_links_that_lead_out(&mut self) -> std::io::Result<()> {
        let removed =
            links::remove_those_that_lead_out(&self.home, |path| self.context.is_public(path))?;
        self.warnings.extend(removed.into_iter().map(Warning::LinkNotFollowed));
        Ok(())
    }

    /// Runs a command of ours without isolation. The submission must choose nothing about it that
    /// the variables in `invocation` would let it abuse.
    pub fn run_unconfined(
        &mut self,
        words: &[&str],
        invocation: Invocation,
    ) -> Result<String, CommandError> {
        self.run_under(Mechanisms::NONE, View::default(), words, invocation)
    }

    fn run_under(
        &mut self,
        mechanisms: Mechanisms,
        view: View,
        words: &[&str],
        mut invocation: Invocation,
    ) -> Result<String, CommandError> {
        let sandbox = Sandbox::open(SandboxSpec {
            folder: self.folder.clone(),
            access: self.access,
            view,
            notes_lookups: mechanisms.supervisor,
            cores: Vec::new(),
            mechanisms,
            disk: Some(BUILD_DISK),
            processes: BUILD_PROCESSES,
            channel: Channel::Pipes,
        })?;
        invocation.words = words.iter().map(|&word| word.into()).collect();
        invocation.environment.extend(ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
        let host = HostWatch::begin();
        let limits = BatchLimits { time: self.time_limit.duration(), memory: BUILD_MEMORY };
        let (end, remains, sighting) =
            run_looking_for(self.wanted_line, sandbox, invocation, limits)?;
        self.sighting = sighting;
        let output = remains.log.text();
        self.log += &without_credentials(&format!("$ {}\n{output}[{end}]\n", words.join(" ")));
        let missing = match end {
            BatchEnd::Exited(Exit::Status(0)) => return Ok(output),
            BatchEnd::Exited(exit) => {
                host.rule_out(&FailedProgram {
                    remains: &remains,
                    has_died: exit != Exit::DiskLimit,
                    had_started: true,
                    folders: &[&self.folder, &std::env::temp_dir()],
                    // Few builds need all that they may use, so a small machine excuses few.
                    memory: Limits::DEFAULT.memory,
                    disk: BUILD_DISK,
                })?;
                // A tool that it could do without is not why a build with a mistake in its code fails.
                let cause = compilers_error(&output);
                let outside = remains.outside_path().filter(|_| {
                    cause.as_deref().is_none_or(|error| error.contains("No such file"))
                });
                let outside = outside.map(|path| Missing::FromView(path.into()));
                let lack = || {
                    Lack::shown_by(
                        cause.as_deref().unwrap_or(&output),
                        remains.lookups.as_ref(),
                        &self.folder,
                    )
                };
                outside.or_else(|| lack().map(Missing::FromHost))
            }
            BatchEnd::Unlaunchable(_) => self.missing_program(words[0], &self.view(&[])),
            _ => None,
        };
        let output = without_credentials(&output);
        let (program, clue) = (printable(words[0]), likeliest_cause(&output));
        Err(CommandError::Failed(FailedCommand {
            program,
            end,
            clue,
            output,
            missing: missing.map(Box::new),
        }))
    }

    /// The program, or the interpreter on its `#!` line, if a command with this view cannot have it
    /// and that is not the team's doing.
    pub fn missing_program(&self, program: &str, view: &View) -> Option<Missing> {
        let own = self.folder.join(program);
        let is_own =
            own.canonicalize().is_ok_and(|real| real.starts_with(&self.home) && real.is_file());
        let names = match is_own.then(|| kind(&own)) {
            // A command that leaves out the `./` is the team's mistake.
            Some(_) if !program.contains('/') => Vec::new(),
            Some(Kind::Script(line)) => interpreters_on(&line),
            _ => vec![program.into()],
        };
        names.iter().find_map(|name| {
            let file = match name.contains('/') {
                true => Some(self.folder.join(name)),
                false => tools::find_on_path(name),
            };
            let hidden = file.filter(|file| {
                self.context.mechanisms.guard_files() && view.has_hidden_information(file)
            });
            Lack::of_program(name).map(Missing::FromHost).or(hidden.map(Missing::FromView))
        })
    }
}
