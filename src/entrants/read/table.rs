//! A table with a header, as a spreadsheet saves it.

use std::path::Path;

use crate::model::identifier::plain;
use crate::support::refusal::{Refusal, refuse};

/// How far down the header may be, under a title.
pub const TITLE_ROWS: usize = 20;
const MAX_HEADINGS: usize = 500;
const MAX_ROWS: usize = 20_000;
const MAX_FAULTS_SHOWN: usize = 100;

/// A line number, and the cells.
pub type Row = (u64, Vec<String>);

/// The column with the first of these headings that the header has.
pub fn column(header: &[String], headings: &[&str]) -> Option<usize> {
    headings.iter().find_map(|wanted| header.iter().position(|heading| plain(heading) == *wanted))
}

pub fn cell(cells: &[String], column: Option<usize>) -> Option<String> {
    cells.get(column?).filter(|cell| !cell.is_empty()).cloned()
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

/// The first row with one of these headings, and the rows below it, under whichever separator fits.
pub fn table<'a>(
    text: &'a str,
    keys: &[&str],
) -> Option<(Row, impl Iterator<Item = Row> + use<'a>)> {
    let with = |separator| {
        let mut rows = rows(text, separator);
        let header =
            rows.by_ref().take(TITLE_ROWS).find(|(_, cells)| column(cells, keys).is_some());
        header.map(|header| (header, rows))
    };
    b"|\t;,".iter().copied().filter_map(with).max_by_key(|((_, header), _)| header.len())
}

/// What is wrong with a file's rows, to be reported all at once.
pub struct Faults<'a> {
    file: &'a Path,
    found: Vec<(u64, String)>,
}

impl<'a> Faults<'a> {
    pub fn new(file: &'a Path) -> Self {
        Faults { file, found: Vec::new() }
    }

    pub fn add(&mut self, line: u64, cause: impl Into<String>) {
        self.found.push((line, cause.into()));
    }

    /// The rows that fit the header and the limits.
    pub fn sound_rows(
        &mut self,
        (line, header): &Row,
        rows: impl Iterator<Item = Row>,
    ) -> Vec<Row> {
        let mut sound = Vec::new();
        if header.iter().filter(|heading| !heading.is_empty()).count() > MAX_HEADINGS {
            self.add(*line, format!("there are more than {MAX_HEADINGS} headings, which is the limit; delete some columns"));
            return sound;
        }
        for (count, (line, cells)) in rows.filter(|(_, cells)| cells != header).enumerate() {
            if count == MAX_ROWS {
                self.add(
                    line,
                    format!(
                        "there are more than {MAX_ROWS} rows, which is the limit; split the class"
                    ),
                );
                break;
            } else if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
                self.add(line, "there are more cells than headings; put a cell that holds the separator in quotation marks");
            } else {
                sound.push((line, cells));
            }
        }
        sound
    }

    pub fn refuse_any(mut self) -> Result<(), Refusal> {
        if self.found.is_empty() {
            return Ok(());
        }
        self.found.sort_by_key(|(line, _)| *line);
        let file = self.file.display();
        let shown = self.found.iter().take(MAX_FAULTS_SHOWN);
        let mut lines: Vec<_> =
            shown.map(|(line, cause)| format!("{file} line {line}: {cause}")).collect();
        if self.found.len() > MAX_FAULTS_SHOWN {
            lines.push(format!("and {} more", self.found.len() - MAX_FAULTS_SHOWN));
        }
        refuse!("{}", lines.join("\n"))
    }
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
            let (_, rows) = table(&text, &["path"]).unwrap();
            let line = title.matches('\n').count() as u64 + 3;
            prop_assert_eq!(rows.collect::<Vec<_>>(), [(line, vec![name, "bot".into()])]);
        }
    }
}
