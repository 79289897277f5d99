//! The record of a game that is forfeited because a team is withdrawn. It is never stored, so
//! putting the team back leaves the game to be played.

use anyhow::{Context, Result};
use bots::game::Seat;

use super::journal::{StoredGame, Withdrawal};
use crate::games::AnyGame;
use crate::model::{
    Ending, FORMAT, FaultRecord, GameRecord, GameSoFar, MoveRecord, PlayerRecord, Reason,
    Tournament, Verdict,
};
use crate::schedule::Fixture;

/// Makes up the record. `withdrawals` is indexed by seat, and at least one of them is present.
pub fn derive(
    tournament: &Tournament,
    game: &dyn AnyGame,
    fixture: Fixture,
    withdrawals: [Option<&Withdrawal>; 2],
) -> Result<StoredGame> {
    let spec = tournament.game_spec(fixture);
    let moves = MoveRecord::forced(&spec.opening);
    let frames = game.frames(GameSoFar::new(&spec.rules, &moves), moves.len())?;
    let scores = frames.last().context("a game has no first position")?.scores;
    let players = Seat::BOTH.map(|seat| PlayerRecord {
        name: spec.players[seat].name.clone(),
        seat: game.info().seats[seat].clone(),
        score: scores[seat],
        build: spec.players[seat].build.clone(),
        withdrawn: withdrawals[seat].is_some(),
        fault: withdrawals[seat].map(|Withdrawal { name, reason, .. }| FaultRecord {
            reason: Reason::LaunchFailed,
            detail: format!("{name} was withdrawn ({reason})."),
            public_detail: None,
        }),
        ..Default::default()
    });
    let winner = players.iter().find(|player| player.fault.is_none());
    let faults = players.iter().filter_map(|player| player.fault.as_ref());
    let result = Verdict {
        kind: if winner.is_some() { Ending::Forfeit } else { Ending::DoubleForfeit },
        winner: winner.map(|player| player.seat.clone()),
        reason: Some(Reason::LaunchFailed),
        detail: Some(faults.map(|fault| fault.detail.as_str()).collect::<Vec<_>>().join(" ")),
    };
    let play = tournament.current_play(&spec.id, fixture);
    let record = GameRecord {
        format: FORMAT,
        id: spec.id,
        game: game.info().name.clone(),
        players,
        result,
        opening_plies: spec.opening.len(),
        moves,
        seed: spec.seed,
        rules: spec.rules,
        limits: spec.limits,
        not_enforced: Vec::new(),
        host: "no machine".into(),
        finished_at_ms: withdrawals.iter().flatten().map(|one| one.at_ms).max().unwrap_or(0),
        ruling: None,
        course: None,
    };
    Ok(StoredGame::new(fixture, play, [None, None], record))
}
