//! Compiles a bot that is a Java class. Each plays in its own JVM, behind the game's adapter.

use std::fs;
use std::path::Path;

use anyhow::{Context, anyhow};

use super::build_dir::BuildDir;
use super::error::BuildError;
use super::problem::Problem;
use super::warning::Warning;
use crate::entrants::files::java::{ROOTS, bot_classes, files_of, jars};
use crate::model::{Access, Program, Protocol};
use crate::support::files::{self, extension};

/// The folder for compiled classes. The bot's go in `entry`, and ours in `adapter`.
const OUTPUT: &str = ".testgame-classes";

/// The longest class that implements the game's interface.
pub fn choose_class(dir: &mut BuildDir) -> Option<String> {
    let mut classes = bot_classes(&dir.folder, dir.context.game.info()).into_iter();
    let chosen = classes.next()?;
    let others: Vec<_> = classes.collect();
    if !others.is_empty() {
        dir.warnings.push(Warning::SeveralJavaBots { chosen: chosen.clone(), others });
    }
    Some(chosen)
}

/// Compiles the adapter into the build, and gives the command that plays `class` from `project`.
pub fn compile(dir: &mut BuildDir, class: &str, project: &Path) -> Result<Vec<String>, BuildError> {
    let adapter =
        dir.context.game.info().java.as_ref().context("this game has no Java interface")?;
    let output = dir.folder.join(OUTPUT);
    // The team may have handed in a link by that name.
    let _ = fs::remove_file(&output);
    files::remove_folder(&output)?;
    let [own, ours] = ["entry", "adapter"].map(|part| format!("{OUTPUT}/{part}"));
    for part in [&own, &ours] {
        fs::create_dir_all(dir.folder.join(part))?;
    }
    let (adapter_file, mut our_sources) = (format!("{}.java", adapter.class), Vec::new());
    for (file, source) in
        [&(adapter_file, adapter.source.into())].into_iter().chain(&adapter.stand_ins)
    {
        let path = format!("{OUTPUT}/{file}");
        fs::write(dir.folder.join(&path), source)?;
        our_sources.push(path);
    }
    let our_sources: Vec<&str> = our_sources.iter().map(String::as_str).collect();

    let folder = dir.folder.join(project);
    let from_dir = |file: &Path| {
        project.join(file.strip_prefix(&folder).unwrap_or(file)).display().to_string()
    };
    let mut class_path: Vec<String> =
        ROOTS.iter().map(|root| project.join(root).display().to_string()).collect();
    let source_path = class_path.join(":");
    class_path.extend(jars(&folder).iter().map(|jar| from_dir(jar)));
    let class_path = class_path.join(":");
    let shown = if project.is_absolute() { vec![project.to_owned()] } else { Vec::new() };

    let javac = ["javac", "-nowarn", "-proc:none", "-encoding", "ISO-8859-1"];
    let ours_only = [&javac[..], &["-d", &ours, "-cp", &ours], &our_sources].concat();
    if let Err(failure) = dir.run(&ours_only, &[]) {
        // None of the team's code is in this command.
        let failure = failure.unless_host()?;
        return Err(match failure.missing {
            Some(missing) => Problem::Missing(*missing).into(),
            None => anyhow!("{failure}; Java entries need a working JDK on the PATH").into(),
        });
    }
    let forms = files_of(class, &folder);
    if let Some(source) = forms.iter().find(|file| extension(file) == "java") {
        let (class_path, source) = (format!("{class_path}:{ours}"), from_dir(source));
        let paths = ["-d", &own, "-cp", &class_path, "-sourcepath", &source_path, &source];
        match dir.run(&[&javac[..], &["-Xprefer:source"], &paths].concat(), &shown) {
            Err(failure) if forms.len() == 1 => return Err(failure.blame(Problem::JavaFailed)),
            Err(failure) => {
                // The classes that did compile may not fit those that were handed in.
                files::remove_folder(&dir.folder.join(&own))?;
                dir.warnings.push(Warning::HandedInClassesPlay(failure.unless_host()?));
            }
            Ok(_) => {}
        }
    }
    let output = if project.is_absolute() { output.display().to_string() } else { OUTPUT.into() };
    let class_path = format!("{output}/entry:{class_path}:{output}/adapter");
    let words = ["java", "-Djava.awt.headless=true", "-cp", &class_path, adapter.class, class];
    Ok(words.map(String::from).into())
}

/// A class that plays from the user's own folder, which is not copied.
pub fn in_place(dir: &mut BuildDir, class: &str, folder: &Path) -> Result<Program, BuildError> {
    Ok(Program {
        protocol: Protocol::default(),
        words: compile(dir, class, folder)?,
        folder: folder.to_owned(),
        access: Access::ReadOnly,
        shown: vec![dir.folder.clone()],
        habits: None,
    })
}
