//! Finds the project in what a team handed in, and reads what its Makefile says.

use std::path::{Path, PathBuf};

use super::archive;
use super::java::{self, Reach};
use super::kind::{FileKind, kind};
use crate::entrants::submission::{Commands, TEAM_FILE};
use crate::games::Info;
use crate::support::files::{extension, file_name, visible_entries};
use crate::support::read_text;

/// How many wrapping folders are looked through.
const MAX_DEPTH: usize = 4;

/// Whether the path is a file and not a link. A link could lead to a file that we can read and the
/// team must not.
pub fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file())
}

pub fn makefile(folder: &Path) -> Option<PathBuf> {
    let names = ["GNUmakefile", "makefile", "Makefile"];
    names.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

/// Whether the folder says how it is built.
pub fn has_recipe(folder: &Path) -> bool {
    makefile(folder).is_some()
        || ["Cargo.toml", TEAM_FILE].iter().any(|name| folder.join(name).is_file())
}

/// Whether the file is a tool that the course's Makefile builds or ships beside the bot.
pub fn is_course_tool(file: &Path) -> bool {
    let name = file_name(file).to_lowercase();
    ["testgame", "testminimax", "othelloframework.jar"].iter().any(|tool| name.ends_with(tool))
}

pub fn is_named_like_a_bot(file: &Path, team: &str) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    ["player", "bot", "main", "run", &team.to_lowercase()].contains(&stem.as_str())
}

pub fn could_be_bot(file: &Path) -> bool {
    file.is_file()
        && !is_course_tool(file)
        && !matches!(kind(file), FileKind::Text | FileKind::Data)
}

pub fn holds_bot(folder: &Path, game: &Info) -> bool {
    has_recipe(folder)
        || visible_entries(folder)
            .is_ok_and(|entries| entries.iter().any(|entry| could_be_bot(entry)))
        || holds_entry(folder, game)
        || !java::bot_classes(folder, game, Reach::UsualPlaces).is_empty()
}

/// Whether the file that the game declares to be the bot lies at its declared path from this folder.
pub fn holds_entry(folder: &Path, game: &Info) -> bool {
    game.hand_in.files.iter().any(|file| folder.join(file).is_file())
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut entries = visible_entries(folder).unwrap_or_default();
    entries.retain(|entry| entry.is_dir() && !entry.is_symlink() && entry.to_str().is_some());
    entries
}

/// The shallowest folder that holds something to build or run, and the first by name if several do.
pub fn project_root(handed_in: &Path, game: &Info) -> PathBuf {
    projects(handed_in, game).into_iter().next().unwrap_or(handed_in.to_owned())
}

/// The shallowest folders that hold a project. Those with a recipe are preferred to those without.
pub fn projects(handed_in: &Path, game: &Info) -> Vec<PathBuf> {
    let mut level = vec![handed_in.to_owned()];
    for _ in 0..=MAX_DEPTH {
        let any_has_recipe = level.iter().any(|folder| has_recipe(folder));
        let is_project = |folder: &&PathBuf| {
            if any_has_recipe { has_recipe(folder) } else { holds_bot(folder, game) }
        };
        let found: Vec<_> = level.iter().filter(is_project).cloned().collect();
        if !found.is_empty() {
            return found;
        }
        level = level.iter().flat_map(|folder| subfolders(folder)).collect();
    }
    Vec::new()
}

/// Goes into a lone wrapping folder, unless the commands name it.
pub fn unwrapped(handed_in: &Path, commands: &Commands) -> PathBuf {
    let is_named = |folder: &Path| {
        let lines = commands.build.iter().chain(&commands.run);
        lines.flat_map(|line| line.split([' ', '/', ':'])).any(|word| word == file_name(folder))
    };
    let loose_files = visible_entries(handed_in).unwrap_or_default();
    let has_own_files =
        loose_files.iter().any(|entry| entry.is_file() && !archive::is_archive(entry));
    match &subfolders(handed_in)[..] {
        [wrapper] if !has_own_files && !is_named(wrapper) => unwrapped(wrapper, commands),
        _ => handed_in.to_owned(),
    }
}

/// The name of a C or C++ file that has changed since `make` built this program beside it. The
/// course's own tools are not part of a bot, so their sources do not count.
pub fn newer_source(program: &Path) -> Option<PathBuf> {
    let changed = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
    let folder = program.parent().filter(|folder| makefile(folder).is_some())?;
    let built = changed(program).filter(|_| kind(program) == FileKind::Native)?;
    let is_newer_source = |file: &PathBuf| {
        ["c", "cc", "cpp", "h", "hpp"].contains(&&*extension(file))
            && !is_course_tool(&file.with_extension(""))
            && changed(file) > Some(built)
    };
    visible_entries(folder)
        .ok()?
        .into_iter()
        .find(is_newer_source)
        .map(|file| file_name(&file).into())
}

/// The file that the Makefile's `PLAYERNAME` names, if it exists.
pub fn declared_bot(folder: &Path) -> Option<PathBuf> {
    let text = read_text(&makefile(folder)?).ok()?;
    let value = |line: &str| {
        let rest = line.trim().strip_prefix("PLAYERNAME")?;
        let value = rest.trim_start_matches([' ', '\t', ':', '?']).strip_prefix('=')?;
        Some(value.split('#').next()?.trim().to_owned())
    };
    let name = text.lines().filter_map(value).next_back()?;
    [".", "bin", "build"]
        .iter()
        .map(|place| folder.join(place).join(&name))
        .find(|file| is_plain_file(file) && file.starts_with(folder))
}
