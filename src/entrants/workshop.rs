//! Turns a submission into an entrant: copies it, has it built, and keeps the log.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::archive::{self, SUBMISSION_LIMITS};
use super::{Source, Submission, build, builtin_build, enrol, java};
use crate::games::SharedGame;
use crate::model::spec::{Access, Contestant, Launch, Rules};
use crate::model::tournament::Entrant;
use crate::model::units::Bytes;
use crate::process::{
    BatchEnd, BatchLimits, Channel, Exit, HostWatch, Invocation, Mechanisms, Sandbox, SandboxSpec,
    run_to_end,
};
use crate::store::Folder;
use crate::support::files::{self, file_name, stable_hash};
use crate::support::text::{printable, slug, tail};

const BUILD_MEMORY: Bytes = Bytes::mebibytes(4096);
const BUILD_DISK: Bytes = Bytes::mebibytes(4096);
const BUILD_PROCESSES: u32 = 1024;

pub struct Workshop<'a> {
    /// The results folder. Copies go under its `entrants`.
    pub root: &'a Path,
    pub game: SharedGame,
    pub rules: &'a Rules,
    pub mechanisms: Mechanisms,
    pub hidden: Vec<PathBuf>,
    /// For each command of a build.
    pub time_limit: Duration,
}

/// One submission's copy, and the log of what has been done to it.
pub struct Bench<'a> {
    pub workshop: &'a Workshop<'a>,
    pub folder: PathBuf,
    pub log: String,
    pub warnings: Vec<String>,
}

impl Workshop<'_> {
    /// A team that cannot be built comes back as an entrant that forfeits. An error is the host's.
    pub fn prepare(&self, submission: Submission, revision: u32) -> Result<Entrant> {
        let Submission { name, source, commands, identifiers, mut origin, .. } = submission;
        let mut bench = self.bench(self.home(&name, revision));
        let (launch, build) = match source {
            Source::Human => (Launch::Human, "human".into()),
            Source::Guest(address) => (Launch::Guest(address), "unknown".into()),
            Source::Builtin(builtin) => (Launch::Builtin(builtin), builtin_build()),
            Source::Unusable(cause) => (Launch::Broken(cause), "none".into()),
            Source::InPlace(program) => {
                let file = origin.live_file.clone().map_or_else(
                    || super::program::locate(&program.words[0], &program.folder),
                    Ok,
                )?;
                (Launch::Program(program), format!("sha256:{}", enrol::file_digest(&file)?))
            }
            source => {
                let home = bench.folder.clone();
                let cannot_write = || format!("cannot write to {}", home.display());
                files::remove_folder(&home)
                    .and_then(|()| fs::create_dir_all(&home))
                    .with_context(cannot_write)?;
                let (filled, built) = match &source {
                    Source::JavaClass { class, folder } => {
                        (Ok(None), java::in_place(&mut bench, class, folder)?)
                    }
                    _ => match bench.fill(&source)? {
                        Ok(commit) => (Ok(commit), build::build(&mut bench, &name, commands)?),
                        Err(cause) => (Err(()), Err(cause)),
                    },
                };
                if filled.is_err() && matches!(source, Source::Git(_)) {
                    origin.fingerprint.clear();
                }
                fs::write(home.with_extension("log"), &bench.log)
                    .and_then(|()| sync(&home))
                    .with_context(cannot_write)?;
                let commit = filled
                    .ok()
                    .flatten()
                    .map(|commit| format!("git:{commit} "))
                    .unwrap_or_default();
                let digest = files::digest(&home, |_| true).unwrap_or_default();
                (
                    built.map_or_else(Launch::Broken, Launch::Program),
                    format!("{commit}sha256:{digest}"),
                )
            }
        };
        Ok(Entrant {
            contestant: Contestant { name, build, launch },
            revision,
            origin,
            identifiers,
            warnings: bench.warnings,
        })
    }

    pub fn bench(&self, folder: PathBuf) -> Bench<'_> {
        Bench { workshop: self, folder, log: String::new(), warnings: Vec::new() }
    }

    pub fn end_of_log(&self, entrant: &Entrant) -> String {
        let log = fs::read(self.root.join(entrant.build_log())).unwrap_or_default();
        tail(&String::from_utf8_lossy(&log))
    }

    fn home(&self, name: &str, revision: u32) -> PathBuf {
        self.root.join(home(name, revision))
    }
}

fn home(name: &str, revision: u32) -> PathBuf {
    Path::new("entrants").join(format!(
        "{}-{:08x}-{revision}",
        slug(name),
        stable_hash(&[name]) >> 32
    ))
}

impl Entrant {
    /// Within the results folder. There is none for what needs no build.
    pub fn build_log(&self) -> PathBuf {
        home(self.name(), self.revision).with_extension("log")
    }
}

impl Bench<'_> {
    /// Gives the commit, if there is one. The inner error is the submission's own.
    fn fill(&mut self, source: &Source) -> Result<Result<Option<String>, String>> {
        let copied = match source {
            Source::Git(repository) => return Ok(repository.fetch(self)?.map(Some)),
            Source::Folder(folder) => copy(folder, &self.folder)?,
            Source::Files(files) => {
                let copies = files.iter().map(|(path, name)| copy(path, &self.folder.join(name)));
                copies.collect::<Result<Vec<_>>>()?.into_iter().collect()
            }
            _ => Ok(()),
        };
        if let Err(cause) = copied {
            return Ok(Err(cause));
        }
        // Beside a bot an archive is its data. With no bot it is the submission.
        if !super::find::holds_bot(&self.folder, self.workshop.game.info()) {
            for packed in files::visible_entries(&self.folder)?
                .iter()
                .filter(|entry| archive::is_archive(entry))
            {
                // A link could lead the archive's members out of the folder.
                let into = self.folder.join(archive::stem(packed));
                let into = if fs::create_dir(&into).is_ok() {
                    into
                } else {
                    tempfile::Builder::new().prefix("unpacked").tempdir_in(&self.folder)?.keep()
                };
                if let Err(cause) = archive::unpack(packed, &into, SUBMISSION_LIMITS)?
                    .and_then(|()| check_size(&self.folder))
                {
                    files::remove_folder(&into)?;
                    return Ok(Err(format!("{}: {cause}", printable(&file_name(packed)))));
                }
            }
        }
        Ok(Ok(None))
    }

    /// Runs a student's command, limited and isolated. Gives its output, or what went wrong.
    pub fn run(&mut self, words: &[&str], shown: &[PathBuf]) -> Result<Result<String, String>> {
        self.run_under(self.workshop.mechanisms, words, shown)
    }

    /// Runs a command of ours that needs the network and the user's keys.
    pub fn run_trusted(&mut self, words: &[&str]) -> Result<Result<String, String>> {
        self.run_under(Mechanisms::NONE, words, &[])
    }

    fn run_under(
        &mut self,
        mechanisms: Mechanisms,
        words: &[&str],
        shown: &[PathBuf],
    ) -> Result<Result<String, String>> {
        let sandbox = Sandbox::open(SandboxSpec {
            folder: self.folder.clone(),
            access: Access::Writable,
            hidden: self.workshop.hidden.clone(),
            shown: shown.to_vec(),
            cores: Vec::new(),
            mechanisms,
            disk: Some(BUILD_DISK),
            processes: BUILD_PROCESSES,
            channel: Channel::Pipes,
        })?;
        let environment = [
            // Plain messages, which the diagnosis reads.
            ("LC_MESSAGES", "C"),
            ("CARGO_TERM_COLOR", "never"),
            // The caches in the user's home cannot be written to.
            ("CCACHE_DISABLE", "1"),
            ("CARGO_TARGET_DIR", "target"),
            // Nobody is there to type a password, and `ext::` would run a roster's text.
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh"),
        ];
        let invocation = Invocation {
            words: words.iter().map(|&word| word.into()).collect(),
            environment: environment.map(|(name, value)| (name.into(), value.into())).into(),
        };
        let host = HostWatch::begin();
        let (ending, log) = run_to_end(
            sandbox,
            invocation,
            BatchLimits { time: self.workshop.time_limit, memory: BUILD_MEMORY },
        )?;
        let output = log.text();
        self.log += &format!("$ {}\n{output}[{ending}]\n", words.join(" "));
        match ending {
            BatchEnd::Exited(Exit::Status(0)) => return Ok(Ok(output)),
            BatchEnd::Exited(exit) => host.rule_out(exit, &self.folder)?,
            _ => {}
        }
        let clue = build::telling_line(&output).map(|line| format!(": {line}")).unwrap_or_default();
        Ok(Err(format!("{} {ending}{clue}", printable(words[0]))))
    }
}

/// Leaves out history, litter, build caches and any results that lie inside a submission.
pub fn is_submitted(root: &Path, inner: &Path) -> bool {
    let path = root.join(inner);
    let name = file_name(inner);
    let is_cache = name == "target" && path.with_file_name("Cargo.toml").exists();
    let is_litter = [".git", "__MACOSX", "__pycache__", ".DS_Store"].contains(&name.as_str());
    !is_cache && !is_litter && !Folder::is_ours(&path)
}

pub fn check_size(path: &Path) -> Result<(), String> {
    let limits = SUBMISSION_LIMITS;
    let inside =
        files::walk(path, |inner| is_submitted(path, inner)).flatten().map(|(_, file)| file);
    let mut bytes = 0;
    for (count, file) in path.metadata().into_iter().chain(inside).enumerate() {
        bytes += file.len();
        if count > limits.files || bytes > limits.bytes.0 {
            return Err(format!(
                "it is over the limit of {} or {} files; hand in only what the bot needs",
                limits.bytes, limits.files
            ));
        }
    }
    Ok(())
}

/// The inner error is the submission's own.
fn copy(from: &Path, to: &Path) -> Result<Result<(), String>> {
    if let Err(cause) = check_size(from) {
        return Ok(Err(cause));
    }
    let copied = match from.is_dir() {
        true => files::copy_folder(from, to, |inner| is_submitted(from, inner)),
        false => fs::copy(from, to).map(drop),
    };
    match copied {
        Ok(()) => Ok(Ok(())),
        Err(cause)
            if matches!(
                cause.kind(),
                io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound
            ) =>
        {
            Ok(Err(format!("its files cannot be read ({cause}); check their permissions")))
        }
        Err(cause) => Err(cause).with_context(|| format!("cannot copy {}", from.display())),
    }
}

/// A build that a power cut left half written would forfeit its team's games.
fn sync(home: &Path) -> io::Result<()> {
    for (inner, entry) in files::walk(home, |_| true).flatten() {
        if let Some(Ok(file)) =
            (entry.is_file() || entry.is_dir()).then(|| File::open(home.join(inner)))
        {
            file.sync_all()?;
        }
    }
    home.ancestors().take(2).try_for_each(files::sync_folder)
}
