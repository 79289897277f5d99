//! Lays out tables as aligned columns of text.

use std::fmt::{Display, Write};

use console::measure_text_width;

use crate::support::printable;

const GAP: usize = 2;

/// A column is aligned right, unless its heading starts with `<`. The `<` is not printed.
pub fn table<H: AsRef<str>, Row: IntoIterator<Item: AsRef<str>>>(
    headings: &[H],
    rows: impl IntoIterator<Item = Row>,
) -> String {
    let mut table = Table::new(headings);
    for row in rows {
        let mut row = row.into_iter();
        for _ in headings {
            table.add_text(row.next().as_ref().map_or("", AsRef::as_ref));
        }
    }
    table.finish()
}

/// A [`table`] that is filled cell by cell, along each row. The cells share one string, since a
/// large class's bundles have hundreds of millions.
pub struct Table {
    text: String,
    /// Where each cell ends in the text, and how wide it is.
    cells: Vec<(usize, usize)>,
    is_flush_left: Vec<bool>,
}

impl Table {
    pub fn new(headings: &[impl AsRef<str>]) -> Table {
        let headings = || headings.iter().map(AsRef::as_ref);
        let mut table = Table {
            text: String::with_capacity(2048),
            cells: Vec::with_capacity(512),
            is_flush_left: headings().map(|heading| heading.starts_with('<')).collect(),
        };
        for heading in headings() {
            table.add_text(heading.strip_prefix('<').unwrap_or(heading));
        }
        table
    }

    pub fn add_text(&mut self, cell: &str) {
        let start = self.text.len();
        let width = if cell.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            self.text += cell;
            cell.len()
        } else {
            self.text += &printable(cell);
            measure_text_width(&self.text[start..])
        };
        self.cells.push((self.text.len(), width));
    }

    /// Adds a number and its unit without allocating. The text must be printable ASCII.
    pub fn add_figure(&mut self, cell: impl Display) {
        let start = self.text.len();
        _ = write!(self.text, "{cell}");
        self.cells.push((self.text.len(), self.text.len() - start));
    }

    pub fn finish(self) -> String {
        let rows = || self.cells.chunks(self.is_flush_left.len());
        let mut widths = vec![1; self.is_flush_left.len()];
        for row in rows() {
            for (&(_, width), widest) in row.iter().zip(&mut widths) {
                *widest = width.max(*widest);
            }
        }
        let line_width: usize = widths.iter().map(|widest| widest + GAP).sum();
        let spaces = " ".repeat(line_width);
        let (mut text, mut start) = (String::with_capacity(line_width * rows().len()), 0);
        for row in rows() {
            let mut owed = 0;
            for ((&(end, width), widest), is_left) in
                row.iter().zip(&widths).zip(&self.is_flush_left)
            {
                let before = if *is_left { 0 } else { widest - width };
                text += &spaces[..owed + before];
                text += &self.text[std::mem::replace(&mut start, end)..end];
                owed = widest - width - before + GAP;
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text.pop();
        text
    }
}
