//! A roster: a table with a row for each team or for each student.

use std::path::Path;

use anyhow::Result;

use super::account::Account;
use super::names::is_private;
use super::table::{RowErrors, TITLE_ROWS, cell, column, table};
use crate::entrants::files::config::TeamRow;
use crate::model::identifier::plain;
use crate::support::files::extension;
use crate::support::{closest, quote, read_text, refuse};

/// The headings that each column goes by, best first. The long ones are GitHub Classroom's.
const NAME: &[&str] = &["name", "team", "teamname"];
const ACCOUNT: &[&str] = &["githubusername", "studentrepositoryname"];
pub const STUDENT: &[&str] = &["student", "studentname", "fullname"];
pub const GROUP: &[&str] = &["groupname", "team", "teamname", "group"];
const PATH: &[&str] = &["path", "folder"];
const URL: &[&str] = &["url", "giturl", "repository", "repo", "studentrepositoryurl"];
const OPTIONAL: [&str; 4] = ["commit", "deadline", "build", "run"];

pub fn is_roster(path: &Path) -> bool {
    ["csv", "tsv", "txt"].contains(&extension(path).as_str()) && path.is_file()
}

pub struct RosterRow {
    pub line: u64,
    pub team: TeamRow,
    pub group: Option<String>,
    pub student: Option<String>,
    /// The other columns, each with its heading.
    pub identifiers: Vec<(String, String)>,
}

pub fn read(path: &Path, errors: &mut RowErrors, account: &mut Account) -> Result<Vec<RosterRow>> {
    let (text, shown) = (read_text(path)?, path.display());
    let Some((head, rows)) = table(&text, path, &[PATH, URL].concat())? else {
        let mut words = text.lines().take(TITLE_ROWS).flat_map(|line| line.split([',', ';', '\t']));
        let slip = words.find_map(|word| Some((word, closest(word.trim(), ["path", "url"])?)));
        let hint =
            slip.map(|(word, likely)| format!(" (did you mean \"{likely}\" by {}?)", quote(word)));
        refuse!(
            "{shown} line 1: no column is headed \"path\" or \"url\"{}; start with the row name,path",
            hint.unwrap_or_default()
        );
    };
    let (header_line, header) = &head;
    let [commit, deadline, build, run] = OPTIONAL.map(|heading| column(header, &[heading]));
    let [path_column, url, alias] =
        [PATH, URL, &["alias"]].map(|headings| column(header, headings));

    // A team may well be called "#1" or "Total", but then it has handed something in.
    let is_remark = |cells: &[String]| {
        let is_sum = ["total", "totals", "pointspossible"].contains(&plain(&cells[0]).as_str());
        let has_entry = cell(cells, path_column).or(cell(cells, url)).is_some();
        cells[0].starts_with("# ") || (is_sum || cells[0].starts_with('#')) && !has_entry
    };
    let mut rows =
        rows.into_iter().filter(|(_, cells)| cells != header && !is_remark(cells)).peekable();
    if rows.peek().is_none() {
        refuse!("{shown} has no teams below its header on line {header_line}; add a row for each");
    }
    let rows = errors.sound_rows(&head, rows);

    let of_names = |headings: &[&str]| {
        let holds_names = |&at: &usize| {
            let mut filled = rows.iter().filter_map(|(_, cells)| cell(cells, Some(at))).peekable();
            filled.peek().is_some() && filled.all(|cell| !is_private(&cell))
        };
        column(header, headings).filter(holds_names)
    };
    let (listed_name, student) = (of_names(&["rosteridentifier"]), of_names(STUDENT));
    let name = column(header, NAME).or(listed_name).or(column(header, ACCOUNT)).or(student);
    let slip = header.iter().find(|heading| closest(&plain(heading), ["name"]).is_some());
    if let (None, Some(slip)) = (name, slip) {
        refuse!(
            "{shown} line {header_line}: there is no column \"name\"; did you mean it by {}?",
            quote(slip)
        );
    }
    let group = column(header, GROUP).filter(|&at| Some(at) != name);
    let [plain_name, plain_url] = [NAME, URL].map(|headings| column(header, &headings[..1]));
    let ours = [plain_name, path_column, commit, deadline, build, run, plain_url];
    let others: Vec<usize> = (0..header.len())
        .filter(|&at| !header[at].is_empty() && !ours.contains(&Some(at)))
        .collect();
    for heading in others.iter().filter(|&&at| Some(at) != alias).map(|&at| &header[at]) {
        // `closest` allows too many slips here, and would take "comment" for "commit".
        let is_near = |ours: &&str| strsim::osa_distance(&plain(heading), ours) <= 1;
        if let Some(meant) = OPTIONAL.into_iter().chain(["alias"]).find(is_near) {
            account.doubts.push(format!("{shown}: the column {} has no effect; if it gives the {meant}, make it the only one headed \"{meant}\"", quote(heading)));
        }
    }

    let row = |(line, cells): &(u64, Vec<String>)| {
        let cell = |column| cell(cells, column);
        let team = TeamRow {
            name: cell(name),
            path: cell(path_column),
            url: cell(url),
            commit: cell(commit),
            deadline: cell(deadline),
            build: cell(build),
            run: cell(run),
            alias: cell(alias),
        };
        let identifier = |&at: &usize| (header[at].clone(), cell(Some(at)).unwrap_or_default());
        let identifiers = others.iter().map(identifier).collect();
        let (group, student) = (cell(group), cell(student.or(listed_name)));
        RosterRow { line: *line, team, group, student, identifiers }
    };
    Ok(rows.iter().map(row).collect())
}
