//! The table of who is in which team, for downloads that name only one student or a group.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::account::Account;
use super::roster::{GROUP, STUDENT};
use super::table::{RowErrors, cell, column, table};
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::entrants::submission::{Source, Submission, checked_name};
use crate::model::Student;
use crate::model::identifier::{IdentifierKind, Key, personal_keys, plain, share_a_student};
use crate::support::{list, quote, read_text, refuse};

struct ListedTeam {
    line: u64,
    members: Vec<Student>,
}

/// The heading that downloads give this kind of identifier, where the file spells it another way.
fn usual_heading(heading: &str) -> &str {
    match plain(heading).as_str() {
        "id" | "canvasuserid" => Student::CANVAS_ID,
        "identifier" => Student::MOODLE_ID,
        "sid" => Student::SID,
        "email" | "emailaddress" => Student::EMAIL,
        "username" => Student::USERNAME,
        _ => heading,
    }
}

fn keys(student: &Student) -> Vec<Key> {
    personal_keys([student])
}

/// Whether two students are one person. Their identifiers decide, and their names count only if
/// they have no kind of identifier in common.
fn is_same(one: &Student, other: &Student) -> bool {
    share_a_student(&keys(one), &keys(other))
        .unwrap_or_else(|| !plain(&one.name).is_empty() && plain(&one.name) == plain(&other.name))
}

/// What a submission can be looked up by.
#[derive(PartialEq, Eq, Hash)]
enum LookupKey {
    Identifier(Key),
    Student(String),
    Team(String),
}

fn lookup_keys(student: &Student) -> Vec<LookupKey> {
    let name = Some(plain(&student.name)).filter(|name| !name.is_empty());
    keys(student)
        .into_iter()
        .map(LookupKey::Identifier)
        .chain(name.map(LookupKey::Student))
        .collect()
}

fn read(
    path: &Path,
    errors: &mut RowErrors,
    account: &mut Account,
) -> Result<BTreeMap<String, ListedTeam>> {
    let text = read_text(path)?;
    let Some((head, rows)) = table(&text, path, GROUP)? else {
        refuse!(
            "{} line 1: no column is headed \"team\" or \"group\"; start with a row such as team,name,ID",
            path.display()
        );
    };
    let header = &head.1;
    let (group, name) = (column(header, GROUP), column(header, &[&["name"], STUDENT].concat()));
    let others: Vec<(usize, &str)> = (0..header.len())
        .filter(|&at| !header[at].is_empty() && ![group, name].contains(&Some(at)))
        .map(|at| (at, usual_heading(&header[at])))
        .collect();
    let (mut teams, mut seen) = (BTreeMap::<String, ListedTeam>::new(), HashMap::new());
    let mut spellings = HashMap::new();
    let is_remark = |cells: &[String]| cells[0].starts_with("# ") || cells[0].starts_with("```");
    for (line, cells) in
        errors.sound_rows(&head, rows.into_iter().filter(|(_, cells)| !is_remark(cells)))
    {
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
        let own: HashSet<_> = keys(&student).into_iter().collect();
        let earlier =
            own.into_iter().filter_map(|key| seen.insert(key, (line, team.clone()))).max();
        match earlier {
            _ if student == Student::default() => {
                errors.add(line, "this row names no student; give a name or an identifier");
            }
            Some((_, other)) if other == team => {}
            Some((first, other)) => errors.add(
                line,
                format!("this student is also in {}, on line {first}; keep one row", quote(other)),
            ),
            None => {
                let listed = teams.entry(team).or_insert(ListedTeam { line, members: Vec::new() });
                listed.members.push(student);
            }
        }
    }
    if teams.is_empty() {
        account
            .doubts
            .push(format!("{} lists no team, so --members has no effect", path.display()));
    }
    Ok(teams)
}

/// The digests of a submission's files, which are equal for two uploads of the same work.
fn contents(submission: &Submission) -> Option<Vec<String>> {
    let digest = |path: &Path| if is_too_large(path) { None } else { file_digest(path).ok() };
    match &submission.source {
        Source::Folder(folder) => Some(vec![digest(folder)?]),
        Source::Files(files) => files.iter().map(|(path, _)| digest(path)).collect(),
        _ => None,
    }
}

/// The listed students, with whatever else the download knows of them or of others.
fn merged(name: &str, team: &ListedTeam, known: Vec<Student>) -> Vec<Student> {
    let mut members = team.members.clone();
    for student in known {
        let is_group = |(heading, _): &(String, String)| heading == Student::GROUP;
        let stands_for_team = plain(&student.name) == plain(name);
        let is_moodle = keys(&student).iter().any(|(kind, _)| *kind == IdentifierKind::Participant);
        if let Some(member) = members.iter_mut().find(|member| is_same(member, &student)) {
            // The download's own spelling of an identifier has not been through a spreadsheet.
            for (heading, value) in student.identifiers {
                let kind = IdentifierKind::of(&heading);
                match member.identifiers.iter_mut().find(|(own, _)| *own == heading) {
                    Some((_, own)) if kind.key(own) == kind.key(&value) => *own = value,
                    Some(_) => {}
                    None => member.identifiers.push((heading, value)),
                }
            }
            if member.name.is_empty() && !stands_for_team {
                member.name = student.name;
            }
        } else if student.identifiers.iter().any(is_group) || stands_for_team && is_moodle {
            // Moodle's number for a group is no participant's.
            let group = (Student::GROUP.to_owned(), name.to_owned());
            for member in &mut members {
                member.identifiers.push(group.clone());
            }
        } else {
            members.push(student);
        }
    }
    members
}

/// Reads the members file, and gives each team's name and members to the submission that has the
/// team's name or is by one of its students. Partners' identical uploads are reduced to one.
pub fn add(path: &Path, submissions: &mut Vec<Submission>, account: &mut Account) -> Result<()> {
    let mut errors = RowErrors::new(path);
    let mut index = HashMap::<LookupKey, Vec<usize>>::new();
    for (at, submission) in submissions.iter().enumerate() {
        let name = Some(plain(&submission.name)).filter(|name| !name.is_empty());
        for key in submission.members.iter().flat_map(lookup_keys).chain(name.map(LookupKey::Team))
        {
            index.entry(key).or_default().push(at);
        }
    }
    let (mut claimed, mut copies, mut lists) = (HashMap::new(), BTreeSet::new(), Vec::new());
    for (name, team) in read(path, &mut errors, account)? {
        let with = |key| index.get(&key).into_iter().flatten().copied();
        let by = |member: &Student| {
            let is_theirs =
                |&at: &usize| submissions[at].members.iter().any(|one| is_same(one, member));
            lookup_keys(member).into_iter().flat_map(with).filter(is_theirs).collect::<Vec<_>>()
        };
        let mut found: BTreeSet<usize> = team.members.iter().flat_map(by).collect();
        // Canvas drops the spaces and signs from a group's name.
        let named: Vec<usize> = with(LookupKey::Team(plain(&name))).collect();
        let exact = named.iter().find(|&&at| submissions[at].name == name);
        if found.is_empty() || exact.is_some() {
            found.extend(exact.map_or(named.clone(), |&at| vec![at]));
        }
        let is_work = |at: &usize| {
            !matches!(submissions[*at].source, Source::NotSubmitted | Source::Unusable(_))
        };
        let works: Vec<usize> = found.iter().copied().filter(is_work).collect();
        let Some(&kept) = works.first().or(found.first()) else {
            let reason = "it is among the members, but nothing read here is by it";
            account.left_out.push((name, reason.into()));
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
            errors.add(team.line, cause);
        } else if !works.iter().skip(1).all(is_copy) {
            let cause = format!(
                "{shown} handed in different work as {theirs}; take all but one out of the class, or list them as separate teams"
            );
            errors.add(team.line, cause);
        } else if found.len() > 1 {
            account.changes.push(format!("{theirs} are one team, {shown}"));
        }
        let known = found.iter().flat_map(|&at| submissions[at].members.clone()).collect();
        lists.push((kept, merged(&name, &team, known), name));
        copies.extend(found.into_iter().filter(|&at| at != kept));
    }
    errors.refuse_any()?;
    for (at, members, name) in lists {
        let submission = &mut submissions[at];
        // A download calls a team after a student, whose name must not be published for it.
        if !submission.name_is_given && !submission.members.is_empty() {
            submission.name = checked_name(&name)?;
        }
        submission.members = members;
    }
    for at in copies.into_iter().rev() {
        submissions.remove(at);
    }
    for submission in submissions {
        submission.origin.private_paths.push(path.to_owned());
    }
    Ok(())
}
