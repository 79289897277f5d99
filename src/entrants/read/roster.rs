//! A roster: a table with a row for each team, as a spreadsheet saves it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use crate::entrants::files::config::TeamRow;
use crate::model::tournament::MAX_ENTRANTS;
use crate::support::error::{bad_input, refuse};
use crate::support::files::extension;
use crate::support::input::read_text;
use crate::support::text::{closest, quote};

/// The headings that each column goes by, best first. The long ones are GitHub Classroom's.
const NAME: &[&str] =
    &["name", "team", "teamname", "rosteridentifier", "githubusername", "studentrepositoryname"];
const PATH: &[&str] = &["path", "folder"];
const URL: &[&str] = &["url", "giturl", "repository", "repo", "studentrepositoryurl"];
const OPTIONAL: [&str; 4] = ["commit", "deadline", "build", "run"];
/// How far down the header may be, under a title.
const TITLE_ROWS: usize = 20;

pub fn is_roster(path: &Path) -> bool {
    ["csv", "tsv", "txt"].contains(&extension(path).as_str()) && path.is_file()
}

/// A line number, and the cells.
type Row = (u64, Vec<String>);

fn plain(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn column(header: &[String], headings: &[&str]) -> Option<usize> {
    headings.iter().find_map(|wanted| header.iter().position(|heading| plain(heading) == *wanted))
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = move |record: csv::StringRecord| {
        // A record's position is that of any blank lines before it.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let blank = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count() as u64;
        (line + blank, record.iter().map(unwrapped).collect::<Vec<_>>())
    };
    reader
        .into_records()
        .flatten()
        .map(row)
        .filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

/// A space before a quotation mark keeps the CSV reader from seeing it as one.
fn unwrapped(cell: &str) -> String {
    let trimmed = cell.trim();
    let inner = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed).trim().to_owned()
}

/// The header and the rows below it, under whichever separator shows a header.
fn table(text: &str) -> Option<(Row, impl Iterator<Item = Row>)> {
    let is_header = |(_, cells): &Row| column(cells, PATH).or(column(cells, URL)).is_some();
    let with = |separator| {
        let mut rows = rows(text, separator);
        rows.by_ref().take(TITLE_ROWS).find(is_header).map(|header| (header, rows))
    };
    b"|\t;,".iter().copied().filter_map(with).max_by_key(|((_, header), _)| header.len())
}

pub struct Entry {
    pub line: u64,
    pub team: TeamRow,
    /// The other columns, each with its heading.
    pub identifiers: Vec<(String, String)>,
}

pub fn read(path: &Path) -> Result<Vec<Entry>> {
    let (text, shown) = (read_text(path)?, path.display());
    let Some(((header_line, header), rows)) = table(&text) else {
        let mut words = text.lines().take(TITLE_ROWS).flat_map(|line| line.split([',', ';', '\t']));
        let slip = words.find_map(|word| Some((word, closest(word.trim(), ["path", "url"])?)));
        let hint =
            slip.map(|(word, likely)| format!(" (did you mean \"{likely}\" by {}?)", quote(word)));
        refuse!(
            "{shown} line 1: no column is headed \"path\" or \"url\"{}; start with the row name,path",
            hint.unwrap_or_default()
        );
    };
    let name_column = column(&header, NAME);
    let slip = header.iter().find(|heading| closest(&plain(heading), ["name"]).is_some());
    if let (None, Some(slip)) = (name_column, slip) {
        refuse!(
            "{shown} line {header_line}: there is no column \"name\"; did you mean it by {}?",
            quote(slip)
        );
    }
    let [commit, deadline, build, run] = OPTIONAL.map(|heading| column(&header, &[heading]));
    let (path_column, url) = (column(&header, PATH), column(&header, URL));
    let is_identifier = |at: usize| {
        let is_ours = [
            column(&header, &NAME[..1]),
            path_column,
            commit,
            deadline,
            build,
            run,
            column(&header, &URL[..1]),
        ];
        !header[at].is_empty() && !is_ours.contains(&Some(at))
    };

    // A team may well be called "#1" or "Total", but then it has handed something in.
    let is_remark = |cells: &[String]| {
        let is_filled = |at: usize| cells.get(at).is_some_and(|cell| !cell.is_empty());
        let is_sum = ["total", "totals", "pointspossible"].contains(&plain(&cells[0]).as_str());
        let has_entry = path_column.into_iter().chain(url).any(is_filled);
        cells[0].starts_with("# ") || (is_sum || cells[0].starts_with('#')) && !has_entry
    };

    let (mut teams, mut lines) = (Vec::new(), HashMap::new());
    for (line, cells) in rows.filter(|(_, cells)| *cells != header && !is_remark(cells)) {
        let at_line = |cause: anyhow::Error| bad_input!("{shown} line {line}: {cause:#}");
        if teams.len() == MAX_ENTRANTS {
            return Err(at_line(bad_input!(
                "there are more than {MAX_ENTRANTS} teams, which is the limit; split the class"
            )));
        }
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(at_line(bad_input!(
                "there are more cells than headings; put a cell that holds the separator in quotation marks"
            )));
        }
        let cell =
            |column: Option<usize>| cells.get(column?).filter(|cell| !cell.is_empty()).cloned();
        let team = TeamRow {
            name: cell(name_column),
            path: cell(path_column),
            url: cell(url),
            commit: cell(commit),
            deadline: cell(deadline),
            build: cell(build),
            run: cell(run),
        };
        if let Some(first) = team.name.clone().and_then(|name| lines.insert(name, line)) {
            return Err(at_line(bad_input!(
                "the name {} is also on line {first}; give each team one row",
                quote(team.name.unwrap_or_default())
            )));
        }
        let identifier = |at: usize| (header[at].clone(), cell(Some(at)).unwrap_or_default());
        let identifiers =
            (0..header.len()).filter(|&at| is_identifier(at)).map(identifier).collect();
        teams.push(Entry { line, team, identifiers });
    }
    if teams.is_empty() {
        refuse!("{shown} has no teams below its header on line {header_line}; add a row for each");
    }
    Ok(teams)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_table_reads_the_same_under_any_separator_and_title(
            name in "[a-z][a-z ,;\"]{0,8}[a-z]", separator in "[,;\t]", title in "(Teams 2026\n)?\n{0,2}",
        ) {
            let quoted = name.replace('"', "\"\"");
            let text = format!("{title} Name {separator}PATH\n\n\"{quoted}\"{separator} bot\n{separator}\n");
            let (_, rows) = table(&text).unwrap();
            let line = title.matches('\n').count() as u64 + 3;
            prop_assert_eq!(rows.collect::<Vec<_>>(), [(line, vec![name, "bot".into()])]);
        }
    }
}
