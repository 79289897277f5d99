//! Works out the standings from a ledger.

use std::collections::BTreeMap;
use std::thread;

use rustc_hash::FxHashSet;

use super::crosstable::Crosstable;
use super::document::{
    BracketTie, FailedStep, GameRerunNote, LadderNote, RejectedNote, RoundNote, Row, RulingNote,
    Standings,
};
use super::estimates::estimate_ranks;
use super::ratings::{self, Encounter, Rating};
use crate::model::{Entrant, FORMAT, GameRerun, Ladder};
use crate::schedule::{Fixture, Plan, Score, Tally, rank};
use crate::store::Ledger;

impl Standings {
    pub fn of(ledger: &Ledger) -> Standings {
        let (plan, tournament) = (ledger.plan(), ledger.tournament());
        let name = |entrant: usize| tournament.entrants[entrant].name().to_owned();
        let scores: Vec<_> = plan.played(ledger.results()).collect();
        // For a large class the ratings take as long as all the rest, so they get their own thread.
        let ((ratings, distinct_games), games, crosstable, rows) = thread::scope(|scope| {
            let fit = || rate(tournament.entrants.len(), &scores);
            let beside = thread::Builder::new().spawn_scoped(scope, fit);
            let games: Vec<_> = plan.played(ledger.summaries()).map(|(_, game)| game).collect();
            let crosstable = Crosstable::of(&tournament.names(), &scores);
            let rows = unrated_rows(ledger, &plan, &scores);
            // A shortage of threads must not keep a run from writing its standings.
            let rating =
                beside.map_or_else(|_| fit(), |fit| fit.join().expect("the fit does not panic"));
            (rating, games, crosstable, rows)
        });
        let games_played = games.len() as u64;
        let tie = |tie: &crate::schedule::Tie| BracketTie {
            entrants: tie.entrants.map(|entrant| entrant.map(name)),
            points: tie.points,
            winner: tie.winner.map(name),
            withdrawn: tie
                .entrants
                .map(|one| one.is_some_and(|one| ledger.withdrawal(one).is_some())),
        };
        let rulings = games.iter().filter_map(|game| ledger.ruling(game));
        let game_rerun = |rerun: &GameRerun| GameRerunNote {
            game: rerun.game.clone(),
            reason: rerun.reason.clone(),
            undone: rerun.undone,
        };
        let mut rows = rated(rows, &ratings);
        add_estimates(&mut rows, ledger, &plan, scores.len());
        for old in ledger.round_before().iter().flat_map(ranking) {
            if let Some(row) = rows.iter_mut().find(|row| row.name == old.name)
                && let Some(note) = &mut row.ladder
            {
                note.previous_rank = Some(old.rank);
                note.previous_rating = old.rating;
            }
        }
        Standings {
            format: FORMAT,
            game: tournament.settings.game.clone(),
            complete: games_played == plan.games(),
            games_played,
            games_scheduled: plan.games(),
            champion: champion(&plan, &rows),
            standings: rows,
            game_reruns: tournament.game_reruns.iter().map(game_rerun).collect(),
            crosstable,
            groups: plan
                .groups
                .iter()
                .map(|group| group.iter().copied().map(name).collect())
                .collect(),
            bracket: plan.bracket.iter().map(|round| round.iter().map(tie).collect()).collect(),
            sprt: plan.sprt,
            repeated_games: games_played - distinct_games,
            starved_games: games.iter().filter(|game| game.is_starved).count() as u64,
            replaced_games: ledger.replaced().len() as u64,
            rulings: rulings
                .map(|ruling| RulingNote {
                    game: ruling.game.clone(),
                    reason: ruling.reason.clone(),
                })
                .collect(),
            not_enforced: ledger.not_enforced().iter().cloned().collect(),
            settings: tournament.settings.clone(),
            round: tournament.ladder.as_ref().and_then(round_note),
        }
    }
}

/// Adds the estimates if these are the rows of an unfinished round robin. They follow from the
/// ratings as they are published, so they tell a reader nothing more.
fn add_estimates(rows: &mut [Row], ledger: &Ledger, plan: &Plan, played: usize) {
    let is_round_robin = ledger.tournament().settings.schedule.kind().has_every_pair();
    if !is_round_robin || played as u64 >= plan.games() {
        return;
    }
    let mut rows: Vec<_> = rows.iter_mut().filter(|row| row.withdrawn.is_none()).collect();
    let rating = |row: &&mut Row| {
        row.rating.zip(row.rating_high).map(|(elo, high)| Rating { elo, margin: high - elo })
    };
    let estimates = estimate_ranks(&rows.iter().map(rating).collect::<Vec<_>>());
    for (row, estimate) in rows.iter_mut().zip(estimates) {
        row.estimate = estimate;
    }
}

fn round_note(ladder: &Ladder) -> Option<RoundNote> {
    let note = |entrant: &Entrant| RejectedNote {
        name: entrant.name().into(),
        version: (!entrant.is_unfetched()).then(|| entrant.version()),
        problem: entrant.problem().unwrap_or_default().into(),
        failed_step: FailedStep::of(entrant),
    };
    let (number, began_at_ms) = (ladder.round(), ladder.rounds.last()?.began_at_ms);
    // Sort by name, since the order of the builds could reveal the names behind the aliases.
    let mut rejected: Vec<_> = ladder.rejections().map(note).collect();
    rejected.sort_by(|one, other| one.name.cmp(&other.name));
    Some(RoundNote { number, began_at_ms, rejected })
}

/// Works out only the rows of the standings.
pub(super) fn ranking(ledger: &Ledger) -> Vec<Row> {
    let plan = ledger.plan();
    let scores: Vec<_> = plan.played(ledger.results()).collect();
    let rows = unrated_rows(ledger, &plan, &scores);
    let mut rows = rated(rows, &rate(ledger.tournament().entrants.len(), &scores).0);
    add_estimates(&mut rows, ledger, &plan, scores.len());
    rows
}

/// Works out only each entrant's rank, by its name.
pub(super) fn ranks(ledger: &Ledger) -> BTreeMap<String, usize> {
    let plan = ledger.plan();
    let scores: Vec<_> = plan.played(ledger.results()).collect();
    unrated_rows(ledger, &plan, &scores).into_iter().map(|(_, row)| (row.name, row.rank)).collect()
}

fn rated(rows: Vec<(usize, Row)>, ratings: &[Option<Rating>]) -> Vec<Row> {
    let with_rating = |(entrant, row): (usize, Row)| {
        // Adding zero turns a negative zero into a plain one.
        let shifted = |by: f64| {
            ratings[entrant]
                .map(|rating| ((rating.elo + by * rating.margin) * 10.0).round() / 10.0 + 0.0)
        };
        Row { rating: shifted(0.0), rating_low: shifted(-1.0), rating_high: shifted(1.0), ..row }
    };
    rows.into_iter().map(with_rating).collect()
}

/// The rows in order of rank, each with its entrant's index.
fn unrated_rows(ledger: &Ledger, plan: &Plan, scores: &[(Fixture, &Score)]) -> Vec<(usize, Row)> {
    let entrants = &ledger.tournament().entrants;
    let mut tallies = Tally::of(entrants.len(), scores.iter().copied());
    for &entrant in &plan.byes {
        tallies[entrant].half_points += 2 * u64::from(ledger.tournament().settings.games_per_pair);
    }
    let stages = stages(ledger, plan);
    // Start in name order, so that the order of the arguments does not show even among equals.
    let mut everyone: Vec<usize> = (0..entrants.len()).collect();
    everyone.sort_by_key(|&entrant| entrants[entrant].name());
    let row = |(entrant, rank): (usize, usize)| {
        let tally = tallies[entrant];
        let never_starts =
            entrants[entrant].starts == Some(false) && tally.forfeits == tally.played();
        let has_failed = never_starts || entrants[entrant].problem().is_some();
        Row {
            rank,
            estimate: None,
            name: entrants[entrant].name().into(),
            points: tally.points(),
            played: tally.played(),
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            forfeits: tally.forfeits,
            score_diff: tally.score_diff,
            rating: None,
            rating_low: None,
            rating_high: None,
            byes: plan.byes.iter().filter(|&&idle| idle == entrant).count() as u64,
            reruns: ledger.tournament().reruns_of(entrant),
            undone_reruns: ledger.tournament().undone_revisions(entrant).count() as u32,
            problem: entrants[entrant].problem().map(String::from),
            failed_step: has_failed.then(|| FailedStep::of(&entrants[entrant])),
            withdrawn: ledger.withdrawal(entrant).map(String::from),
            ladder: ledger.tournament().ladder.as_ref().map(|_| LadderNote {
                version: entrants[entrant].version(),
                since_round: entrants[entrant].since_round,
                previous_rank: None,
                previous_rating: None,
            }),
        }
    };
    rank(&everyone, &tallies, |entrant| stages[entrant], scores.iter().copied())
        .into_iter()
        .map(|ranked| (ranked.0, row(ranked)))
        .collect()
}

fn champion(plan: &Plan, rows: &[Row]) -> Option<String> {
    plan.bracket.last()?.first()?.winner?;
    let [first, second, ..] = rows else { return None };
    (first.withdrawn.is_none() && second.rank > 1).then(|| first.name.clone())
}

/// How far each entrant got in a knockout, which outranks points. Withdrawn entrants come last.
fn stages(ledger: &Ledger, plan: &Plan) -> Vec<i64> {
    let mut stages = vec![0; ledger.tournament().entrants.len()];
    for (round, ties) in (1..).zip(&plan.bracket) {
        for tie in ties {
            for entrant in tie.entrants.into_iter().flatten() {
                stages[entrant] = round;
            }
            if let Some(winner) = tie.winner {
                stages[winner] = round + 1;
            }
        }
    }
    for entrant in ledger.withdrawn() {
        stages[entrant] = -1;
    }
    stages
}

/// Each entrant's rating, and how many different games there were. A repeated game counts once, and
/// a double forfeit adds no points.
pub fn rate(entrants: usize, scores: &[(Fixture, &Score)]) -> (Vec<Option<Rating>>, u64) {
    // Without rounds a pair has one match, so a game can repeat only one of that match.
    let has_rounds = scores.iter().any(|(fixture, _)| fixture.round > 0);
    let (mut seen, mut distinct_games, mut encounters) = (FxHashSet::default(), 0, Vec::new());
    for games in scores.chunk_by(|(one, _), (other, _)| one.pair == other.pair) {
        let (pair, mut points) = (games[0].0.pair, [0.0; 2]);
        if !has_rounds {
            seen.clear();
        }
        for (fixture, score) in games {
            if seen.insert((fixture.seats(), score.moves_hash)) {
                distinct_games += 1;
                for (entrant, half_points) in fixture.seats().into_iter().zip(score.half_points) {
                    points[usize::from(entrant == pair[1])] += f64::from(half_points) / 2.0;
                }
            }
        }
        if points != [0.0; 2] {
            encounters.push(Encounter { pair, points });
        }
    }
    (ratings::fit(entrants, &encounters), distinct_games)
}
