//! Proves that a game can be played on this machine, with a real bot if the staff have one.

use anyhow::{Result, bail};

use crate::entrants::build::builtin_contestant;
use crate::model::{Contestant, GameRecord, Launch, Millis, Reason};
use crate::runner::enrol::rehearsal::short_game;
use crate::runner::setup::Setup;
use crate::support::{printable_lines, quote};

/// A bot gets the second clock if it makes no move on the first.
const CLOCKS: [Millis; 2] = [Millis::seconds(2), Millis::seconds(120)];

/// Plays a short game with each of the `bots` in turn, until one gets through it. Running out of
/// time is no failure once the bot has made a move. Returns a sentence on what has been shown.
pub fn prove_playable(setup: &Setup, bots: &[Contestant]) -> Result<String> {
    let game = &setup.settings.game;
    let has_moved = |record: &GameRecord| {
        record.moves.iter().any(|played| played.seat.is_none_or(|seat| seat == 0))
    };
    let mut failures = Vec::new();
    for bot in bots.iter().filter(|bot| !matches!(bot.launch, Launch::Builtin(_))) {
        let mut record = short_game(setup, bot.clone(), CLOCKS[0])?.record;
        if !has_moved(&record) && record.result.reason == Some(Reason::Timeout) {
            record = short_game(setup, bot.clone(), CLOCKS[1])?.record;
        }
        let own = &record.players[0];
        let mut faults = own.fault.iter().chain(&own.warnings);
        let is_excused =
            |reason| has_moved(&record) && [Reason::Timeout, Reason::Resigned].contains(reason);
        match faults.find(|fault| !is_excused(&fault.reason)) {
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
    short_game(setup, builtin_contestant("SimplePlayer"), CLOCKS[0])?;
    Ok(match game.package() {
        Some(_) => "Only built-in players have played. To try how bots are loaded too, put a bot's folder in the game's bots/.".into(),
        None => format!("Built-in players have played {}.", game.info().name),
    })
}
