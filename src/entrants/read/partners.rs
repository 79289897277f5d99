//! Joins a roster's rows into teams: those with one name, one group or one repository.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::account::Account;
use super::repository::is_repository;
use super::roster::RosterRow;
use super::table::RowErrors;
use crate::entrants::files::config::TeamRow;
use crate::entrants::submission::checked_name;
use crate::model::Student;
use crate::support::{list, quote};

pub struct RosterTeam {
    /// The line of the row that says where the work is.
    pub line: u64,
    pub team: TeamRow,
    pub identifiers: Vec<(String, String)>,
    pub members: Vec<Student>,
}

/// Where a row's work is, spelt so that two ways to write one place are equal.
fn place(team: &TeamRow, base: &Path) -> Option<String> {
    let typed = team.path.as_ref().or(team.url.as_ref())?;
    Some(match base.join(typed).canonicalize() {
        Ok(local) => local.display().to_string(),
        Err(_) => typed.trim_end_matches('/').trim_end_matches(".git").into(),
    })
}

/// A key that is equal for rows that would play the same commit of one repository in the same way.
fn repository(team: &TeamRow, base: &Path) -> Option<String> {
    let is_git = |path: &String| is_repository(path, base) || base.join(path).join(".git").exists();
    let place = place(team, base).filter(|_| team.path.as_ref().is_none_or(is_git))?;
    Some(format!("{:?}", (place, &team.commit, &team.deadline, &team.build, &team.run)))
}

/// Whether the group column names teams, and not sections whose students each hand in their own.
fn groups_are_teams(rows: &[RosterRow], base: &Path, account: &mut Account) -> bool {
    let mut groups = HashMap::<&String, Vec<&RosterRow>>::new();
    for row in rows {
        if let Some(group) = &row.group {
            groups.entry(group).or_default().push(row);
        }
    }
    groups.retain(|_, rows| rows.len() > 1);
    let is_split = |rows: &&Vec<&RosterRow>| {
        rows.iter().filter_map(|row| place(&row.team, base)).collect::<HashSet<_>>().len() > 1
    };
    if rows.iter().all(|row| row.team.name.is_none()) {
        return true;
    }
    let are_sections = groups.values().filter(is_split).count() * 2 > groups.len();
    if are_sections {
        let change = "groups are not taken as teams, since their rows give different work";
        account.changes.push(change.into());
    }
    !are_sections && !groups.is_empty()
}

/// Groups the rows by team, in the roster's order. Rows that share any key are joined by
/// union-find.
fn rows_by_team(rows: Vec<RosterRow>, base: &Path) -> Vec<Vec<RosterRow>> {
    let mut leaders: Vec<usize> = (0..rows.len()).collect();
    let leader = |leaders: &[usize], mut at: usize| {
        while leaders[at] != at {
            at = leaders[at];
        }
        at
    };
    let mut firsts = HashMap::new();
    for (at, row) in rows.iter().enumerate() {
        // Namesakes in two groups are two students.
        let keys = [row.group.clone().or(row.team.name.clone()), repository(&row.team, base)];
        for key in keys.into_iter().enumerate().filter(|(_, key)| key.is_some()) {
            let ends = [*firsts.entry(key).or_insert(at), at].map(|row| leader(&leaders, row));
            leaders[ends[0].max(ends[1])] = ends[0].min(ends[1]);
        }
    }
    let mut sets = BTreeMap::<usize, Vec<RosterRow>>::new();
    for (at, row) in rows.into_iter().enumerate() {
        sets.entry(leader(&leaders, at)).or_default().push(row);
    }
    sets.into_values().collect()
}

fn distinct<'a>(values: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    values.map(String::as_str).filter(|value| !value.is_empty() && seen.insert(*value)).collect()
}

fn merge_rows(
    rows: &[RosterRow],
    base: &Path,
    errors: &mut RowErrors,
    account: &mut Account,
) -> RosterTeam {
    let groups = distinct(rows.iter().filter_map(|row| row.group.as_ref()));
    let names = distinct(rows.iter().filter_map(|row| row.team.name.as_ref()));
    let name = if groups.is_empty() { &names } else { &groups }.join(" & ");
    let mut agreed = |what: &str, value: &dyn Fn(&TeamRow) -> Option<String>| {
        let mut given = rows.iter().filter_map(|row| Some((row, value(&row.team)?)));
        let (first, chosen) = given.next()?;
        for (other, _) in given.filter(|(_, value)| *value != chosen) {
            let (name, line) = (quote(&name), first.line);
            let cause = format!(
                "the team {name} is also on line {line}, with another {what}; make them agree, or give each team a name of its own"
            );
            errors.add(other.line, cause);
        }
        Some(first)
    };
    let work = agreed("path or url", &|team| place(team, base)).unwrap_or(&rows[0]);
    let mut setting =
        |what, field: fn(&TeamRow) -> Option<String>| field(&agreed(what, &field)?.team);
    let is_too_long = names.len() > 1 && checked_name(&name).is_err();
    let team = TeamRow {
        path: work.team.path.clone(),
        url: work.team.url.clone(),
        commit: setting("commit", |team| team.commit.clone()),
        deadline: setting("deadline", |team| team.deadline.clone()),
        build: setting("build", |team| team.build.clone()),
        run: setting("run", |team| team.run.clone()),
        alias: setting("alias", |team| team.alias.clone()),
        name: Some(name.clone()).filter(|name| !name.is_empty() && !is_too_long),
    };
    if rows.len() > 1 {
        let called = team.name.as_ref().or(team.url.as_ref()).or(team.path.as_ref());
        let (lines, called) =
            (list(rows.iter().map(|row| row.line)), quote(called.unwrap_or(&name)));
        account.changes.push(format!("lines {lines} are one team, {called}"));
    }
    let joined = |(at, (heading, _)): (usize, &(String, String))| {
        (heading.clone(), distinct(rows.iter().map(|row| &row.identifiers[at].1)).join("; "))
    };
    let identifiers = rows[0].identifiers.iter().enumerate().map(joined).collect();
    let member = |row: &RosterRow| {
        let own_name = row.team.name.clone().filter(|own| *own != name);
        let filled = row.identifiers.iter().filter(|(_, value)| !value.is_empty());
        let name = row.student.clone().or(own_name).unwrap_or_default();
        Student { name, identifiers: filled.cloned().collect() }
    };
    let mut seen = HashSet::new();
    let is_new = |one: &Student| seen.insert((one.name.clone(), one.identifiers.clone()));
    let members = rows.iter().map(member).filter(|one| *one != Student::default()).filter(is_new);
    RosterTeam { line: work.line, team, identifiers, members: members.collect() }
}

pub fn join(
    mut rows: Vec<RosterRow>,
    base: &Path,
    errors: &mut RowErrors,
    account: &mut Account,
) -> Vec<RosterTeam> {
    if !groups_are_teams(&rows, base, account) {
        for row in &mut rows {
            row.group = None;
        }
    }
    rows_by_team(rows, base).iter().map(|rows| merge_rows(rows, base, errors, account)).collect()
}
