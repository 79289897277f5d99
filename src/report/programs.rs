//! Shows the program that was chosen for each team, before any game is played.

use super::table::table;
use crate::grading::identical_teams;
use crate::model::{Entrant, HandIn};
use crate::support::output::{note, warn};
use crate::support::{list, quote};

/// `fresh` has the positions of the entrants that were just enrolled. Only those are listed.
pub fn print(entrants: &[Entrant], fresh: &[usize]) {
    let built = fresh.iter().map(|&at| &entrants[at]);
    let built: Vec<_> =
        built.filter(|one| one.contents_hash.is_some() || one.problem().is_some()).collect();
    let row = |one: &&Entrant| {
        let program = one.command().unwrap_or_else(|| "none".into());
        let name = match &one.real_name {
            Some(team) => format!("{team} as {}", one.name()),
            None => one.name().into(),
        };
        vec![name, program, one.hand_in.as_ref().map(commit).unwrap_or_default()]
    };
    if !built.is_empty() {
        let has_commits = built.iter().any(|one| one.hand_in.is_some());
        let headings = ["<Team", "<Program", if has_commits { "<Commit" } else { "<" }];
        note(&table(&headings, built.iter().map(row)));
    }
    for teams in identical_teams(entrants) {
        let teams = list(teams.iter().map(quote));
        warn(&format!("these teams handed in identical files: {teams}"));
    }
}

pub fn commit(HandIn { commit, date, hours_late, .. }: &HandIn) -> String {
    let late = hours_late.filter(|&hours| hours > 0.0).map(|hours| format!(", {hours} h late"));
    format!("{commit:.10} of {date}{}", late.unwrap_or_default())
}
