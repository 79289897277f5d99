//! The one list of games.

use std::sync::Arc;

use super::any_game::{Compiled, SharedGame};
use crate::bots;
use crate::support::error::BadInput;
use crate::support::text::{quote, suggest};

/// The default game comes first.
pub fn all() -> Vec<SharedGame> {
    vec![
        Arc::new(Compiled(bots::othello::BUILTINS)),
        Arc::new(Compiled(bots::gomoku::BUILTINS)),
        Arc::new(Compiled(bots::network::BUILTINS)),
        Arc::new(Compiled(bots::nim::BUILTINS)),
    ]
}

pub fn default() -> SharedGame {
    all().swap_remove(0)
}

pub fn find(name: &str) -> Result<SharedGame, BadInput> {
    let games = all();
    let found = games.iter().find(|game| game.info().name.eq_ignore_ascii_case(name.trim()));
    found.cloned().ok_or_else(|| {
        let names: Vec<_> = games.iter().map(|game| game.info().name).collect();
        BadInput(format!("no game {}; {}", quote(name), suggest(name, &names)))
    })
}

/// Whether this names a built-in player of any game, with or without options.
pub fn is_builtin(player: &str) -> bool {
    all().iter().any(|game| game.builtins().has(player))
}
