//! Builds a copied submission with its own commands, `make` or Cargo.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::build_dir::BuildDir;
use super::choose_bot::{choose_bot, is_fresh, named_bot};
use super::error::BuildError;
use super::problem::Problem;
use super::repair::repair_files;
use super::warning::Warning;
use super::{crates, entry, java, overlay, python};
use crate::entrants::files::java::{Reach, bot_classes, checked_class};
use crate::entrants::files::kind::{FileKind, kind};
use crate::entrants::files::{command, project};
use crate::entrants::submission::{Commands, TEAM_FILE};
use crate::games;
use crate::model::{Access, Program, Protocol};
use crate::support::toml::TomlFile;
use crate::support::{Refusal, TextError, load_text};

/// The folder within the copy where the build runs. `given` are the commands of the team's row.
pub fn project_folder(dir: &mut BuildDir, given: &Commands) -> io::Result<PathBuf> {
    let form = &dir.context.game.info().hand_in;
    let has_run = given.run.is_some() || dir.context.class.run.is_some();
    let declared = if has_run { None } else { entry::project_folder(dir)? };
    Ok(if given.build.is_some() || given.run.is_some() {
        // A row's commands are written for the folder as the staff see it, so no project is sought.
        let unwrapped = project::unwrapped(&dir.folder, given);
        declared.filter(|declared| unwrapped.starts_with(declared)).unwrap_or(unwrapped)
    } else if form.python.as_ref().is_some_and(|entry| entry.loader.is_some()) {
        // The loader knows the course's layout, so it gets all that was handed in.
        dir.folder.clone()
    } else {
        declared.unwrap_or_else(|| likeliest_project(dir))
    })
}

fn likeliest_project(dir: &mut BuildDir) -> PathBuf {
    let (game, class, build) = (dir.context.game.info(), dir.context.class, dir.context.build());
    let projects = project::projects(&dir.folder, game);
    if projects.len() > 1 {
        dir.warnings.push(Warning::several_projects(&projects, &dir.folder));
    }
    let root = projects.into_iter().next().unwrap_or(dir.folder.clone());
    let has_recipe_elsewhere =
        dir.context.overlay().is_some() || build.is_some() || class.run.is_some();
    if !has_recipe_elsewhere || project::holds_bot(&root, game) {
        return root;
    }
    // The team handed in only source files. Go into the folders that wrap them, but stop above one
    // that the staff's files or commands expect.
    let commands = Commands { build, run: class.run.clone() };
    let inner = project::unwrapped(&root, &commands);
    let is_expected = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default();
        name == "src" || dir.context.overlay().is_some_and(|overlay| overlay.join(name).is_dir())
    };
    let expected =
        inner.ancestors().take_while(|folder| *folder != root).filter(is_expected).last();
    expected.and_then(Path::parent).unwrap_or(&inner).to_owned()
}

/// Builds the project and finds its bot. The commands of the team's row win over the class's, and
/// the class's win over those in the team's `testgame.toml`.
pub fn build(dir: &mut BuildDir, team: &str, given: Commands) -> Result<Program, BuildError> {
    let (game, class) = (dir.context.game.info(), dir.context.class);
    if let Some(overlay) = dir.context.overlay() {
        dir.log += "[the staff's files were laid over the submission]\n";
        overlay::lay_over(&overlay, &dir.folder)?;
    }
    let (own, class_build) = (own_commands(&dir.folder)?, dir.context.build());
    for (key, given, class, own) in [
        ("build", &given.build, &class_build, &own.build),
        ("run", &given.run, &class.run, &own.run),
    ] {
        if given.is_none() && class.is_some() && own.is_some() && class != own {
            dir.warnings.push(Warning::OwnCommandSetAside(key));
        }
    }
    let has_own_build = given.build.is_some() || own.build.is_some();
    let build = given.build.or(class_build).or(own.build);
    let run = given.run.or(class.run.clone()).or(own.run);
    repair_files(&dir.folder)?;
    if dir.context.game.package().is_some() {
        python::warn_of_requirements(dir);
    }

    let (protocol, words) = if game.hand_in.is_class() {
        build_class(dir, team, build, run)?
    } else {
        build_program(dir, team, (build, has_own_build), run)?
    };
    let folder = dir.folder.strip_prefix(dir.context.root).context("a build left its folder")?;
    let (folder, access) = (folder.into(), Access::Private);
    let program = Program { protocol, words, folder, access, shown: Vec::new(), habits: None };
    let view = dir.context.grants.map(|grants| grants.view_of(&program, dir.context.root));
    for command in command::seat_commands(&program.words).map_err(Problem::Instructions)? {
        if let Some(missing) = dir.missing_program(&command[0], &view.clone().unwrap_or_default()) {
            return Err(Problem::Missing(missing).into());
        }
        command::locate(&command[0], &dir.folder).map_err(Problem::Instructions)?;
    }
    if let Some(entry) = &game.hand_in.python {
        for command in command::seat_commands(&program.words).map_err(Problem::Instructions)? {
            python::import(dir, entry, command)?;
        }
    }
    Ok(program)
}

/// The Java class that a run command names, if it names one.
fn named_class(dir: &BuildDir, run: Option<&str>) -> Result<Option<String>, Problem> {
    let class = run.and_then(|run| run.strip_prefix("java:"));
    let check =
        |class| checked_class(class, &dir.folder, dir.context.game.info(), java::reach(dir));
    class.map(check).transpose().map_err(Problem::Instructions)
}

/// Builds a submission to a game whose bots are all classes or functions. Any build command comes
/// first, since it may make what the bot needs.
fn build_class(
    dir: &mut BuildDir,
    team: &str,
    build: Option<String>,
    run: Option<String>,
) -> Result<(Protocol, Vec<String>), BuildError> {
    let game = dir.context.game.info();
    if build.is_some() || !game.hand_in.is_java {
        match compile(dir, build.as_deref()) {
            // Nobody asked for this Makefile to be run, and it may only make the team's report.
            Err(BuildError::Team(Problem::BuildFailed(failure)))
                if build.is_none() && failure.missing.is_none() =>
            {
                dir.warnings.push(Warning::PartlyBuilt(failure));
            }
            built => built?,
        }
    }
    let words = match (named_class(dir, run.as_deref())?, run, &game.hand_in.python) {
        (Some(class), ..) => java::compile(dir, &class, Path::new("."))?,
        (None, Some(run), _) => return Ok(run_command(dir, &run).map_err(Problem::Instructions)?),
        (None, None, Some(entry)) => {
            return Ok((Protocol::default(), python::command(dir, entry, team)?));
        }
        (None, None, None) => {
            let entry = game.java.as_ref().map(|adapter| adapter.entry.clone()).unwrap_or_default();
            let class = java::choose_class(dir).ok_or(Problem::NoJavaBot(entry))?;
            java::compile(dir, &class, Path::new("."))?
        }
    };
    Ok((Protocol::named(Protocol::ADAPTED_CLASS), words))
}

/// Builds a submission to a game whose bots are programs, though it may take a Java class too.
fn build_program(
    dir: &mut BuildDir,
    team: &str,
    (build, has_own_build): (Option<String>, bool),
    run: Option<String>,
) -> Result<(Protocol, Vec<String>), BuildError> {
    // A Java bot is sought first, since its team's Makefile builds only the course's C++ stub.
    let java_class = match &run {
        None if !has_own_build => java::choose_class(dir),
        run => named_class(dir, run.as_deref())?,
    };
    if java_class.is_none() || build.is_some() {
        match compile(dir, build.as_deref()) {
            Err(BuildError::Team(Problem::BuildFailed(failure)))
                if java_class.is_some() && !has_own_build =>
            {
                dir.warnings.push(Warning::PartlyBuilt(failure));
            }
            built => built?,
        }
    }
    Ok(match (java_class, run) {
        (Some(class), _) => (Protocol::default(), java::compile(dir, &class, Path::new("."))?),
        (None, Some(run)) => run_command(dir, &run).map_err(Problem::Instructions)?,
        (None, None) => {
            let bot = match &dir.context.game.info().hand_in.files[..] {
                [] => choose_bot(&dir.folder, team)
                    .map_err(|problem| meant_for_another_game(&dir.folder).unwrap_or(problem)),
                paths => named_bot(&dir.folder, paths),
            }?;
            (Protocol::default(), command::words(&dir.folder, &bot).map_err(Problem::Instructions)?)
        }
    })
}

fn own_commands(folder: &Path) -> Result<Commands, BuildError> {
    let (file, shown) = (folder.join(TEAM_FILE), Path::new(TEAM_FILE));
    if !project::is_plain_file(&file) {
        return Ok(Commands::default());
    }
    let text = load_text(&file).map_err(|cause| match cause {
        // We made this copy ourselves, so its team cannot have made it unreadable.
        TextError::Unreadable(cause) => BuildError::from(cause),
        cause => Problem::Instructions(cause.about(shown)).into(),
    })?;
    let commands = TomlFile::parse(&text, shown, &[]).and_then(|file| file.read());
    Ok(commands.map_err(Problem::Instructions)?)
}

fn meant_for_another_game(folder: &Path) -> Option<Problem> {
    let game = games::all()
        .into_iter()
        .find(|game| !bot_classes(folder, game.info(), Reach::UsualPlaces).is_empty())?;
    Some(Problem::OtherGame(game.info().name.clone()))
}

fn run_command(dir: &BuildDir, run: &str) -> Result<(Protocol, Vec<String>), Refusal> {
    let (protocol, words) = match command::parse_command(run, dir.context.game.info())? {
        Some(command) => command,
        None => (Protocol::default(), command::split(run)?),
    };
    dir.context.game.check_protocol(&protocol, dir.context.rules)?;
    let mut commands = Vec::new();
    for command in command::seat_commands(&words)? {
        let mut command = command.to_vec();
        let first = PathBuf::from(command[0].trim_start_matches("./"));
        if first.is_relative() && dir.folder.join(&first).is_file() {
            command.splice(..1, command::words(&dir.folder, &first)?);
        }
        commands.push(command);
    }
    Ok((protocol, commands.join(&Program::OR.to_owned())))
}

fn compile(dir: &mut BuildDir, own: Option<&str>) -> Result<(), BuildError> {
    let is_crate = dir.folder.join("Cargo.toml").is_file();
    // Without isolation a build has the network, and Cargo fetches for itself.
    let needs_crates = is_crate && own != Some("") && dir.context.mechanisms.any();
    let unfetched = if needs_crates { crates::fetch(dir)? } else { None };
    let built = match own {
        Some("") => return Ok(()),
        Some(command) => {
            let words = command::split(command).map_err(Problem::Instructions)?;
            dir.run(&words.iter().map(String::as_str).collect::<Vec<_>>(), &[])
        }
        // Going on past an error gets the bot built even if one of the course's tools is not.
        None if project::makefile(&dir.folder).is_some() => dir.run(&["make", "--keep-going"], &[]),
        None if needs_crates => dir.run(&["cargo", "build", "--release", "--offline"], &[]),
        None if is_crate => dir.run(&["cargo", "build", "--release"], &[]),
        None => return Ok(()),
    };
    let Err(failure) = built else { return Ok(()) };
    let failure = failure.unless_host()?;
    let bot = project::declared_bot(&dir.folder);
    if !bot.is_some_and(|bot| kind(&bot) == FileKind::Native && is_fresh(&bot)) {
        dir.warnings.extend(unfetched);
        return Err(Problem::BuildFailed(failure).into());
    }
    dir.warnings.push(Warning::PartlyBuilt(failure));
    Ok(())
}
