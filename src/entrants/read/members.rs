//! The table of who is in which team, for downloads that name only one student or a group.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;

use super::account::Account;
use super::names::plain;
use super::roster::{GROUP, STUDENT};
use super::table::{Faults, cell, column, table};
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::entrants::submission::{Source, Submission};
use crate::model::class::Student;
use crate::support::error::refuse;
use crate::support::input::read_text;
use crate::support::text::{list, quote};

/// The identifiers that belong to one student alone, each with the headings that it goes by.
const PERSONAL: [(&str, &[&str]); 5] = [
    (Student::CANVAS_ID, &["id", "canvasuserid"]),
    (Student::MOODLE_ID, &["identifier"]),
    (Student::SID, &["sid"]),
    (Student::EMAIL, &["email", "emailaddress"]),
    (Student::USERNAME, &["username"]),
];

struct Team {
    line: u64,
    members: Vec<Student>,
}

fn personal(heading: &str) -> Option<&'static str> {
    let heading = plain(heading);
    PERSONAL.iter().find(|(_, known)| known.contains(&heading.as_str())).map(|(ours, _)| *ours)
}

fn keys(student: &Student) -> impl Iterator<Item = (&'static str, String)> {
    let identifiers = student.identifiers.iter();
    identifiers.filter_map(|(heading, value)| Some((personal(heading)?, value.to_lowercase())))
}

/// An identifier that both have decides. Without one, the name does.
fn is_same(one: &Student, other: &Student) -> bool {
    let mut shared = keys(one).filter_map(|(heading, value)| {
        keys(other).find(|(theirs, _)| *theirs == heading).map(|(_, theirs)| theirs == value)
    });
    shared
        .next()
        .unwrap_or_else(|| !plain(&one.name).is_empty() && plain(&one.name) == plain(&other.name))
}

fn read(path: &Path, faults: &mut Faults, account: &mut Account) -> Result<BTreeMap<String, Team>> {
    let text = read_text(path)?;
    let Some((head, rows)) = table(&text, GROUP) else {
        refuse!(
            "{} line 1: no column is headed \"team\" or \"group\"; start with a row such as team,name,ID",
            path.display()
        );
    };
    let header = &head.1;
    let (group, name) = (column(header, GROUP), column(header, &[&["name"], STUDENT].concat()));
    let others: Vec<(usize, &str)> = (0..header.len())
        .filter(|&at| !header[at].is_empty() && ![group, name].contains(&Some(at)))
        .map(|at| (at, personal(&header[at]).unwrap_or(&header[at])))
        .collect();
    let (mut teams, mut seen) = (BTreeMap::<String, Team>::new(), HashMap::new());
    let mut spellings = HashMap::new();
    let is_remark = |cells: &[String]| cells[0].starts_with("# ") || cells[0].starts_with("```");
    for (line, cells) in faults.sound_rows(&head, rows.filter(|(_, cells)| !is_remark(cells))) {
        let filled =
            |&(at, heading): &(usize, &str)| Some((heading.into(), cell(&cells, Some(at))?));
        let identifiers = others.iter().filter_map(filled).collect();
        let student = Student { name: cell(&cells, name).unwrap_or_default(), identifiers };
        let Some(team) = cell(&cells, group) else {
            let row = format!("line {line} of the members, {}", student.name);
            account.left_out.push((row, "it names no team".into()));
            continue;
        };
        // "Owls" and "owls" are one team, spelt as on its first row.
        let team = spellings.entry(team.to_lowercase()).or_insert(team).clone();
        let earlier =
            keys(&student).filter_map(|key| seen.insert(key, (line, team.clone()))).last();
        match earlier {
            _ if student == Student::default() => {
                faults.add(line, "this row names no student; give a name or an identifier");
            }
            Some((_, other)) if other == team => {}
            Some((first, other)) => faults.add(
                line,
                format!("this student is also in {}, on line {first}; keep one row", quote(other)),
            ),
            None => teams
                .entry(team)
                .or_insert(Team { line, members: Vec::new() })
                .members
                .push(student),
        }
    }
    Ok(teams)
}

/// Equal for two uploads of the same files.
fn contents(submission: &Submission) -> Option<Vec<String>> {
    let digest = |path: &Path| if is_too_large(path) { None } else { file_digest(path).ok() };
    match &submission.source {
        Source::Folder(folder) => Some(vec![digest(folder)?]),
        Source::Files(files) => files.iter().map(|(path, _)| digest(path)).collect(),
        _ => None,
    }
}

/// The listed students, with whatever else the download knows of them or of others.
fn merged(name: &str, team: &Team, known: Vec<Student>) -> Vec<Student> {
    let mut members = team.members.clone();
    for mut student in known {
        let is_group = |(heading, _): &(String, String)| heading == Student::GROUP;
        let stands_for_team = plain(&student.name) == plain(name);
        let is_moodle = keys(&student).any(|(heading, _)| heading == Student::MOODLE_ID);
        if let Some(member) = members.iter_mut().find(|member| is_same(member, &student)) {
            student
                .identifiers
                .retain(|(new, _)| member.identifiers.iter().all(|(old, _)| old != new));
            member.identifiers.extend(student.identifiers);
            if member.name.is_empty() && !stands_for_team {
                member.name = student.name;
            }
        } else if student.identifiers.iter().any(is_group) || stands_for_team && is_moodle {
            // Moodle's number for a group is no participant's.
            let group = (Student::GROUP.to_owned(), name.to_owned());
            members.iter_mut().for_each(|member| member.identifiers.push(group.clone()));
        } else {
            members.push(student);
        }
    }
    members
}

/// Gives each listed team's members to the submission that bears its name or is by one of them.
pub fn add(path: &Path, submissions: &mut Vec<Submission>, account: &mut Account) -> Result<()> {
    let mut faults = Faults::new(path);
    let mut index = HashMap::<(&str, String), Vec<usize>>::new();
    let marks =
        |student: &Student| keys(student).chain([("", plain(&student.name))]).collect::<Vec<_>>();
    for (at, submission) in submissions.iter().enumerate() {
        let of_team = [(Student::GROUP, plain(&submission.name))];
        for mark in submission.members.iter().flat_map(marks).chain(of_team) {
            index.entry(mark).or_default().push(at);
        }
    }
    index.retain(|(_, value), _| !value.is_empty());
    let (mut claimed, mut copies, mut lists) = (HashMap::new(), BTreeSet::new(), Vec::new());
    for (name, team) in read(path, &mut faults, account)? {
        let with = |mark| index.get(&mark).into_iter().flatten().copied();
        let by = |member: &Student| {
            let is_theirs =
                |&at: &usize| submissions[at].members.iter().any(|one| is_same(one, member));
            marks(member).into_iter().flat_map(with).filter(is_theirs).collect::<Vec<_>>()
        };
        let mut found: BTreeSet<usize> = team.members.iter().flat_map(by).collect();
        // Canvas drops the spaces and signs from a group's name.
        let named: Vec<usize> = with((Student::GROUP, plain(&name))).collect();
        let exact = named.iter().find(|&&at| submissions[at].name == name);
        if found.is_empty() || exact.is_some() {
            found.extend(exact.map_or(named.clone(), |&at| vec![at]));
        }
        let is_work = |at: &usize| !matches!(submissions[*at].source, Source::Unusable(_));
        let works: Vec<usize> = found.iter().copied().filter(is_work).collect();
        let Some(&kept) = works.first().or(found.first()) else {
            account
                .left_out
                .push((name, "it is among the members, but nothing read here is by it".into()));
            continue;
        };
        let (shown, theirs) =
            (quote(&name), list(found.iter().map(|&at| quote(&submissions[at].name))));
        let is_copy = |&at: &usize| {
            contents(&submissions[at]).is_some_and(|own| Some(own) == contents(&submissions[kept]))
        };
        if let Some(other) = found.iter().filter_map(|&at| claimed.insert(at, team.line)).last() {
            let cause = format!(
                "{theirs} fits both {shown} and the team on line {other}; give each student an identifier, and one team"
            );
            faults.add(team.line, cause);
        } else if !works.iter().skip(1).all(is_copy) {
            let cause = format!(
                "{shown} handed in different work as {theirs}; take all but one out of the class, or list them as separate teams"
            );
            faults.add(team.line, cause);
        } else if found.len() > 1 {
            let kept = quote(&submissions[kept].name);
            account.changes.push(format!("{theirs} are one team, {shown}, which plays as {kept}"));
        }
        let known = found.iter().flat_map(|&at| submissions[at].members.clone()).collect();
        lists.push((kept, merged(&name, &team, known)));
        copies.extend(found.into_iter().filter(|&at| at != kept));
    }
    faults.refuse_any()?;
    for (at, members) in lists {
        submissions[at].members = members;
    }
    for at in copies.into_iter().rev() {
        submissions.remove(at);
    }
    submissions.iter_mut().for_each(|one| one.origin.private_paths.push(path.to_owned()));
    Ok(())
}
