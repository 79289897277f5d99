//! Decides what spectators see of the standings. `model/record_view.rs` does so for a game.
//!
//! The public standings are built field by field, so a field that is added to the standings does
//! not compile until someone has decided whether it is public. Text from a bot, a build or the host
//! is private unless logs are asked for. The reason for a withdrawal, and the secrets of a game
//! with chance, are always private.

use anyhow::Result;

use crate::grading::Rule;
use crate::model::{GameRecord, RecordReader, Settings};
use crate::standings::{RejectedNote, RoundNote, Row, Standings};
use crate::store::Ledger;
use crate::support::refuse;

/// What the person who publishes the pages has chosen.
#[derive(Clone)]
pub struct Publication {
    pub title: Option<String>,
    /// Whether to include what bots printed, build problems and host names.
    pub logs: bool,
}

/// Refuses an autograder's folder that holds games which students are not to see. Its opponents,
/// its standings and its games in play would all give those away.
pub(super) fn require_no_hidden_matches(ledger: &Ledger) -> Result<()> {
    let Some(played_by) = &ledger.tournament().rubric else { return Ok(()) };
    // `grade` may since have been given a rubric that hides more.
    let marked_by = Rule::stored(ledger.folder())?.rubric.unwrap_or_default();
    let mut objectives = played_by.objectives.iter().chain(&marked_by.objectives);
    let has_hidden_match = objectives.any(|one| one.is_hidden() && one.goal.games().is_some());
    if has_hidden_match {
        refuse!(
            "the pages would show the games of this rubric's hidden objectives; read them with `testgame show`, and give teams theirs with `testgame bundle`"
        );
    }
    Ok(())
}

impl Publication {
    pub(super) fn standings(&self, ledger: &Ledger) -> Standings {
        let all = Standings::of(ledger);
        // A build's problem can quote a repository's address or a folder's name.
        let shows_problems = self.logs && !ledger.tournament().has_aliases();
        let problem = |own: String, usual: &str| if shows_problems { own } else { usual.into() };
        let row = |row: Row| Row {
            rank: row.rank,
            estimate: row.estimate,
            name: row.name,
            points: row.points,
            played: row.played,
            wins: row.wins,
            draws: row.draws,
            losses: row.losses,
            forfeits: row.forfeits,
            score_diff: row.score_diff,
            rating: row.rating,
            rating_low: row.rating_low,
            rating_high: row.rating_high,
            byes: row.byes,
            reruns: row.reruns,
            undone_reruns: row.undone_reruns,
            problem: row
                .problem
                .zip(row.failed_step)
                .map(|(own, step)| problem(own, step.in_words())),
            failed_step: row.failed_step,
            withdrawn: row.withdrawn.map(|_| "withdrawn by the staff".into()),
            ladder: row.ladder,
        };
        let rejected = |note: RejectedNote| RejectedNote {
            name: note.name,
            version: note.version,
            problem: problem(note.problem, note.failed_step.in_words()),
            failed_step: note.failed_step,
        };
        let settings = all.settings;
        Standings {
            format: all.format,
            game: all.game,
            complete: all.complete,
            games_played: all.games_played,
            games_scheduled: all.games_scheduled,
            standings: all.standings.into_iter().map(row).collect(),
            crosstable: all.crosstable,
            groups: all.groups,
            bracket: all.bracket,
            champion: all.champion,
            sprt: all.sprt,
            repeated_games: all.repeated_games,
            replaced_games: all.replaced_games,
            starved_games: all.starved_games,
            rulings: all.rulings,
            game_reruns: all.game_reruns,
            not_enforced: all.not_enforced,
            settings: Settings {
                game: settings.game,
                course: settings.course,
                rules: settings.rules,
                limits: settings.limits,
                // Every deal follows from the seed.
                seed: if ledger.game().needs_secret_seed() { 0 } else { settings.seed },
                schedule: settings.schedule,
                games_per_pair: settings.games_per_pair,
                openings: settings.openings,
                isolation: settings.isolation,
            },
            round: all.round.map(|round| RoundNote {
                number: round.number,
                began_at_ms: round.began_at_ms,
                rejected: round.rejected.into_iter().map(rejected).collect(),
            }),
        }
    }

    pub(super) fn record(&self, record: &GameRecord, aliases: bool) -> GameRecord {
        record.view(RecordReader::Spectator { logs: self.logs, aliases })
    }
}
