//! The document behind the standings, the bracket and the projector, and a run's progress.

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;

use super::replay::{Diagram, Renderer};
use crate::report::standings::sprt;
use crate::schedule::{Schedule, Tally};
use crate::standings::history::Baseline;
use crate::standings::{BracketTie, RoundNote, Row, Standings};
use crate::store::{Ledger, Summary};

const LATEST_GAMES: usize = 6;
/// The time remaining comes from the pace of this many of the latest games.
const PACE_GAMES: usize = 300;
/// The clock assumed for an untimed game, to tell a long game from a pause between runs.
const LONGEST_THINKING_MS: u64 = 30 * 60 * 1000;

#[derive(Clone, Default, Serialize)]
pub struct RunProgress {
    /// No page reads this. It makes the event differ, and so be sent, after a ruling too.
    version: u64,
    complete: bool,
    games_played: u64,
    games_scheduled: u64,
    remaining_ms: Option<u64>,
    /// The same hash as `About::edition`.
    pub edition: String,
    /// Whether the folder could not be read just now.
    pub is_unreadable: bool,
}

impl RunProgress {
    pub fn of(ledger: &Ledger, standings: &Standings) -> RunProgress {
        let Standings { complete, games_played, games_scheduled, .. } = *standings;
        let to_play = games_scheduled.saturating_sub(games_played) as f64;
        let pace = if complete { None } else { ms_between_games(ledger) };
        let remaining_ms = pace.map(|pace| (pace * to_play) as u64);
        RunProgress {
            version: ledger.changes(),
            complete,
            games_played,
            games_scheduled,
            remaining_ms,
            ..RunProgress::default()
        }
    }

    pub fn of_one_game(complete: bool) -> RunProgress {
        let games_played = u64::from(complete);
        RunProgress { complete, games_played, games_scheduled: 1, ..RunProgress::default() }
    }
}

fn ms_between_games(ledger: &Ledger) -> Option<f64> {
    let mut ends: Vec<_> = ledger.summaries().values().map(|game| game.finished_at_ms).collect();
    ends.sort_unstable();
    let limits = &ledger.tournament().settings.limits;
    let thinking = limits.clock.map_or(LONGEST_THINKING_MS, |clock| clock.0);
    // A gap longer than any game can be is a pause between two runs.
    let longest_game = thinking.saturating_add(limits.init_limit.0).saturating_mul(2);
    let gaps = ends.windows(2).rev().map(|pair| pair[1] - pair[0]);
    let gaps: Vec<_> = gaps.filter(|&gap| gap <= longest_game).take(PACE_GAMES).collect();
    (gaps.len() > 1).then(|| gaps.iter().sum::<u64>() as f64 / gaps.len() as f64)
}

#[derive(Serialize)]
pub struct Overview<'a> {
    progress: RunProgress,
    schedule: Schedule,
    games_per_pair: u32,
    entrants: Vec<&'a str>,
    standings: Vec<&'a Row>,
    groups: Vec<Vec<GroupRow<'a>>>,
    bracket: &'a [Vec<BracketTie>],
    round: Option<&'a RoundNote>,
    baseline: Option<Baseline>,
    notes: Vec<String>,
    decisions: Vec<StaffDecision<'a>>,
    latest: Vec<(GameLine<'a>, Diagram)>,
}

/// A team's totals from the games within its group.
#[derive(Serialize)]
struct GroupRow<'a> {
    name: &'a str,
    points: f64,
    played: u64,
    score_diff: i64,
}

/// A ruling on one game, or a rerun of it.
#[derive(Serialize)]
struct StaffDecision<'a> {
    kind: &'static str,
    game: GameLine<'a>,
    reason: &'a str,
}

#[derive(Serialize)]
pub struct GameLine<'a> {
    id: &'a str,
    names: [&'a str; 2],
    points: [f64; 2],
    scores: [i32; 2],
    /// What the loser did, if the game was not played out.
    fault: Option<&'static str>,
    ruled: bool,
}

impl<'a> GameLine<'a> {
    pub fn of(ledger: &'a Ledger, game: &'a Summary) -> GameLine<'a> {
        let half_points = ledger.results()[&game.fixture].half_points;
        GameLine {
            id: &game.id,
            names: game.fixture.seats().map(|team| ledger.tournament().entrants[team].name()),
            points: half_points.map(|half_points| f64::from(half_points) / 2.0),
            scores: game.board,
            fault: game
                .reason
                .map(|reason| if game.is_derived() { "was withdrawn" } else { reason.in_words() }),
            ruled: ledger.ruling(game).is_some(),
        }
    }
}

impl<'a> Overview<'a> {
    pub fn of(
        ledger: &'a Ledger,
        standings: &'a Standings,
        renderer: &Renderer,
    ) -> Result<Overview<'a>> {
        let tournament = ledger.tournament();
        let mut latest = ledger.counted_of(None);
        if latest.len() > LATEST_GAMES {
            latest.select_nth_unstable_by_key(LATEST_GAMES, |game| Reverse(game.finished_at_ms));
            latest.truncate(LATEST_GAMES);
        }
        latest.sort_by_key(|game| Reverse(game.finished_at_ms));
        let with_position = |game| {
            let record = ledger.load(game)?.record;
            Ok((GameLine::of(ledger, game), renderer.last_position(&record.id, record.so_far())?))
        };
        let answered = standings.sprt.is_some_and(|test| test.answer.is_some());
        Ok(Overview {
            progress: RunProgress::of(ledger, standings),
            schedule: tournament.settings.schedule,
            games_per_pair: tournament.settings.games_per_pair,
            entrants: by_name(ledger)
                .into_iter()
                .map(|at| tournament.entrants[at].name())
                .collect(),
            standings: standings.shown_rows(),
            groups: if standings.groups.is_empty() { Vec::new() } else { groups(ledger) },
            bracket: &standings.bracket,
            round: standings.round.as_ref(),
            baseline: Baseline::of(ledger),
            notes: sprt(standings, tournament).filter(|_| answered).into_iter().collect(),
            decisions: decisions(ledger, standings),
            latest: latest.into_iter().map(with_position).collect::<Result<_>>()?,
        })
    }
}

/// The entrants' positions in the order of their names. The order in which they were entered is not
/// published, since it could give away the real names behind aliases.
pub fn by_name(ledger: &Ledger) -> Vec<usize> {
    let entrants = &ledger.tournament().entrants;
    let mut positions: Vec<_> = (0..entrants.len()).collect();
    positions.sort_by_key(|&at| entrants[at].name());
    positions
}

fn groups(ledger: &Ledger) -> Vec<Vec<GroupRow<'_>>> {
    let (plan, entrants) = (ledger.plan(), &ledger.tournament().entrants);
    let games = plan.played(ledger.results()).filter(|(fixture, _)| fixture.round == 0);
    let tallies = Tally::of(entrants.len(), games);
    let row = |&team: &usize| {
        let (name, tally) = (entrants[team].name(), tallies[team]);
        GroupRow {
            name,
            points: tally.points(),
            played: tally.played(),
            score_diff: tally.score_diff,
        }
    };
    plan.groups.iter().map(|group| group.iter().map(row).collect()).collect()
}

fn decisions<'a>(ledger: &'a Ledger, standings: &'a Standings) -> Vec<StaffDecision<'a>> {
    let rulings = standings.rulings.iter().map(|ruling| ("ruling", &ruling.game, &ruling.reason));
    let reruns = standings.game_reruns.iter().filter(|rerun| !rerun.undone);
    let reruns = reruns.map(|rerun| ("rerun", &rerun.game, &rerun.reason));
    let decision = |(kind, id, reason): (_, &String, &'a String)| {
        let game = ledger.summaries().values().find(|game| game.id == *id)?;
        Some(StaffDecision { kind, game: GameLine::of(ledger, game), reason })
    };
    rulings.chain(reruns).filter_map(decision).collect()
}
