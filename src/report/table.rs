//! Columns in a terminal.

use std::iter::repeat_n;

use console::measure_text_width;

use crate::support::text::printable;

const GAP: usize = 2;

/// A heading that starts with `<` is over words, which are set flush left. Numbers are flush right.
pub fn table<H: AsRef<str>>(headings: &[H], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let titles = headings.iter().map(|heading| heading.as_ref());
    let titles = titles.map(|heading| heading.strip_prefix('<').unwrap_or(heading).to_owned());
    let mut rows: Vec<Vec<String>> = [titles.collect()].into_iter().chain(rows).collect();
    let mut widths = vec![1; headings.len()];
    for row in &mut rows {
        for (cell, width) in row.iter_mut().zip(&mut widths) {
            if !is_plain(cell) {
                *cell = printable(cell);
            }
            *width = width_of(cell).max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        for ((cell, width), heading) in row.iter().zip(&widths).zip(headings) {
            let spare = width - width_of(cell);
            let before = if heading.as_ref().starts_with('<') { 0 } else { spare };
            text.extend(repeat_n(' ', before));
            text += cell;
            text.extend(repeat_n(' ', spare - before + GAP));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text.pop();
    text
}

/// A large class's bundles have hundreds of millions of cells, nearly all like this.
fn is_plain(cell: &str) -> bool {
    cell.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}

fn width_of(cell: &str) -> usize {
    if is_plain(cell) { cell.len() } else { measure_text_width(cell) }
}
