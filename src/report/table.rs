//! Columns in a terminal.

use std::iter::repeat_n;

use console::measure_text_width;

use crate::support::text::printable;

const GAP: usize = 2;

/// A heading that starts with `<` is over words, which are set flush left. Numbers are flush right.
pub fn table<H: AsRef<str>, Row: IntoIterator<Item: AsRef<str>>>(
    headings: &[H],
    rows: impl IntoIterator<Item = Row>,
) -> String {
    let mut grid = Grid { widths: vec![1; headings.len()], ..Grid::default() };
    grid.add_row(
        headings
            .iter()
            .map(|heading| heading.as_ref().strip_prefix('<').unwrap_or(heading.as_ref())),
    );
    rows.into_iter().for_each(|row| grid.add_row(row));

    let (mut text, mut start) = (String::with_capacity(2 * grid.text.len()), 0);
    for row in grid.cells.chunks(headings.len()) {
        for ((&(end, width), widest), heading) in row.iter().zip(&grid.widths).zip(headings) {
            let before = if heading.as_ref().starts_with('<') { 0 } else { widest - width };
            text.extend(repeat_n(' ', before));
            text += &grid.text[std::mem::replace(&mut start, end)..end];
            text.extend(repeat_n(' ', widest - width - before + GAP));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text.pop();
    text
}

/// All the cells in one string, since a large class's bundles have hundreds of millions.
#[derive(Default)]
struct Grid {
    text: String,
    /// Where each ends, and how wide it is.
    cells: Vec<(usize, usize)>,
    widths: Vec<usize>,
}

impl Grid {
    fn add_row(&mut self, row: impl IntoIterator<Item: AsRef<str>>) {
        let mut row = row.into_iter();
        for widest in &mut self.widths {
            let cell = row.next();
            let (cell, start) = (cell.as_ref().map_or("", AsRef::as_ref), self.text.len());
            let width = if cell.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
                self.text += cell;
                cell.len()
            } else {
                self.text += &printable(cell);
                measure_text_width(&self.text[start..])
            };
            self.cells.push((self.text.len(), width));
            *widest = width.max(*widest);
        }
    }
}
