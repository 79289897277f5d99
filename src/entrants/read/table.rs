//! Reads a table with a header, as a spreadsheet saves it. Rosters, members and marks all use this.

use std::path::Path;

use crate::model::identifier::plain;
use crate::support::csv::{self, OpenQuote};
use crate::support::{Refusal, refuse};

/// How far down the header may be, under a title.
pub const TITLE_ROWS: usize = 20;
const MAX_HEADINGS: usize = 500;
const MAX_ROWS: usize = 20_000;
const MAX_ERRORS_SHOWN: usize = 100;

/// A line number, and the cells.
pub type NumberedRow = (u64, Vec<String>);

/// The column with the first of these headings that the header has.
pub fn column(header: &[String], headings: &[&str]) -> Option<usize> {
    headings.iter().find_map(|wanted| header.iter().position(|heading| plain(heading) == *wanted))
}

pub fn cell(cells: &[String], column: Option<usize>) -> Option<String> {
    cells.get(column?).filter(|cell| !cell.is_empty()).cloned()
}

/// Finds the header, which is the first row with one of these headings under whichever separator fits
/// best. Gives it with the rows below it that are not empty, or `None` if there is no such row.
pub fn table(
    text: &str,
    file: &Path,
    keys: &[&str],
) -> Result<Option<(NumberedRow, Vec<NumberedRow>)>, Refusal> {
    let with = |separator| {
        let mut rows = csv::rows(text, separator)
            .map(|row| {
                row.map(|row| (row.line as u64, row.values().map(String::from).collect::<Vec<_>>()))
            })
            .filter(|row| !row.as_ref().is_ok_and(|(_, cells)| cells.iter().all(String::is_empty)));
        let header = rows
            .by_ref()
            .take(TITLE_ROWS)
            .flatten()
            .find(|(_, cells)| column(cells, keys).is_some());
        header.map(|header| (header, rows))
    };
    let found =
        b"|\t;,".iter().copied().filter_map(with).max_by_key(|((_, header), _)| header.len());
    let Some((header, rows)) = found else { return Ok(None) };
    let (file, mut below) = (file.display(), Vec::new());
    for row in rows {
        match row {
            Err(OpenQuote(line)) => {
                refuse!("{file} line {line}: a quotation is never closed; add the closing mark")
            }
            Ok((line, _)) if below.len() == MAX_ROWS => refuse!(
                "{file} line {line}: there are more than {MAX_ROWS} rows, which is the limit; split the class"
            ),
            // A line of punctuation alone, such as one drawn under the header, is no row of the table.
            Ok((_, cells)) if matches!(&cells[..], [only] if only.bytes().all(|c| c.is_ascii_punctuation())) =>
                {}
            Ok(row) => below.push(row),
        }
    }
    Ok(Some((header, below)))
}

/// What is wrong with a file's rows, to be reported all at once.
pub struct RowErrors<'a> {
    file: &'a Path,
    found: Vec<(u64, String)>,
}

impl<'a> RowErrors<'a> {
    pub fn new(file: &'a Path) -> Self {
        RowErrors { file, found: Vec::new() }
    }

    pub fn add(&mut self, line: u64, cause: impl Into<String>) {
        self.found.push((line, cause.into()));
    }

    /// Returns the rows that fit the header and the limits, and records an error for each other
    /// row.
    pub fn sound_rows(
        &mut self,
        (line, header): &NumberedRow,
        rows: impl IntoIterator<Item = NumberedRow>,
    ) -> Vec<NumberedRow> {
        let mut sound = Vec::new();
        if header.iter().filter(|heading| !heading.is_empty()).count() > MAX_HEADINGS {
            self.add(*line, format!("there are more than {MAX_HEADINGS} headings, which is the limit; delete some columns"));
            return sound;
        }
        for (line, cells) in rows.into_iter().filter(|(_, cells)| cells != header) {
            if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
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
        let shown = self.found.iter().take(MAX_ERRORS_SHOWN);
        let mut lines: Vec<_> =
            shown.map(|(line, cause)| format!("{file} line {line}: {cause}")).collect();
        if self.found.len() > MAX_ERRORS_SHOWN {
            lines.push(format!("and {} more", self.found.len() - MAX_ERRORS_SHOWN));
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
            let (_, rows) = table(&text, Path::new("t"), &["path"]).unwrap().unwrap();
            let line = title.matches('\n').count() as u64 + 3;
            prop_assert_eq!(rows, [(line, vec![name, "bot".into()])]);
        }
    }
}
