//! CS2's rule: one win or draw against a benchmark earns its points, and so may a higher rank.

use anyhow::Result;

use super::Judge;
use super::meetings::{Ending, Meetings};
use crate::grading::mark::{Mark, Undecided};
use crate::support::count;

impl Judge<'_> {
    /// The objective is not graded while a ruling or a missing game could still change its mark.
    pub(super) fn once(&self, benchmark: &str, needed: u32, outrank: bool) -> Result<Mark> {
        let Judge { objective, team, evidence } = *self;
        let (games, missing) = self.against(benchmark, needed);
        let has_missing =
            missing > 0 && (!evidence.is_autograder() || games.len() < needed as usize);
        let may_outrank = outrank && !evidence.is_autograder();
        let standings = evidence.standings;
        let student = team.row;
        let meetings = Meetings::of(evidence.ledger, &games);
        let rival = standings.standings.iter().find(|row| row.name == benchmark);
        let (own_rank, rival_rank) = (student.rank, rival.map_or(0, |row| row.rank));
        let ranks = format!("rank {own_rank} against its {rival_rank}");
        let unwon = meetings.describe(&[Ending::Lost, Ending::BothLost, Ending::Walkover]);
        let outranks = may_outrank && own_rank < rival_rank;
        // A bye, or more games in a gauntlet, can lift a rank by itself.
        let had_more_games = standings.settings.schedule.kind().challengers() > 0
            && rival.is_some_and(|rival| student.played > rival.played);
        let owes_rank_to_schedule = student.wins + student.draws == 0 || had_more_games;
        // The benchmark's forfeits can lift a rank too, unless the student would lead even if the
        // benchmark had won those games.
        let walkovers = games.iter().filter(|game| game.is_walkover()).count();
        let owes_rank_to_forfeits = rival.is_some_and(|rival| {
            rival.forfeits > 0
                && student.points - walkovers as f64 <= rival.points + rival.forfeits as f64
        });

        let gives = |points, why: String| self.gives(points, why + &meetings.upheld());
        let undecided = |cause, why: String| self.undecided(cause, why + &meetings.upheld());
        let forfeited = || Undecided::StaffBotForfeited(benchmark.into());
        let mark = if let Some(absence) = evidence.absences.get(benchmark) {
            match meetings.award() {
                Some(award) => {
                    gives(objective.points, format!("{award}, although the benchmark did not play"))
                }
                None => undecided(
                    Undecided::StaffBotAbsent(benchmark.into()),
                    format!("the benchmark did not play ({absence})"),
                ),
            }
        } else if meetings.has(Ending::Won) {
            gives(objective.points, meetings.describe(&[Ending::Won]))
        } else if meetings.has(Ending::Drew) {
            let drew = meetings.describe(&[Ending::Drew]);
            gives(objective.points, drew + ", and a draw counts for the student")
        } else if has_missing {
            let when = format!("after {} against {benchmark}", count(games.len(), "game"));
            self.unplayed(&when)
        } else if may_outrank && !standings.complete {
            self.unplayed("before the ranks were final")
        } else if outranks && !owes_rank_to_schedule && !owes_rank_to_forfeits {
            gives(objective.points, format!("{unwon}, but outranked it: {ranks}"))
        } else if walkovers > 0 {
            undecided(forfeited(), format!("for the TAs to decide: {unwon}"))
        } else if outranks && !owes_rank_to_schedule {
            let why = format!(
                "{unwon}, and may owe its higher rank to the benchmark's forfeits: {ranks}"
            );
            undecided(forfeited(), format!("for the TAs to decide: {why}"))
        } else if meetings.awaits_ruling() {
            let nor_rank =
                if may_outrank { format!(" or higher rank ({ranks})") } else { String::new() };
            let why = format!("for the TAs to decide: {unwon}, and it has no win{nor_rank}");
            undecided(Undecided::BothForfeited, why)
        } else if outranks {
            gives(0.0, format!("{unwon}, and owes its higher rank to the schedule: {ranks}"))
        } else if may_outrank {
            gives(0.0, format!("{unwon}, and did not outrank it: {ranks}"))
        } else {
            gives(0.0, unwon)
        };
        self.with_match(mark, &games)
    }
}
