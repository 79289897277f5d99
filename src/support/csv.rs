//! Reads CSV for rosters, marks and gradebooks.
//!
//! The `csv` crate does not report where each cell lies in the text. We need that to put a grade
//! into a platform's sheet while every other byte stays as it was.

use std::ops::Range;

pub struct Cell {
    /// The cell's text, without its quotation marks and the spaces around it.
    pub value: String,
    /// The bytes that the cell takes in the file, including those marks and spaces.
    pub span: Range<usize>,
}

/// A row, which has at least one cell. `line` is the line on which it starts.
pub struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
}

impl Row {
    /// The text in a column. It is empty beyond the end of a short row.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.value)
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.value.as_str())
    }
}

/// The line on which a quotation opens that is never closed.
pub struct OpenQuote(pub usize);

/// Reads the rows one by one. An error is always the last item.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row, OpenQuote>> {
    let mut scanner = Scanner { text, separator, at: 0, line: 1 };
    std::iter::from_fn(move || (scanner.at < text.len()).then(|| scanner.row()))
}

struct Scanner<'a> {
    text: &'a str,
    separator: u8,
    at: usize,
    line: usize,
}

impl Scanner<'_> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn advance(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.at += 1;
        self.line += usize::from(byte == b'\n' || byte == b'\r' && self.peek() != Some(b'\n'));
        Some(byte)
    }

    fn take(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.advance().is_some()
    }

    fn row(&mut self) -> Result<Row, OpenQuote> {
        let mut row = Row { line: self.line, cells: vec![self.cell()?] };
        while self.take(self.separator) {
            row.cells.push(self.cell()?);
        }
        self.take(b'\r');
        self.take(b'\n');
        Ok(row)
    }

    fn cell(&mut self) -> Result<Cell, OpenQuote> {
        let (start, line) = (self.at, self.line);
        while self.take(b' ') {}
        let mut value = String::new();
        if self.take(b'"') {
            let inside = self.at;
            // Scans to the closing mark. A doubled mark stands for one mark in the text.
            while self.advance().ok_or(OpenQuote(line))? != b'"' || self.take(b'"') {}
            value = self.text[inside..self.at - 1].replace("\"\"", "\"");
        }
        let rest = self.at;
        while self.peek().is_some_and(|byte| ![self.separator, b'\r', b'\n'].contains(&byte)) {
            self.at += 1;
        }
        let unquoted = &self.text[rest..self.at];
        // Two rows that each lack a closing mark would otherwise read as one row.
        if self.line > line && !unquoted.trim().is_empty() {
            self.at = self.text.len();
            return Err(OpenQuote(line));
        }
        value.push_str(unquoted);
        Ok(Cell { value: value.trim().into(), span: start..self.at })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn what_a_csv_writer_wrote_is_read_back(
            table in prop::collection::vec(prop::collection::vec("[aé,;\" \r\n]{0,5}", 3), 1..5),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(b';').from_writer(Vec::new());
            table.iter().for_each(|row| writer.write_record(row).unwrap());
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let read: Vec<_> = rows(&text, b';').flatten().collect();
            prop_assert_eq!(read.len(), table.len());
            for (row, written) in read.iter().zip(&table) {
                prop_assert!(row.values().eq(written.iter().map(|cell| cell.trim())));
            }
        }
    }
}
