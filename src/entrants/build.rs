//! Builds a copied submission with its own commands, `make` or Cargo, and says why it would not.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::config::{Config, TEAM_FILE};
use super::program::{self, Kind, kind};
use super::workshop::Bench;
use super::{Commands, find, java};
use crate::games;
use crate::model::spec::{Access, Program, Protocol};
use crate::support::error::BadInput;
use crate::support::files::{self, extension};
use crate::support::text::{printable, quote};

/// The time stamp of every binary that was handed in, so that `make` builds it again.
const STALE: Duration = Duration::from_secs(86_400);

/// The inner error is the team's own, with its fix.
pub fn build(bench: &mut Bench, team: &str, given: Commands) -> Result<Result<Program, String>> {
    match build_or_refuse(bench, team, given) {
        Err(cause) if cause.is::<BadInput>() => {
            Ok(Err(cause.to_string().replace(&format!("{}/", bench.folder.display()), "")))
        }
        built => built.map(Ok),
    }
}

fn build_or_refuse(bench: &mut Bench, team: &str, given: Commands) -> Result<Program> {
    let game = bench.workshop.game.info();
    // The staff's commands are written for the folder as they see it, wrappers and all.
    bench.folder = match (&given.build, &given.run) {
        (None, None) => find::project_root(&bench.folder, game),
        _ => find::unwrapped(&bench.folder, &given),
    };
    let own_file = bench.folder.join(TEAM_FILE);
    let own = if find::is_plain_file(&own_file) {
        Config::read(&own_file)?.commands()?
    } else {
        Commands::default()
    };
    let (build, run) = (given.build.or(own.build), given.run.or(own.run));
    ready_files(&bench.folder)?;

    // A Java team's Makefile builds the course's untouched C++ stub.
    let java_entry = match &run {
        Some(run) => run
            .strip_prefix("java:")
            .map(|class| java::checked_class(class, &bench.folder, game))
            .transpose()?,
        None if build.is_none() => java::choose_entry(bench),
        None => None,
    };
    if java_entry.is_none() || build.is_some() {
        compile(bench, build.as_deref())?;
    }
    let (protocol, words) = match (java_entry, run) {
        (Some(class), _) => {
            (Protocol::default(), java::compile(bench, &class, Path::new("."))?.map_err(BadInput)?)
        }
        (None, Some(run)) => own_command(bench, &run)?,
        (None, None) => {
            let bot = find::bot(&bench.folder, team).map_err(|cause| {
                BadInput(meant_for_another_game(&bench.folder).unwrap_or(cause))
            })?;
            (Protocol::default(), program::words(&bench.folder, &bot).map_err(BadInput)?)
        }
    };
    for command in program::seat_commands(&words)? {
        program::locate(&command[0], &bench.folder)?;
    }
    let folder = bench.folder.strip_prefix(bench.workshop.root)?.to_owned();
    Ok(Program { protocol, words, folder, access: Access::Private, shown: Vec::new() })
}

fn meant_for_another_game(folder: &Path) -> Option<String> {
    let game =
        games::all().into_iter().find(|game| !java::entries(folder, game.info()).is_empty())?;
    Some(format!("it holds a Java entry for {0}; add --game {0}", game.info().name))
}

fn own_command(bench: &Bench, run: &str) -> Result<(Protocol, Vec<String>)> {
    let workshop = bench.workshop;
    let (protocol, words) = match program::parse_command(run, workshop.game.info())? {
        Some(command) => command,
        None => (Protocol::default(), program::split(run)?),
    };
    workshop.game.check_protocol(&protocol, workshop.rules)?;
    let mut commands = Vec::new();
    for command in program::seat_commands(&words)? {
        let mut command = command.to_vec();
        let first = PathBuf::from(command[0].trim_start_matches("./"));
        if first.is_relative() && bench.folder.join(&first).is_file() {
            command.splice(..1, program::words(&bench.folder, &first).map_err(BadInput)?);
        }
        commands.push(command);
    }
    Ok((protocol, commands.join(&Program::OR.to_owned())))
}

/// Archives lose executable bits, and checkouts make old binaries look as new as their source.
fn ready_files(folder: &Path) -> Result<()> {
    for (inner, _) in files::walk(folder, |_| true).flatten().filter(|(_, file)| file.is_file()) {
        let path = folder.join(inner);
        let kind = kind(&path);
        if matches!(kind, Kind::Native | Kind::Script(_)) {
            fs::set_permissions(&path, Permissions::from_mode(0o755))?;
        }
        if matches!(kind, Kind::Native | Kind::Foreign(_)) || extension(&path) == "o" {
            File::open(&path)?.set_modified(SystemTime::UNIX_EPOCH + STALE)?;
        }
    }
    Ok(())
}

/// Whether the build made this binary, as against the team having handed it in.
pub fn is_fresh(file: &Path) -> bool {
    file.metadata()
        .and_then(|file| file.modified())
        .is_ok_and(|at| at != SystemTime::UNIX_EPOCH + STALE)
}

fn compile(bench: &mut Bench, own: Option<&str>) -> Result<()> {
    let failure = match own {
        Some("") => None,
        Some(command) => bench
            .run(&program::split(command)?.iter().map(String::as_str).collect::<Vec<_>>(), &[])?
            .err(),
        // Going on past an error gets the bot built even if one of the course's tools is not.
        None if find::makefile(&bench.folder).is_some() => {
            bench.run(&["make", "--keep-going"], &[])?.err()
        }
        None if bench.folder.join("Cargo.toml").is_file() => cargo(bench)?.err(),
        None => None,
    };
    let Some(failure) = failure else { return Ok(()) };
    if find::declared_bot(&bench.folder)
        .is_some_and(|bot| kind(&bot) == Kind::Native && is_fresh(&bot))
    {
        bench.warnings.push(format!("the bot was built, but {failure}"));
        return Ok(());
    }
    Err(BadInput(format!("the build failed: {failure}; {}", fix_for(&failure))).into())
}

fn cargo(bench: &mut Bench) -> Result<Result<String, String>> {
    // Fetching runs none of the team's code, as long as its own Cargo configuration is not read.
    let project = bench.folder.clone();
    let manifest = project.join("Cargo.toml");
    bench.folder = bench.workshop.root.to_owned();
    let fetched =
        bench.run_trusted(&["cargo", "fetch", "--manifest-path", &manifest.to_string_lossy()]);
    bench.folder = project;
    if let Err(cause) = fetched? {
        return Ok(Err(cause));
    }
    bench.run(&["cargo", "build", "--release", "--offline"], &[])
}

/// The line of a failed command's output that is most likely to say why.
pub fn telling_line(output: &str) -> Option<String> {
    const MARKS: [&str; 6] =
        ["error:", "error[", "fatal:", "undefined reference", "No such file", "***"];
    let marked = output.lines().find(|line| MARKS.iter().any(|mark| line.contains(mark)));
    let line = marked.or_else(|| output.lines().rfind(|line| !line.trim().is_empty()))?;
    Some(printable(&line.trim().chars().take(300).collect::<String>()))
}

fn fix_for(failure: &str) -> String {
    const FIXES: [(&[&str], &str); 6] = [
        (
            &["was not declared", "is not a member of", "does not name a", "incomplete type"],
            "a missing #include is the usual cause, as newer compilers include less by themselves",
        ),
        (
            &["No rule to make target", "can't create", "cannot open output"],
            "a file or folder that it needs was not handed in (git leaves out empty folders)",
        ),
        (
            &["cannot find -l"],
            "the library is not on this machine, so do without it or ask for it to be installed",
        ),
        (
            &["No such file", "not found"],
            "hand in the missing file or, if it is a compiler or a library, ask for it to be installed",
        ),
        (
            &["was stopped"],
            "the build has to stay within its limits, which --build-limit and docs/limits.md give",
        ),
        (&["undefined reference"], "define it, or add its source file to the Makefile"),
    ];
    let fix = FIXES.iter().find(|(signs, _)| signs.iter().any(|sign| failure.contains(sign)));
    fix.map_or_else(
        || format!("mend that, or give a {} command in {TEAM_FILE}", quote("build")),
        |(_, fix)| (*fix).into(),
    )
}
