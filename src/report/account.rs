//! Shows how the entrants were read, before anything is built.

use crate::entrants::read::Account;
use crate::model::Student;
use crate::support::output::{note, warn};
use crate::support::{count, list, printable, quote};

/// A roster can have many columns, and this many are enough to identify a student.
const IDENTIFIERS_SHOWN: usize = 2;

fn member(student: &Student) -> String {
    let telling = student.identifiers.iter().filter(|(heading, value)| {
        *value != student.name && !heading.starts_with("assignment_") && !heading.ends_with("_url")
    });
    let identifiers = telling.take(IDENTIFIERS_SHOWN).cloned().collect();
    Student { name: student.name.clone(), identifiers }.label()
}

fn print_teams(teams: &[(String, Vec<Student>)]) {
    note(&format!("{}:", count(teams.len(), "entrant")));
    for (name, members) in teams {
        let members: Vec<_> = members.iter().map(member).collect();
        let colon = if members.is_empty() { "" } else { ": " };
        note(&printable(&format!("  {name}{colon}{}", members.join("; "))));
    }
}

/// If `is_routine`, the layouts and teams are left out, and only changes and warnings are printed.
pub fn print(account: &Account, is_routine: bool) {
    for (place, layout) in account.layouts.iter().filter(|_| !is_routine) {
        note(&format!("Read {} as {layout}.", quote(place)));
    }
    let has_members = account.teams.iter().any(|(_, members)| !members.is_empty());
    if !is_routine && (has_members || !account.layouts.is_empty()) {
        print_teams(&account.teams);
    }
    for change in &account.changes {
        note(&format!("note: {}", printable(change)));
    }
    for (thing, reason) in &account.left_out {
        warn(&printable(&format!("left out \"{thing}\": {reason}")));
    }
    for doubt in &account.doubts {
        warn(&printable(doubt));
    }
    if !account.undated.is_empty() {
        let names = list(account.undated.iter().map(quote));
        warn(&format!("the deadline is not applied without a git history: {names}"));
    }
}
