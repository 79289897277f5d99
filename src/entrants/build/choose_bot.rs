//! Decides which file of a built project is the bot.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use super::problem::Problem;
use crate::entrants::files::kind::{FileKind, kind};
use crate::entrants::files::project::{
    could_be_bot, declared_bot, has_recipe, is_named_like_a_bot,
};
use crate::entrants::files::search::files_named;
use crate::support::files::{self, extension, file_name, is_executable};

/// The time stamp given to every binary that was handed in, so that `make` builds it again.
pub const HANDED_IN: Duration = Duration::from_secs(86_400);

/// Whether the build made this file, rather than the team handing it in.
pub fn is_fresh(file: &Path) -> bool {
    file.metadata().and_then(|file| file.modified()).is_ok_and(|at| at != UNIX_EPOCH + HANDED_IN)
}

/// Why a file may be the bot, from the strongest reason to the weakest.
#[derive(PartialEq, Eq, PartialOrd, Ord, Clone, Copy)]
enum BotSign {
    /// The Makefile's `PLAYERNAME`.
    Declared,
    /// A script such as `run.sh`, which starts any binary beside it.
    LauncherScript,
    FreshBinary,
    NamedExecutable,
    BinaryAtTop,
    NamedFile,
    ExecutableAtTop,
    FileAtTop,
    /// This includes a binary for another system, so that the team is told why it cannot run.
    AnyBinary,
}

fn strongest_sign(
    file: &Path,
    folder: &Path,
    team: &str,
    declared: Option<&Path>,
) -> Option<BotSign> {
    let kind = kind(file);
    if matches!(kind, FileKind::Foreign(_)) {
        return Some(BotSign::AnyBinary);
    }
    let (is_binary, at_top) = (kind == FileKind::Native, file.parent() == Some(folder));
    let is_named = at_top && is_named_like_a_bot(file, team);
    let is_script = matches!(kind, FileKind::Script(_)) && extension(file) != "py";
    let signs = [
        (BotSign::Declared, declared == Some(file) && is_fresh(file)),
        (BotSign::LauncherScript, is_named && is_script),
        (BotSign::FreshBinary, is_binary && is_fresh(file)),
        (BotSign::NamedExecutable, is_named && is_executable(file)),
        (BotSign::BinaryAtTop, is_binary && at_top),
        (BotSign::NamedFile, is_named),
        (BotSign::ExecutableAtTop, at_top && is_executable(file)),
        (BotSign::FileAtTop, at_top),
        (BotSign::AnyBinary, is_binary),
    ];
    signs.into_iter().find_map(|(sign, holds)| holds.then_some(sign))
}

/// The path within `folder` of the file that has one of the paths that the game gives its bots.
pub fn named_bot(folder: &Path, paths: &[PathBuf]) -> Result<PathBuf, Problem> {
    let found = files_named(folder, paths);
    let inner = found.iter().flat_map(|file| file.strip_prefix(folder));
    best_of(inner.map(|file| ((), file.to_owned())).collect())
        .unwrap_or_else(|| Err(Problem::NoBotNamed(paths.to_vec())))
}

/// The file with the lowest rank. A tie is a problem, and `None` means that there are no files.
fn best_of<R: Ord + Copy>(ranked: Vec<(R, PathBuf)>) -> Option<Result<PathBuf, Problem>> {
    let best = ranked.iter().map(|(rank, _)| *rank).min()?;
    let mut likeliest: Vec<_> =
        ranked.into_iter().filter(|(rank, _)| *rank == best).map(|(_, file)| file).collect();
    Some(match likeliest.len() {
        1 => Ok(likeliest.remove(0)),
        _ => Err(Problem::SeveralBots(likeliest)),
    })
}

/// The bot's path within `folder`.
pub fn choose_bot(folder: &Path, team: &str) -> Result<PathBuf, Problem> {
    let is_near = |inner: &Path| {
        let depth = inner.components().count();
        let is_cargo_output = inner.starts_with("target/release") && depth == 3;
        !file_name(inner).starts_with('.') && (depth <= 2 || is_cargo_output)
    };
    let declared = declared_bot(folder);
    // Among files with the same sign, a test loses and a name like `player` wins.
    let rank = |inner: &Path| {
        let file = Some(folder.join(inner)).filter(|file| could_be_bot(file))?;
        let is_test = file_name(&file).to_lowercase().contains("test");
        let sign = strongest_sign(&file, folder, team, declared.as_deref())?;
        Some((sign, is_test, !is_named_like_a_bot(&file, team)))
    };
    let near = files::walk(folder, is_near).flatten().filter(|(inner, _)| inner.to_str().is_some());
    let ranked: Vec<_> = near.filter_map(|(inner, _)| Some((rank(&inner)?, inner))).collect();
    let nothing = if has_recipe(folder) { Problem::NothingBuilt } else { Problem::NothingToBuild };
    best_of(ranked).unwrap_or(Err(nothing))
}
