//! Proves that a game can be played on this machine, with a real bot if the staff have one.

use anyhow::{Result, bail};

use crate::entrants::build::builtin_contestant;
use crate::model::{Contestant, Launch, Reason};
use crate::runner::enrol::rehearsal::short_game;
use crate::runner::setup::Setup;
use crate::support::{printable_lines, quote};

/// Plays a short game with each of the `bots` in turn, until one gets through it. Running out of
/// that game's short clock is no failure. Returns a sentence on what has been shown.
pub fn prove_playable(setup: &Setup, bots: &[Contestant]) -> Result<String> {
    let game = &setup.settings.game;
    let mut failures = Vec::new();
    for bot in bots.iter().filter(|bot| !matches!(bot.launch, Launch::Builtin(_))) {
        let own = &short_game(setup, bot.clone())?.record.players[0];
        let mut faults = own.fault.iter().chain(&own.warnings);
        match faults.find(|fault| ![Reason::Timeout, Reason::Resigned].contains(&fault.reason)) {
            None => return Ok(format!("{} has played {}.", quote(&bot.name), game.info().name)),
            Some(fault) => {
                failures.extend([fault.detail.clone()].into_iter().chain(own.stderr_tail.clone()))
            }
        }
    }
    if !failures.is_empty() {
        bail!("no bot of the staff's can play here: {}", printable_lines(&failures.join("\n")));
    }
    if game.why_cannot_play("SimplePlayer")?.is_some() {
        bail!(
            "nothing can show that the game works, since its rules list no legal moves; put a working bot's folder in the game's bots/"
        );
    }
    short_game(setup, builtin_contestant("SimplePlayer"))?;
    Ok(match game.package() {
        Some(_) => "Only built-in players have played. To try how bots are loaded too, put a bot's folder in the game's bots/.".into(),
        None => format!("Built-in players have played {}.", game.info().name),
    })
}
