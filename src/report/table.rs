//! Columns in a terminal.

use comfy_table::{CellAlignment, Table, presets};

use crate::support::text::printable;

/// A heading that starts with `<` is over words, which are set flush left. Numbers are flush right.
pub fn table<H: AsRef<str>>(headings: &[H], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let headings = || headings.iter().map(AsRef::as_ref);
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(
        headings().map(|heading| printable(heading.strip_prefix('<').unwrap_or(heading))),
    );
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (column, heading) in table.column_iter_mut().zip(headings()) {
        column.set_padding((0, 2));
        if !heading.starts_with('<') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
