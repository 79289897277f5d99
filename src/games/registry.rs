//! The list of compiled games, and the look-up of any game by what the user typed.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::any_game::SharedGame;
use super::compiled::Compiled;
use super::custom::{CustomGame, openspiel};
use super::package::{MANIFEST, Package};
use super::{gomoku, network, nim, othello};
use crate::model::Settings;
use crate::support::{quote, refusal, suggest};

/// The default game comes first.
pub fn all() -> Vec<SharedGame> {
    vec![
        Arc::new(Compiled::new(othello::BUILTINS)),
        Arc::new(Compiled::new(gomoku::BUILTINS)),
        Arc::new(Compiled::new(network::BUILTINS)),
        Arc::new(Compiled::new(nim::BUILTINS)),
    ]
}

pub fn default() -> SharedGame {
    all().swap_remove(0)
}

/// `typed` is a game's name, the path of a custom game, or `openspiel:NAME`.
pub fn find(typed: &str) -> Result<SharedGame> {
    if let Some(name) = typed.trim().strip_prefix("openspiel:") {
        return Ok(Arc::new(CustomGame::new(openspiel::package(name)?)?));
    } else if typed.contains('/') || typed == "." {
        return Ok(Arc::new(CustomGame::new(Package::read(Path::new(typed))?)?));
    }
    let games = all();
    let found = games.iter().find(|game| game.info().name.eq_ignore_ascii_case(typed.trim()));
    Ok(found.cloned().ok_or_else(|| {
        let names: Vec<_> = games.iter().map(|game| &game.info().name).collect();
        let way_out = if Path::new(typed).join(MANIFEST).is_file() {
            format!("write the folder with a slash, as {}", quote(format!("./{typed}")))
        } else {
            suggest(typed, &names)
        };
        refusal!("no game {}; {way_out}", quote(typed))
    })?)
}

/// The game of the results folder at `root`. A custom game's rules are not run.
pub fn of_results(settings: &Settings, root: &Path) -> Result<SharedGame> {
    match &settings.course {
        Some(course) => Ok(Arc::new(CustomGame::new(Package::stored(root, course)?)?)),
        None => find(&settings.game),
    }
}

/// Whether this names a built-in player of any game, with or without options.
pub fn is_builtin(player: &str) -> bool {
    all().iter().any(|game| game.builtins().has(player))
}
