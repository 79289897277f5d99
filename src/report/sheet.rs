//! Writes CSV that a spreadsheet reads correctly, whatever text a team supplied.

use anyhow::Result;

use crate::support::printable;

/// A cell of someone else's text, which must not be taken for a formula.
pub fn words(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}

/// Writes CSV in which each row ends with its team's identifiers. There is a column for each kind
/// of identifier that any team has.
/// The columns headed `last` come after the identifiers, and take the last cells of each row.
pub fn with_identifiers(
    mut headings: Vec<String>,
    last: &[&str],
    rows: impl Iterator<Item = (Vec<String>, Vec<(String, String)>)>,
) -> Result<Vec<u8>> {
    let rows: Vec<_> = rows.collect();
    let leading = headings.len();
    let mut keys: Vec<&str> = Vec::new();
    for (key, _) in rows.iter().flat_map(|(_, identifiers)| identifiers) {
        if !keys.contains(&key.as_str()) {
            keys.push(key);
        }
    }
    for key in &keys {
        let clashes = headings.iter().any(|heading| heading.eq_ignore_ascii_case(key));
        headings.push(if clashes { format!("roster {}", printable(key)) } else { words(key) });
    }
    for heading in last {
        // The roster's column keeps its heading, which scripts may know.
        let clashes = keys.iter().any(|key| key.eq_ignore_ascii_case(heading));
        headings.push(if clashes { format!("testgame {heading}") } else { heading.to_string() });
    }
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    writer.write_record(headings)?;
    for (cells, identifiers) in &rows {
        let value = |key: &&str| {
            let own = identifiers.iter().find(|(own, _)| own == key);
            own.map_or_else(String::new, |(_, value)| words(value))
        };
        let (before, after) = cells.split_at(leading);
        let identifiers: Vec<_> = keys.iter().map(value).collect();
        writer.write_record(before.iter().chain(&identifiers).chain(after))?;
    }
    let csv = writer.into_inner()?;
    // Excel needs a byte-order mark to read UTF-8, but scripts trip over one, so ASCII gets none.
    Ok(if csv.is_ascii() { csv } else { ["\u{feff}".as_bytes(), &csv].concat() })
}
