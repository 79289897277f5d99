//! The students who get a team's grade.

use super::class::Student;
use super::identifier::{IdentifierKind, plain};

/// The members of the team with this name, of whom there is at least one. `columns` are the whole
/// team's, and `listed` are the students that a roster or a download names. Each member also gets
/// the columns that describe the whole team, such as `Late`.
pub fn members(team: &str, columns: &[(String, String)], listed: &[Student]) -> Vec<Student> {
    let mut members = if listed.is_empty() {
        partners(team, columns)
    } else {
        let shares_a_cell = |(key, cell): &(String, String)| {
            IdentifierKind::of(key).is_personal() && cell.contains(';')
        };
        let apart = |member: &Student| {
            if member.identifiers.iter().any(shares_a_cell) {
                partners(&member.name, &member.identifiers)
            } else {
                vec![member.clone()]
            }
        };
        listed.iter().flat_map(apart).collect()
    };
    let is_members_own = |heading: &str| {
        let mut own = members.iter().flat_map(|member| &member.identifiers);
        IdentifierKind::of(heading).is_personal() || own.any(|(own, _)| own == heading)
    };
    let shared = columns.iter().filter(|(heading, _)| !is_members_own(heading));
    let shared: Vec<_> = shared.cloned().collect();
    for member in &mut members {
        member.identifiers.extend_from_slice(&shared);
    }
    members
}

/// Splits a row into students. Partners can share a cell, as in `1001; 1002`.
fn partners(name: &str, identifiers: &[(String, String)]) -> Vec<Student> {
    let personal = identifiers.iter().filter(|(key, _)| IdentifierKind::of(key).is_personal());
    let columns: Vec<(&String, Vec<&str>)> =
        personal.map(|(key, cell)| (key, cell.split(';').map(str::trim).collect())).collect();
    let size = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(1);
    let full_name = identifiers.iter().find(|(key, _)| plain(key) == "fullname");
    let name = full_name.map_or(name, |(_, name)| name);
    let names: Vec<_> = if size == 1 { vec![name] } else { name.split(" & ").collect() };
    let member = |at: usize| Student {
        name: if names.len() == size { names[at].into() } else { String::new() },
        // A cell with fewer values than partners is left out, since their owners are unknown.
        identifiers: columns
            .iter()
            .filter(|(_, values)| values.len() == size)
            .map(|(key, values)| ((*key).clone(), values[at].into()))
            .collect(),
    };
    (0..size).map(member).collect()
}
