//! Reads the layout that a rules program sends, and checks that it fits the board's rows.
//!
//! Each flaw is worded to follow "the rules", and ends with the way out.

use serde::Deserialize;
use serde_json::Value;

use crate::model::{Colour, Indent, Layout, Shape};
use crate::support::{count, printable, quote};

const MAX_LABEL_CHARS: usize = 8;
/// The most cells in all lines together. A live game's layout goes to spectators with each move.
const MAX_LINE_CELLS: usize = 5000;

const NAMED_COLOURS: [(&str, [u8; 3]); 11] = [
    ("black", [0x1a, 0x1c, 0x20]),
    ("white", [0xf8, 0xf6, 0xf0]),
    ("grey", [0x8c, 0x93, 0x99]),
    ("red", [0xd6, 0x36, 0x2b]),
    ("orange", [0xf0, 0x8a, 0x24]),
    ("yellow", [0xf5, 0xc9, 0x22]),
    ("green", [0x2b, 0x9a, 0x4a]),
    ("blue", [0x25, 0x6f, 0xdb]),
    ("purple", [0x8a, 0x4b, 0xc9]),
    ("pink", [0xf2, 0x8c, 0xb8]),
    ("brown", [0x85, 0x54, 0x2f]),
];

/// A layout as the protocol has it. Unlike a stored one, it may name its colours, and it may not
/// have a key that is misspelt.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a shape")]
struct SentLayout {
    shape: Shape,
    #[serde(default)]
    columns: Vec<String>,
    #[serde(default)]
    rows: Vec<String>,
    colours: Option<Vec<String>>,
    indent: Option<Indent>,
    edges: Option<Vec<usize>>,
    #[serde(default)]
    lines: Vec<Vec<[usize; 2]>>,
}

pub fn read(sent: &Value) -> Result<Layout, String> {
    let SentLayout { shape, columns, rows, colours, indent, edges, lines } =
        SentLayout::deserialize(sent).map_err(|cause| {
            let cause: String = cause.to_string().chars().take(300).collect();
            format!("sent a layout that cannot be read: {}", printable(&cause))
        })?;
    if shape != Shape::Hexagons && (indent.is_some() || edges.is_some()) {
        return Err("gave an indent or edges, which only hexagons have; leave them out".into());
    }
    if (shape == Shape::Points) == lines.is_empty() {
        return Err("have to give lines for a board of points, and for no other shape".into());
    }
    if lines.iter().any(Vec::is_empty) || lines.iter().flatten().count() > MAX_LINE_CELLS {
        return Err(format!(
            "have to give each line a cell or more, and all lines at most {MAX_LINE_CELLS} cells"
        ));
    }
    let is_bad =
        |label: &&String| label.chars().count() > MAX_LABEL_CHARS || printable(label) != **label;
    if let Some(label) = columns.iter().chain(&rows).find(is_bad) {
        return Err(format!(
            "gave the label {}; use at most {MAX_LABEL_CHARS} characters, and no control codes",
            quote(label)
        ));
    }
    let edges = match edges.as_deref() {
        None => None,
        Some(&[ends @ 0..=1, sides @ 0..=1]) => Some([ends, sides]),
        Some(_) => return Err("have to give the edges as two seats, each 0 or 1".into()),
    };
    let colours = colours.as_deref().map(read_colours).transpose()?;
    let indent = (shape == Shape::Hexagons).then(|| indent.unwrap_or(Indent::Slanted));
    Ok(Layout { shape, columns, rows, colours, indent, edges, lines })
}

fn read_colours(texts: &[String]) -> Result<[Colour; 2], String> {
    let [first, second] = texts else {
        return Err(format!("gave {}; give one for each seat", count(texts.len(), "colour")));
    };
    match [read_colour(first)?, read_colour(second)?] {
        [one, other] if one == other => Err("gave both seats one colour; give two".into()),
        colours => Ok(colours),
    }
}

fn read_colour(text: &str) -> Result<Colour, String> {
    let named = NAMED_COLOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    let colour = named.map(|&(_, parts)| Colour(parts));
    colour.or_else(|| text.to_owned().try_into().ok()).ok_or_else(|| {
        let names = NAMED_COLOURS.map(|(name, _)| name).join(", ");
        format!("gave the colour {}; write #rrggbb, or one of {names}", quote(text))
    })
}

/// The number of columns of a board, whose rows may differ in length.
pub fn width(rows: &[String]) -> usize {
    rows.iter().map(|row| row.chars().count()).max().unwrap_or(0)
}

/// Why a board with these rows cannot be drawn in this layout, if so.
pub fn misfit(layout: &Layout, rows: &[String]) -> Option<String> {
    let (height, width) = (rows.len(), width(rows));
    for (labels, wanted, noun) in
        [(&layout.rows, height, "row"), (&layout.columns, width, "column")]
    {
        if !labels.is_empty() && labels.len() != wanted {
            let (labels, wanted) = (count(labels.len(), "label"), count(wanted, noun));
            return Some(format!("gave {labels} for {wanted}; label each {noun}, or none"));
        }
    }
    let mut cells = layout.lines.iter().flatten();
    let [row, column] = cells.find(|&&[row, column]| row >= height || column >= width)?;
    Some(format!(
        "drew a line to row {row}, column {column} of a board of {} and {}; count both from 0",
        count(height, "row"),
        count(width, "column")
    ))
}
