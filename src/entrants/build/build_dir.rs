//! Runs the commands of one team's build, under limits and isolation, and logs them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::diagnosis::{compilers_error, likeliest_cause};
use super::error::CommandError;
use super::failed_command::{FailedCommand, Missing};
use super::warning::Warning;
use crate::entrants::files::kind::{FileKind, interpreters_on, kind};
use crate::games::AnyGame;
use crate::games::custom::Runtime;
use crate::model::{Access, Bytes, ClassSettings, Limits, Millis, Rules};
use crate::process::{
    BatchEnd, BatchLimits, Channel, Exit, FailedProgram, Grants, HostWatch, Invocation, Lack,
    Mechanisms, Places, Sandbox, SandboxSpec, Sighting, View, run_looking_for, tools, without_dots,
};
use crate::support::{files, printable, without_credentials};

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
    pub runtime: &'a Runtime,
    pub mechanisms: Mechanisms,
    /// `None` without isolation.
    pub grants: Option<&'a Grants>,
    pub places: &'a Places,
    /// The path or the URL that each entrant came from.
    pub addresses: &'a [String],
    pub class: &'a ClassSettings,
}

impl BuildContext<'_> {
    /// Whether every submission may read the resolved `path`. If a submission points to a file, we
    /// read that file outside the sandbox only if it passes this test.
    pub fn is_public(&self, path: &Path) -> bool {
        match self.grants {
            Some(grants) => grants.common().shows(path),
            None => !self.places.is_private(path),
        }
    }

    /// The staff's files for every submission: those of the flag, or else the game's.
    pub fn overlay(&self) -> Option<PathBuf> {
        let flagged = self.class.overlay.as_ref().map(|overlay| self.root.join(overlay));
        flagged.or(self.game.info().hand_in.overlay.clone())
    }

    /// The staff's build command: that of the flag, or else the game's.
    pub fn build(&self) -> Option<String> {
        self.class.build.clone().or(self.game.info().hand_in.build.clone())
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
    /// The time limit of each command.
    pub time_limit: Millis,
    /// The folder of the crates that were fetched for this build. It exists only if some were.
    pub cargo_home: PathBuf,
    /// The text that a line of a command's output is expected to start with.
    pub wanted_line: Option<&'a str>,
    /// Where the last command's output had `wanted_line`.
    pub sighting: Sighting,
    pub log: String,
    /// What the log shows for the next command, in place of its words.
    pub logged_as: Option<String>,
    pub warnings: Vec<Warning>,
}

/// The folder beside a copy that holds the crates which were fetched for it.
pub fn cargo_home(copy: &Path) -> PathBuf {
    copy.with_extension("crates")
}

impl<'a> BuildDir<'a> {
    pub fn new(context: BuildContext<'a>, folder: PathBuf) -> Self {
        BuildDir {
            context,
            cargo_home: cargo_home(&folder),
            home: folder.clone(),
            folder,
            access: Access::Writable,
            time_limit: context.class.build_limit(),
            wanted_line: None,
            sighting: Sighting::None,
            log: String::new(),
            logged_as: None,
            warnings: Vec::new(),
        }
    }

    /// What the sandbox shows to a command on the team's code, including the paths in `shown`.
    fn view(&self, shown: &[PathBuf]) -> View {
        let shown =
            [shown, std::slice::from_ref(&self.cargo_home), self.context.runtime.shared.as_slice()]
                .concat();
        self.context.grants.map(|grants| grants.view_in(&self.folder, &shown)).unwrap_or_default()
    }

    /// Runs a command in the sandbox, and returns its output. The command may also read `shown`.
    pub fn run(&mut self, words: &[&str], shown: &[PathBuf]) -> Result<String, CommandError> {
        let environment = self.context.runtime.python.variables.clone();
        let mut invocation = Invocation { environment, ..Invocation::default() };
        if self.cargo_home.is_dir() {
            let home = self.cargo_home.display().to_string();
            invocation.environment.push(("CARGO_HOME".into(), home));
        }
        let ran = self.run_under(self.context.mechanisms, self.view(shown), words, invocation);
        // A build can take away our permission to read what it has made.
        files::unlock(&self.home).context("cannot reach the files of a build")?;
        if self.access == Access::Writable {
            self.remove_links_that_lead_out().context("cannot remove a link")?;
        }
        ran
    }

    /// We read a copy's files outside the sandbox, as when we look for its bot. So a link in the
    /// copy, whether handed in or made by the build, may lead only to what the team could read.
    pub fn remove_links_that_lead_out(&mut self) -> std::io::Result<()> {
        let home = &self.home;
        for (inner, _) in
            files::walk(home, |_| true).flatten().filter(|(_, file)| file.is_symlink())
        {
            let link = home.join(&inner);
            // A link that leads nowhere yet is judged by its text, since a write would follow it.
            let by_text = without_dots(&link.parent().unwrap_or(home).join(fs::read_link(&link)?));
            let target = link.canonicalize().unwrap_or(by_text);
            let is_public = self.context.is_public(&target) || target == Path::new("/dev/null");
            if !target.starts_with(home) && !is_public {
                fs::remove_file(link)?;
                self.warnings.push(Warning::LinkNotFollowed(inner));
            }
        }
        Ok(())
    }

    /// Runs a command of ours without isolation. The caller must make sure that the submission
    /// cannot steer the command, or reach the variables in `invocation`.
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
            view: view.into(),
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
        let command = self.logged_as.take().unwrap_or_else(|| words.join(" "));
        self.log += &without_credentials(&format!("$ {command}\n{output}[{end}]\n"));
        let missing = match end {
            BatchEnd::Exited(Exit::Status(0)) => return Ok(output),
            BatchEnd::Exited(exit) => {
                host.rule_out(&FailedProgram {
                    remains: &remains,
                    has_died: exit != Exit::DiskLimit,
                    had_started: true,
                    folders: &[&self.folder, &std::env::temp_dir()],
                    // Few builds need all of `BUILD_MEMORY`, so the host is judged by a bot's
                    // limit.
                    memory: Limits::DEFAULT.memory,
                    disk: BUILD_DISK,
                })?;
                // If the compiler found a mistake in the code, a missing tool is not the cause.
                let cause = compilers_error(&output);
                let outside = remains.outside_path().filter(|_| {
                    cause.as_deref().is_none_or(|error| error.contains("No such file"))
                });
                let outside = outside.map(|path| Missing::FromSandbox(path.into()));
                let complaint = cause.as_deref().unwrap_or(&output);
                let (lookups, runtime) = (remains.lookups.as_ref(), self.context.runtime);
                let lack = || Lack::shown_by(complaint, lookups, &self.folder, &runtime.python);
                outside.or_else(|| lack().map(|lack| Missing::of(lack, runtime)))
            }
            BatchEnd::Unlaunchable(_) => self.missing_program(words[0], &self.view(&[])),
            _ => None,
        };
        let output = without_credentials(&output);
        let (program, clue) = (printable(words[0]), likeliest_cause(&output));
        let missing = missing.map(Box::new);
        Err(CommandError::Failed(FailedCommand { program, end, clue, output, missing }))
    }

    /// Finds whether the host lacks the program or the interpreter on its `#!` line, or `view`
    /// hides it. Neither is the team's doing.
    pub fn missing_program(&self, program: &str, view: &View) -> Option<Missing> {
        let own = self.folder.join(program);
        let is_own =
            own.canonicalize().is_ok_and(|real| real.starts_with(&self.home) && real.is_file());
        let names = match is_own.then(|| kind(&own)) {
            // A command that leaves out the `./` is the team's mistake.
            Some(_) if !program.contains('/') => Vec::new(),
            Some(FileKind::Script(line)) => interpreters_on(&line),
            _ => vec![program.into()],
        };
        names.iter().find_map(|name| {
            let file = if name.contains('/') {
                Some(self.folder.join(name))
            } else {
                tools::find_on_path(name)
            };
            let hidden = file.filter(|file| {
                self.context.mechanisms.guard_files() && view.has_hidden_information(file)
            });
            Lack::of_program(name).map(Missing::FromHost).or(hidden.map(Missing::FromSandbox))
        })
    }
}
