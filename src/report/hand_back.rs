//! The page that a team is handed back: its rank and its grade. It tells nothing of any other team.

use super::marks;
use crate::grading::{Grade, ShownGrade};
use crate::model::{HandIn, Rubric, Visibility};
use crate::schedule::Tally;
use crate::standings::{Row, Standings};
use crate::support::{capitalised, count, printable};

/// Handing back publishes the grades, so only an objective that is hidden for good stays out.
pub const SHOWN: Visibility = Visibility::AfterPublished;

pub struct HandBack<'a> {
    pub standings: &'a Standings,
    pub row: &'a Row,
    /// The totals of the games that the team may see.
    pub tally: Tally,
    /// Whether all the games that teams may see have been played.
    pub is_complete: bool,
    pub hand_in: Option<&'a HandIn>,
}

impl HandBack<'_> {
    pub fn page(&self, graded: Option<(&Grade, &Rubric)>) -> String {
        let HandBack { standings, row, tally, .. } = *self;
        let shown = graded.map(|(grade, rubric)| ShownGrade::shown_by(SHOWN, grade, rubric));
        let mut lines = vec![format!("Team: {}", row.name)];
        if let Some(student) = graded.and_then(|(grade, _)| grade.student.as_ref()) {
            lines.push(format!("Student: {student}"));
        }
        lines.extend(shown.as_ref().map(|shown| match shown.sum.grade {
            _ if !shown.is_whole => {
                "Some objectives are hidden, so this is only a part of the grade.".into()
            }
            Some(grade) => format!("Grade: {grade}"),
            None => "There is no grade yet.".into(),
        }));
        if graded.is_some_and(|(grade, _)| !grade.partners.is_empty()) {
            lines.push("A partner who was marked alone gets a page in place of this one.".into());
        }
        if standings.has_estimates() {
            let estimate = row.estimate.map_or("none".into(), |estimate| estimate.to_string());
            lines.push(format!("Estimated rank: {estimate}"));
        } else if standings.settings.schedule.kind().ranks_entrants() {
            lines.push(format!("Rank: {} of {}", row.rank, standings.standings.len()));
        }
        if let Some((round, note)) = standings.round.as_ref().zip(row.ladder.as_ref()) {
            lines.push(format!(
                "Round: {}, with version {} from round {}",
                round.number, note.version, note.since_round
            ));
            if let Some(rank) = note.previous_rank {
                lines.push(format!("Rank in the round before: {rank}"));
            }
            for rejected in round.rejected.iter().filter(|one| one.name == row.name) {
                lines.push(capitalised(&super::standings::rejection(rejected, standings)));
            }
        }
        lines.push(format!(
            "Played {}: {} won, {} drawn, {} lost, {} forfeited",
            count(tally.played() as usize, "game"),
            tally.wins,
            tally.draws,
            tally.losses,
            tally.forfeits
        ));
        lines.extend(row.problem.iter().map(|problem| format!("Could not play: {problem}")));
        lines.extend(row.withdrawn.iter().map(|reason| format!("Withdrawn: {reason}")));
        if let Some(HandIn { commit, date, hours_late, .. }) = self.hand_in {
            lines.push(format!("Commit: {commit}, of {date}"));
            lines.extend(hours_late.map(|hours| format!("Hours late: {hours}")));
        }
        if !self.is_complete {
            lines.push("The tournament is not finished, so this can change.".into());
        }
        let facts = lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n");
        match graded.zip(shown) {
            Some(((grade, _), shown)) => {
                format!("{facts}\n\n{}", marks::text(&grade.label(), &shown))
            }
            None => facts,
        }
    }
}
