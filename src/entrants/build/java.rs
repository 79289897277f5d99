//! Compiles a bot that is a Java class. Each plays in its own JVM, behind the game's adapter.

use std::fs;
use std::path::Path;

use anyhow::{Context, anyhow};

use super::build_dir::BuildDir;
use super::error::{BuildError, CommandError};
use super::problem::Problem;
use super::warning::Warning;
use crate::entrants::files::java::{ROOTS, Reach, Source, bot_classes, files_of, jars, sources};
use crate::games::JavaAdapter;
use crate::model::{Access, Program, Protocol};
use crate::support::files::{self, extension, file_name};

const OUTPUT: &str = JavaAdapter::CLASSES;
const JAVAC: [&str; 5] = ["javac", "-nowarn", "-proc:none", "-encoding", "UTF-8"];

/// Where every bot is a class, a whole submission is searched. Elsewhere a class has to lie in a
/// usual place, since it takes the place of the team's program.
pub fn reach(dir: &BuildDir) -> Reach {
    if dir.context.game.info().hand_in.is_java { Reach::Everywhere } else { Reach::UsualPlaces }
}

/// The class that is likeliest to be the bot.
pub fn choose_class(dir: &mut BuildDir) -> Option<String> {
    let mut classes = bot_classes(&dir.folder, dir.context.game.info(), reach(dir)).into_iter();
    let chosen = classes.next()?;
    let others: Vec<_> = classes.collect();
    if !others.is_empty() {
        dir.warnings.push(Warning::SeveralJavaBots { chosen: chosen.clone(), others });
    }
    Some(chosen)
}

fn write(file: &Path, text: &str) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text))
}

/// Compiles the adapter and the course's classes, and gives their class path from [`OUTPUT`].
fn compile_adapter(dir: &mut BuildDir, adapter: &JavaAdapter) -> Result<Vec<String>, BuildError> {
    let own = (format!("{}.java", adapter.class), adapter.source.into());
    let mut paths = Vec::new();
    for (file, source) in [&own].into_iter().chain(&adapter.stand_ins) {
        let path = format!("{OUTPUT}/adapter-sources/{file}");
        write(&dir.folder.join(&path), source)?;
        paths.push(path);
    }
    let mut class_path = vec!["adapter".to_owned()];
    for jar in &adapter.jars {
        let copy = format!("adapter/{}", file_name(jar));
        fs::copy(jar, dir.folder.join(OUTPUT).join(&copy))?;
        class_path.push(copy);
    }
    let (classes, libraries) = (format!("{OUTPUT}/adapter"), within(OUTPUT, &class_path));
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    if let Err(failure) =
        dir.run(&[&JAVAC[..], &["-d", &classes, "-cp", &libraries], &paths].concat(), &[])
    {
        // None of the team's code is in this command.
        let failure = failure.unless_host()?;
        let way_out = match dir.context.game.package() {
            Some(_) => "the sources in the game's shared/ have to compile, with a JDK on the PATH",
            None => "Java entries need a working JDK on the PATH",
        };
        return Err(match failure.missing {
            Some(missing) => Problem::Missing(*missing).into(),
            None => anyhow!("{failure}; {way_out}").into(),
        });
    }
    files::remove_folder(&dir.folder.join(OUTPUT).join("adapter-sources"))?;
    Ok(class_path)
}

fn within(folder: &str, class_path: &[String]) -> String {
    class_path.iter().map(|entry| format!("{folder}/{entry}")).collect::<Vec<_>>().join(":")
}

/// Runs javac on `bot`, from copies of the sources that are in UTF-8 and in their packages'
/// folders. So it matters neither how the team saved a file, nor where.
fn compile_sources(
    dir: &mut BuildDir,
    (bot, all): (&Source, &[Source]),
    (class_path, roots): (&str, &str),
    project: &Path,
) -> Result<(), CommandError> {
    let copies = format!("{OUTPUT}/sources");
    let copy_of = |source: &Source| format!("{copies}/{}", source.proper_path().display());
    // Of two files that declare one class, the one nearest to the bot is written last, and stays.
    let mut in_order: Vec<_> = all.iter().rev().collect();
    in_order.sort_by_key(|source| source.root() == bot.root());
    in_order.push(bot);
    for source in &in_order {
        write(&dir.folder.join(copy_of(source)), &source.text).context("cannot copy a source")?;
    }
    let (classes, source_path) = (format!("{OUTPUT}/entry"), format!("{copies}:{roots}"));
    let paths = ["-d", &classes, "-cp", class_path, "-sourcepath", &source_path, &copy_of(bot)];
    let shown = if project.is_absolute() { vec![project.to_owned()] } else { Vec::new() };
    let mut ran = dir.run(&[&JAVAC[..], &["-Xprefer:source"], &paths].concat(), &shown);
    files::remove_folder(&dir.folder.join(&copies)).context("cannot remove a source")?;
    if let Err(CommandError::Failed(failed)) = &mut ran {
        let folder = dir.folder.join(project);
        for text in [&mut dir.log, &mut failed.output].into_iter().chain(&mut failed.clue) {
            for source in in_order.iter().rev() {
                let own = source.file.strip_prefix(&folder).or(source.file.strip_prefix(&dir.home));
                let own = own.unwrap_or(&source.file);
                *text = text.replace(&copy_of(source), &own.to_string_lossy());
            }
        }
    }
    ran.map(drop)
}

/// Compiles the adapter into the build, and gives the command that plays `class` from `project`.
pub fn compile(dir: &mut BuildDir, class: &str, project: &Path) -> Result<Vec<String>, BuildError> {
    let adapter =
        dir.context.game.info().java.as_ref().context("this game has no Java interface")?;
    let output = dir.folder.join(OUTPUT);
    // The team may have handed in a link by that name.
    let _ = fs::remove_file(&output);
    files::remove_folder(&output)?;
    for part in ["entry", "adapter"] {
        fs::create_dir_all(output.join(part))?;
    }
    let ours = compile_adapter(dir, adapter)?;

    let folder = dir.folder.join(project);
    let from_dir = |file: &Path| {
        project.join(file.strip_prefix(&folder).unwrap_or(file)).display().to_string()
    };
    let mut class_path: Vec<String> =
        ROOTS.iter().map(|root| project.join(root).display().to_string()).collect();
    let roots = class_path.join(":");
    class_path.extend(jars(&folder).iter().map(|jar| from_dir(jar)));
    let class_path = class_path.join(":");

    let mut all = match reach(dir) {
        Reach::Everywhere if project.is_relative() => sources(&dir.home, Reach::Everywhere),
        _ => sources(&folder, Reach::UsualPlaces),
    };
    all.sort_by_key(|source| !source.file.starts_with(&folder));
    if let Some(bot) = all.iter().find(|source| source.declared.class == class) {
        let whole_path = format!("{class_path}:{}", within(OUTPUT, &ours));
        let is_compiled = files_of(class, &folder).iter().any(|file| extension(file) == "class");
        match compile_sources(dir, (bot, &all), (&whole_path, &roots), project) {
            Err(failure) if !is_compiled => return Err(failure.blame(Problem::JavaFailed)),
            Err(failure) => {
                // The classes that did compile may not fit those that were handed in.
                files::remove_folder(&output.join("entry"))?;
                dir.warnings.push(Warning::HandedInClassesPlay(failure.unless_host()?));
            }
            Ok(()) => {}
        }
    }
    let output = if project.is_absolute() { output.display().to_string() } else { OUTPUT.into() };
    let class_path = format!("{output}/entry:{class_path}:{}", within(&output, &ours));
    let words = ["java", "-Djava.awt.headless=true", "-cp", &class_path, adapter.class, class];
    Ok(words.map(String::from).into())
}

/// A class that plays from the user's own folder, which is not copied.
pub fn in_place(dir: &mut BuildDir, class: &str, folder: &Path) -> Result<Program, BuildError> {
    let is_custom = dir.context.game.info().hand_in.is_java;
    Ok(Program {
        protocol: if is_custom {
            Protocol::named(Protocol::ADAPTED_CLASS)
        } else {
            Protocol::default()
        },
        words: compile(dir, class, folder)?,
        folder: folder.to_owned(),
        access: Access::ReadOnly,
        shown: vec![dir.folder.clone()],
        habits: None,
    })
}
