//! Reruns of single games, and the undoing of reruns. Both change only `tournament.json`: the
//! journals keep every play, and that file says which one counts.

use anyhow::Result;

use crate::model::{GameRerun, Tournament};
use crate::runner::decisions::share_of_played;
use crate::runner::event::Reporter;
use crate::store::Ledger;
use crate::support::{Refusal, quote, refusal, refuse, suggest};

pub enum RerunRequest {
    /// Play these games again with the same builds. Each is an id, or a part that fits only one.
    Games { ids: Vec<String>, reason: String },
    /// Take back the last rerun of the team with this name, or of the game with this id.
    Undo(String),
}

impl RerunRequest {
    /// The ledger's tournament, as this request changes it.
    pub fn applied_to(&self, ledger: &Ledger) -> Result<Tournament> {
        let mut tournament = Tournament::clone(ledger.tournament());
        match self {
            RerunRequest::Games { ids, reason } => {
                for id in ids {
                    rerun_game(&mut tournament, ledger, id, reason)?;
                }
            }
            RerunRequest::Undo(typed) => match tournament.named(typed) {
                Some(team) => undo_team(&mut tournament, team)?,
                None => undo_game(&mut tournament, ledger, typed)?,
            },
        }
        Ok(tournament)
    }
}

fn rerun_game(tournament: &mut Tournament, ledger: &Ledger, id: &str, reason: &str) -> Result<()> {
    let game = ledger.find_on_record(id)?;
    if let Some(team) = game.fixture.pair.into_iter().find(|&one| ledger.withdrawal(one).is_some())
    {
        refuse!(
            "{} is withdrawn, so its games are not played; put it back with `testgame withdraw --undo`",
            quote(tournament.entrants[team].name())
        );
    }
    let plan = ledger.plan();
    if !plan.fixtures().any(|one| one == game.fixture) {
        refuse!(
            "{} is no longer among the tournament's games, so a new play would not count; `testgame show` lists those that are",
            game.id
        );
    }

    let revisions = tournament.revisions(game.fixture);
    let is_stored = ledger
        .summaries()
        .get(&game.fixture)
        .is_some_and(|stored| tournament.current_play(&game.id, game.fixture) == stored.play);
    // A new result can call for new games in later rounds, which are part of the rerun.
    let is_unfinished = plan.fixtures().any(|one| ledger.is_missing(one));
    let last = tournament.game_rerun(&game.id, revisions);
    match last.map(|at| &mut tournament.game_reruns[at]) {
        // The same command goes on with a rerun that was interrupted, and does not begin another.
        Some(last) if !is_stored || is_unfinished && last.reason == reason => {
            last.reason = reason.into();
        }
        None if !is_stored => {}
        _ => tournament.game_reruns.push(GameRerun {
            game: game.id.clone(),
            revisions,
            reason: reason.into(),
            undone: false,
        }),
    }
    Ok(())
}

fn undo_team(tournament: &mut Tournament, team: usize) -> Result<()> {
    let name = tournament.entrants[team].name().to_owned();
    if tournament.reruns_of(team) == 0 {
        return Err(no_rerun_to_undo(&name).into());
    }
    if !tournament.restore_entrant(team) {
        refuse!(
            "the folder has no record of the build that {} had before its rerun; play its old submission again with --rerun NAME=PATH",
            quote(name)
        );
    }
    Ok(())
}

fn undo_game(tournament: &mut Tournament, ledger: &Ledger, typed: &str) -> Result<()> {
    if !ledger.on_record().any(|game| game.id.contains(typed)) {
        refuse!("no entrant or game {}; {}", quote(typed), suggest(typed, &tournament.names()));
    }
    let game = ledger.find_on_record(typed)?;
    let Some(last) = tournament.game_rerun(&game.id, tournament.revisions(game.fixture)) else {
        return Err(no_rerun_to_undo(&game.id).into());
    };
    tournament.game_reruns[last].undone = true;
    Ok(())
}

fn no_rerun_to_undo(team_or_game: &str) -> Refusal {
    refusal!("{} has no rerun to undo; `testgame standings` lists the reruns", quote(team_or_game))
}

/// Says how many games of later rounds a rerun may set aside, before anything is changed. In a
/// Swiss, where a ruling would leave them alone, it refuses to go on without `pair_again`.
///
/// `amended` is the ledger's tournament after any [`RerunRequest`], and the teams at the positions
/// `rebuilt` are about to be built again.
pub fn check_later_rounds(
    ledger: &Ledger,
    amended: &Tournament,
    rebuilt: &[usize],
    pair_again: bool,
    reporter: &dyn Reporter,
) -> Result<()> {
    let games = ledger.games_that_hang_on(|game| {
        game.play != amended.current_play(&game.id, game.fixture)
            || game.fixture.pair.iter().any(|team| rebuilt.contains(team))
    });
    if games == 0 {
        return Ok(());
    }
    let risk = format!(
        "if a result changes, later rounds are paired again, which sets aside up to {}",
        share_of_played(ledger, games)
    );
    if !pair_again && amended.settings.schedule.kind().pairings_outlast_rulings() {
        refuse!(
            "{risk}, so nothing was changed; to go ahead add --pair-again, or keep the pairings with `testgame rule`"
        );
    }
    reporter.note(&format!("note: {risk}"));
    Ok(())
}
