//! Turns a submission into an entrant: a program to launch, or the reason that there is none.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::build_dir::{BuildContext, BuildDir, cargo_home};
use super::error::BuildError;
use super::problem::Problem;
use super::warning::Warning;
use super::{compile, copy, diagnosis, git, java};
use crate::entrants::files::command::locate;
use crate::entrants::files::digest::file_digest;
use crate::entrants::files::project;
use crate::entrants::submission::{Commands, Source, Submission};
use crate::model::{Contestant, Entrant, HandIn, Launch, Program, VERSION, build_dir};
use crate::support::files;

/// What a game record gives as a built-in player's build.
pub fn builtin_build() -> String {
    format!("testgame {VERSION}")
}

/// A built-in player as an opponent outside any tournament, under its own name.
pub fn builtin_contestant(player: &str) -> Contestant {
    Contestant {
        name: player.into(),
        build: builtin_build(),
        launch: Launch::Builtin(player.into()),
    }
}

/// Whether a game's record gives this build to a built-in player, of any release.
pub fn is_builtin_build(build: &str) -> bool {
    build.starts_with("testgame ")
}

/// Builds a submission. A team whose build fails comes back as an entrant that forfeits, so an
/// error always means that the host has failed.
pub fn prepare(context: BuildContext, submission: Submission, revision: u32) -> Result<Entrant> {
    let Submission {
        name: team, alias, source, commands, identifiers, members, mut origin, ..
    } = submission;
    let (name, real_name) = alias.map_or((team.clone(), None), |alias| (alias, Some(team.clone())));
    let home = context.root.join(build_dir(&name, revision));
    let mut dir = BuildDir::new(context, home.clone());
    let (mut retry_build, mut is_ungradable) = (false, false);
    let mut fetched = Fetched::default();
    let (launch, build) = match source {
        Source::Human => (Launch::Human, "human".into()),
        Source::Guest(address) => (Launch::Guest(address), "unknown".into()),
        Source::Builtin(builtin) => (Launch::Builtin(builtin), builtin_build()),
        Source::NotSubmitted => {
            (Launch::Broken("nothing was submitted; give it a path or url".into()), "none".into())
        }
        Source::Unusable(cause) => {
            is_ungradable = true;
            (Launch::Broken(cause), "none".into())
        }
        Source::InPlace(program) => {
            let file = match &origin.live_file {
                Some(file) => file.clone(),
                None => locate(&program.words[0], &program.folder)?,
            };
            dir.warnings.extend(project::newer_source(&file).map(Warning::OlderThanSource));
            (Launch::Program(program), format!("sha256:{}", file_digest(&file)?))
        }
        source => {
            let cannot_write = || format!("cannot write to {}", home.display());
            files::remove_folder(&home)
                .and_then(|()| files::remove_folder(&dir.cargo_home))
                .and_then(|()| fs::create_dir_all(&home))
                .with_context(cannot_write)?;
            let launch = match fetch_and_build(&mut dir, &source, &team, commands, &mut fetched) {
                Ok(program) => Launch::Program(program),
                Err(BuildError::Team(problem)) => {
                    is_ungradable = problem.is_for_the_staff()
                        || dir.warnings.iter().any(Warning::is_failed_fetch);
                    retry_build = is_ungradable || problem.may_need_installing();
                    Launch::Broken(problem.to_string())
                }
                Err(BuildError::Host(cause)) => return Err(cause),
            };
            // With no fingerprint, the next run tries the repository again.
            if fetched.hand_in.is_none() && matches!(source, Source::Git(_)) {
                origin.fingerprint.clear();
            }
            fs::write(home.with_extension("log"), &dir.log)
                // A build that a power cut left half written would forfeit its team's games.
                .and_then(|()| files::sync_all_in(&home))
                .with_context(cannot_write)?;
            let commit = fetched.hand_in.as_ref().map(|one| format!("git:{} ", one.commit));
            let digest = files::digest(&home, |_| true).unwrap_or_default();
            (launch, format!("{}sha256:{digest}", commit.unwrap_or_default()))
        }
    };
    let guesses = dir.warnings.iter().filter(|warning| warning.is_a_guess());
    Ok(Entrant {
        contestant: Contestant { name, build, launch },
        revision,
        origin,
        identifiers,
        warnings: dir.warnings.iter().map(ToString::to_string).collect(),
        guesses: guesses.map(ToString::to_string).collect(),
        members,
        hand_in: fetched.hand_in,
        contents_hash: fetched.contents_hash,
        starts: None,
        runs_builtin: None,
        built_in: Some(context.root.into()),
        retry_build,
        is_ungradable,
        real_name,
        since_round: 0,
    })
}

/// Makes the entrant for a submission whose build the host has failed. The team is not graded, and
/// the next run builds it again.
pub fn set_aside(
    context: BuildContext,
    submission: Submission,
    revision: u32,
    cause: &anyhow::Error,
) -> Result<Entrant> {
    let is_repository = matches!(submission.source, Source::Git(_));
    let source = Source::Unusable(String::new());
    let mut entrant = prepare(context, Submission { source, ..submission }, revision)?;
    entrant.wait_for_staff(Problem::Host(format!("{cause:#}")).to_string());
    if is_repository {
        entrant.origin.fingerprint.clear();
    }
    // The half-made copy may be what has filled the disk, which the other teams need.
    let home = context.root.join(entrant.build_dir());
    _ = files::remove_folder(&cargo_home(&home));
    _ = files::remove_folder(&home);
    Ok(entrant)
}

/// What is on record about a submission even if its build fails.
#[derive(Default)]
struct Fetched {
    hand_in: Option<HandIn>,
    contents_hash: Option<String>,
}

fn fetch_and_build(
    dir: &mut BuildDir,
    source: &Source,
    team: &str,
    commands: Commands,
    fetched: &mut Fetched,
) -> Result<Program, BuildError> {
    match source {
        Source::JavaClass { class, folder } => return java::in_place(dir, class, folder),
        Source::Git(repository) => fetched.hand_in = Some(git::check_out(dir, repository)?),
        Source::Folder(folder) => copy::copy_all(dir, &[(folder.clone(), String::new())])?,
        Source::Files(files) => copy::copy_all(dir, files)?,
        _ => unreachable!("nothing else is built"),
    }
    dir.remove_links_that_lead_out()?;
    git::warn_of_pointers(dir);
    dir.folder = compile::project_folder(dir, &commands)?;
    if !files::visible_entries(&dir.folder)?.is_empty() {
        fetched.contents_hash = file_digest(&dir.folder).ok();
    }
    compile::build(dir, team, commands)
}

/// The lines of an entrant's build log that best show why the build failed.
pub fn log_excerpt(root: &Path, entrant: &Entrant) -> String {
    let log = fs::read(root.join(entrant.build_log())).unwrap_or_default();
    diagnosis::excerpt(&String::from_utf8_lossy(&log), entrant.problem().unwrap_or_default())
}
