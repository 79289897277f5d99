//! CS2's rule: one win or draw against a benchmark earns its points, and so may a higher rank.

use super::evidence::{Evidence, Team};
use super::mark::Mark;
use super::meetings::{Meetings, Outcome};
use crate::model::rubric::Objective;
use crate::schedule::Schedule;

/// By the games so far. It is not graded while a ruling or a missing game could still earn it.
pub fn mark(
    objective: &Objective,
    benchmark: &str,
    may_outrank: bool,
    meetings: &Meetings,
    team: &Team,
    evidence: &Evidence,
) -> Mark {
    let (standings, student) = (evidence.standings, team.row);
    let rival = standings.standings.iter().find(|row| row.name == benchmark);
    let (own_rank, rival_rank) = (student.rank, rival.map_or(0, |row| row.rank));
    let ranks = format!("rank {own_rank} against its {rival_rank}");
    let lost = meetings.describe(&[Outcome::Lost, Outcome::BothLost]);
    // A bye, or more games in a gauntlet, can lift a rank by itself.
    let has_scored = student.wins + student.draws > 0;
    let had_more_games = matches!(standings.settings.schedule, Schedule::Gauntlet(_))
        && rival.is_some_and(|rival| student.played > rival.played);
    let outranks = may_outrank && own_rank < rival_rank;
    let (all, none) = (Some(objective.points), Some(0.0));
    let none_so_far = none.filter(|_| standings.complete);
    let mut awaits_ruling = false;
    let (points, why) = if let Some(absence) = evidence.absences.get(benchmark) {
        match meetings.award() {
            Some(award) => (all, format!("{award}, although the benchmark did not play")),
            None => {
                (None, format!("the benchmark did not play ({absence}), so it gives no points"))
            }
        }
    } else if meetings.has(Outcome::Won) {
        (all, meetings.describe(&[Outcome::Won]))
    } else if meetings.has(Outcome::Drew) {
        (all, meetings.describe(&[Outcome::Drew]) + ", and a draw counts for the student")
    } else if outranks && (!has_scored || had_more_games) {
        (none_so_far, format!("{lost}, and owes its higher rank to the schedule: {ranks}"))
    } else if outranks {
        (all, format!("{lost}, but outranked it: {ranks}"))
    } else if meetings.awaits_ruling() {
        awaits_ruling = true;
        let nor_rank =
            if may_outrank { format!(" or higher rank ({ranks})") } else { String::new() };
        (None, format!("for the TAs to decide: {lost}, and it has no win{nor_rank}"))
    } else if may_outrank {
        (none_so_far, format!("{lost}, and did not outrank it: {ranks}"))
    } else {
        (none, lost)
    };
    Mark { awaits_ruling, ..Mark::new(objective, points, why + &meetings.upheld()) }
}
