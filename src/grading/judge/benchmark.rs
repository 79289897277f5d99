//! CS2's rule: one win or draw against a benchmark earns its points, and so may a higher rank.

use super::evidence::{Evidence, Game, Team};
use super::meetings::{Meetings, Outcome};
use crate::grading::mark::{Mark, Undecided};
use crate::model::rubric::Objective;
use crate::support::text::count;

/// One student's games against a benchmark.
pub struct Match<'a> {
    pub benchmark: &'a str,
    pub games: &'a [Game<'a>],
    pub has_missing: bool,
    /// Whether a higher rank also earns the points.
    pub may_outrank: bool,
}

/// It is not graded while a ruling or a missing game could still change it.
pub fn mark(objective: &Objective, played: Match, team: &Team, evidence: &Evidence) -> Mark {
    let Match { benchmark, games, has_missing, may_outrank } = played;
    let (standings, student) = (evidence.standings, team.row);
    let meetings = Meetings::of(evidence.ledger, games);
    let rival = standings.standings.iter().find(|row| row.name == benchmark);
    let (own_rank, rival_rank) = (student.rank, rival.map_or(0, |row| row.rank));
    let ranks = format!("rank {own_rank} against its {rival_rank}");
    let unwon = meetings.describe(&[Outcome::Lost, Outcome::BothLost, Outcome::Walkover]);
    let outranks = may_outrank && own_rank < rival_rank;
    // A bye, or more games in a gauntlet, can lift a rank by itself.
    let had_more_games = standings.settings.schedule.kind().challengers() > 0
        && rival.is_some_and(|rival| student.played > rival.played);
    let owes_rank_to_schedule = student.wins + student.draws == 0 || had_more_games;
    // So can the benchmark's failures, unless the student would lead even if it had won those games.
    let walkovers = games.iter().filter(|game| game.is_walkover()).count();
    let owes_rank_to_forfeits = rival.is_some_and(|rival| {
        rival.forfeits > 0
            && student.points - walkovers as f64 <= rival.points + rival.forfeits as f64
    });

    let gives = |points, why: String| Mark::new(objective, points, why + &meetings.upheld());
    let leaves = |cause, why: String| Mark::undecided(objective, cause, why + &meetings.upheld());
    let forfeited = || Undecided::StaffBotForfeited(benchmark.into());
    if let Some(absence) = evidence.absences.get(benchmark) {
        match meetings.award() {
            Some(award) => {
                gives(objective.points, format!("{award}, although the benchmark did not play"))
            }
            None => leaves(
                Undecided::StaffBotAbsent(benchmark.into()),
                format!("the benchmark did not play ({absence})"),
            ),
        }
    } else if meetings.has(Outcome::Won) {
        gives(objective.points, meetings.describe(&[Outcome::Won]))
    } else if meetings.has(Outcome::Drew) {
        let drew = meetings.describe(&[Outcome::Drew]);
        gives(objective.points, drew + ", and a draw counts for the student")
    } else if has_missing {
        let when = format!("after {} against {benchmark}", count(games.len(), "game"));
        Mark::unplayed(objective, evidence.unplayed, &when)
    } else if may_outrank && !standings.complete {
        Mark::unplayed(objective, evidence.unplayed, "before the ranks were final")
    } else if outranks && !owes_rank_to_schedule && !owes_rank_to_forfeits {
        gives(objective.points, format!("{unwon}, but outranked it: {ranks}"))
    } else if walkovers > 0 {
        leaves(forfeited(), format!("for the TAs to decide: {unwon}"))
    } else if outranks && !owes_rank_to_schedule {
        let why =
            format!("{unwon}, and may owe its higher rank to the benchmark's forfeits: {ranks}");
        leaves(forfeited(), format!("for the TAs to decide: {why}"))
    } else if meetings.awaits_ruling() {
        let nor_rank =
            if may_outrank { format!(" or higher rank ({ranks})") } else { String::new() };
        let why = format!("for the TAs to decide: {unwon}, and it has no win{nor_rank}");
        leaves(Undecided::BothForfeited, why)
    } else if outranks {
        gives(0.0, format!("{unwon}, and owes its higher rank to the schedule: {ranks}"))
    } else if may_outrank {
        gives(0.0, format!("{unwon}, and did not outrank it: {ranks}"))
    } else {
        gives(0.0, unwon)
    }
}
