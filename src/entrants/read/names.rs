//! Compares and chooses the names of teams, students and columns.

use std::collections::HashSet;

use super::account::Account;
use crate::entrants::submission::Submission;
use crate::model::Student;
use crate::support::files::stable_hash;
use crate::support::quote;

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text could be a student number or an address, which the standings must not show.
pub fn is_private(text: &str) -> bool {
    is_number(text) || text.contains('@') || text.chars().filter(char::is_ascii_digit).count() > 2
}

/// A name to publish for a student of whom only a private identifier is known.
pub fn pseudonym(identifier: &str) -> String {
    format!("student-{:04x}", stable_hash(&[identifier]) as u16)
}

/// Whether a file can be given this name within its team's folder.
pub fn is_file_name(name: &str) -> bool {
    !["", ".", ".."].contains(&name)
}

/// A student with those of the identifiers that are not empty.
pub fn student(name: &str, identifiers: &[(&str, &str)]) -> Student {
    let filled = identifiers.iter().filter(|(_, value)| !value.is_empty());
    let identifiers = filled.map(|&(heading, value)| (heading.into(), value.into())).collect();
    Student { name: name.into(), identifiers }
}

/// Adds a number to each repeated name, so that every team can be found again by its name.
pub fn number_namesakes(teams: &mut [Submission], account: &mut Account) {
    let mut taken: HashSet<String> = teams.iter().map(|team| team.name.clone()).collect();
    let mut seen = HashSet::new();
    for team in teams.iter_mut().filter(|team| !seen.insert(team.name.clone())) {
        let mut numbered = (2..).map(|number| format!("{}-{number}", team.name));
        let free = numbered.find(|name| taken.insert(name.clone())).unwrap_or_default();
        account.changes.push(format!("another {} is called {}", quote(&team.name), quote(&free)));
        team.name = free;
    }
}
