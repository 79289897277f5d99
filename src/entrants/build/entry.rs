//! Finds the project in a submission from the code that the game declares to be the bot.
//!
//! This comes before any guess at the layout, so that a package is never taken for a wrapping
//! folder, and no script or Makefile elsewhere can draw the build away.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::build_dir::BuildDir;
use super::warning::Warning;
use crate::entrants::files::java::{self, Reach};
use crate::entrants::files::project;
use crate::entrants::files::search::files_named;
use crate::games::custom::python_entry::PythonEntry;
use crate::support::files::{self, file_name};

/// The folder in which the bot is built and run. `None` if the game declares no class or function,
/// or if the submission lacks it, as it may until the overlay and the build have been applied.
pub fn project_folder(dir: &mut BuildDir) -> io::Result<Option<PathBuf>> {
    let game = dir.context.game.info();
    let mut roots = Vec::new();
    if let Some(entry) = game.hand_in.python.as_ref().filter(|entry| entry.loader.is_none()) {
        let mut found = files_named(&dir.folder, &entry.files);
        if found.is_empty() && !is_in_overlay(dir, entry) {
            put_in_package(dir, entry)?;
            found = files_named(&dir.folder, &entry.files);
        }
        roots.extend(found.iter().map(|file| entry.root_of(file)));
    } else if let Some(adapter) = game.java.as_ref().filter(|_| game.hand_in.is_java) {
        let bots = java::bots(&dir.folder, adapter, Reach::Everywhere);
        let is_as_good = |bot: &&java::BotClass| {
            bot.class == bots[0].class && bot.root.iter().count() == bots[0].root.iter().count()
        };
        roots
            .extend(bots.iter().filter(is_as_good).map(|bot| java_project(&bot.root, &dir.folder)));
    }
    let Some(root) = roots.first() else { return Ok(None) };
    if roots.len() > 1 {
        dir.warnings.push(Warning::several_projects(&roots, &dir.folder));
    }
    // `file` does not say where the project starts, so there the outermost folder with code does.
    let is_open = game.hand_in.python.as_ref().is_some_and(|entry| !entry.are_whole_names);
    let is_project =
        |folder: &&Path| project::has_recipe(folder) || is_open && project::holds_bot(folder, game);
    let around = root.ancestors().take_while(|folder| folder.starts_with(&dir.folder));
    Ok(Some(around.filter(is_project).last().unwrap_or(root).to_owned()))
}

fn is_in_overlay(dir: &BuildDir, entry: &PythonEntry) -> bool {
    let overlay = dir.context.overlay();
    overlay.is_some_and(|overlay| entry.files.iter().any(|file| overlay.join(file).is_file()))
}

/// The project whose sources start at `root`, which may be its `src`.
fn java_project(root: &Path, copy: &Path) -> PathBuf {
    let usual = java::ROOTS.iter().rev().find(|usual| root.ends_with(usual));
    let project = usual.and_then(|usual| root.ancestors().nth(Path::new(usual).iter().count()));
    project.filter(|project| project.starts_with(copy)).unwrap_or(root).into()
}

/// A team may hand in what its package holds, without the package's own folder. This moves those
/// files into folders of the declared names, so that they are imported as the course imports them.
fn put_in_package(dir: &mut BuildDir, entry: &PythonEntry) -> io::Result<()> {
    // A module is a surer sign than an `__init__.py`, which any package has.
    let mut declared: Vec<_> = entry.files.iter().collect();
    declared.sort_by_key(|file| file.ends_with("__init__.py"));
    let cuts = declared.into_iter().flat_map(|file| {
        let packages = file.ancestors().skip(1).filter(|up| up.file_name().is_some());
        let cuts: Vec<_> =
            packages.flat_map(|up| file.strip_prefix(up).map(|rest| (up, rest))).collect();
        cuts.into_iter().rev()
    });
    let top = project::unwrapped(&dir.folder, &Default::default());
    let found = cuts.into_iter().find_map(|(package, rest)| {
        let file = files_named(&dir.folder, &[rest.into()]).into_iter().next()?;
        let folder = file.ancestors().nth(rest.iter().count())?.to_owned();
        (folder == top || rest != Path::new("__init__.py")).then_some((package, folder))
    });
    let Some((package, folder)) = found else { return Ok(()) };
    let is_whole_copy = folder == dir.folder;
    let parent = folder.parent().filter(|_| !is_whole_copy).unwrap_or(&folder);
    let place = parent.join(package);
    // Whatever has the package's name already could be a link that leads out of the copy.
    let outermost = parent.join(package.iter().next().unwrap_or_default());
    if !is_whole_copy && outermost.symlink_metadata().is_ok() {
        return Ok(());
    }
    let aside = dir.folder.with_extension("moving");
    files::remove_folder(&aside)?;
    fs::rename(&folder, &aside)?;
    fs::create_dir_all(place.parent().unwrap_or(parent))?;
    fs::rename(&aside, &place)?;
    let was = (!is_whole_copy).then(|| file_name(&folder));
    dir.warnings.push(Warning::PutInPackage {
        package: package.into(),
        was,
        is_all: folder == top,
    });
    Ok(())
}
