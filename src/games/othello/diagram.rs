//! Parses positions as people write them: 64 cells on one line, or a diagram of eight rows.

use bots::game::Seat;
use bots::othello::board::Board;
use bots::othello::rules::Othello;

use crate::support::quote;

/// The owner of the disc on a square, or `None` if the square is empty.
pub type Occupant = Option<Seat>;

pub const LEGEND: &str = "X for Black, O for White and - for an empty square";

fn cell(mark: char) -> Option<Occupant> {
    match mark.to_ascii_lowercase() {
        'x' | 'b' | '*' | '●' => Some(Some(Seat::First)),
        'o' | 'w' | '○' => Some(Some(Seat::Second)),
        // A review marks the move that was played with `?`, and a better one with `!`.
        '-' | '.' | '_' | '·' | '?' | '!' => Some(None),
        _ => None,
    }
}

/// Spaces, grid lines, the brackets around a last move, and a spreadsheet's separators.
fn is_filler(mark: char) -> bool {
    mark.is_whitespace() || "|/,;\"[]".contains(mark)
}

/// The cells at the start of some text, up to `most` of them, and the text that is left.
pub fn leading_cells(text: &str, most: usize) -> (Vec<Occupant>, &str) {
    let mut cells = Vec::new();
    let mut rest = text.trim_start_matches(is_filler);
    while cells.len() < most
        && let Some(mark) = rest.chars().next()
        && let Some(cell) = cell(mark)
    {
        cells.push(cell);
        rest = rest[mark.len_utf8()..].trim_start_matches(is_filler);
    }
    (cells, rest)
}

pub fn position(cells: &[Occupant], to_move: Seat) -> Othello {
    let discs =
        |seat| (0..64).zip(cells).map(|(at, &cell)| u64::from(cell == Some(seat)) << at).sum();
    Othello { board: Board { mover: discs(to_move), opponent: discs(to_move.other()) }, to_move }
}

/// A position line: the cells from a1 to h8, the side to move, and anything after a `;`.
pub fn parse_line(line: &str) -> Result<Othello, String> {
    let line = line.trim_start_matches(is_filler);
    // The side to move looks like a cell, so a board in one word must be counted by itself.
    let (board, after) = match line.split_once(is_filler) {
        Some((word, after)) if word.chars().count() > 32 && side_named(after).is_some() => {
            (word, Some(after))
        }
        _ => (line, None),
    };
    let (cells, rest) = leading_cells(board, if after.is_some() { usize::MAX } else { 64 });
    if !rest.is_empty() && (cells.len() < 64 || after.is_some()) {
        let stray = quote(rest.chars().take(1).collect::<String>());
        return Err(format!("square {} is {stray}; write {LEGEND}", cells.len() + 1));
    }
    if cells.len() != 64 {
        return Err(format!("the board has {} squares; write all 64, a1 to h8", cells.len()));
    }
    let to_move = side_named(after.unwrap_or(rest))
        .ok_or("the side to move is missing; put X or O after the 64 squares")?;
    Ok(position(&cells, to_move))
}

/// The cells of one row of a diagram, and any words beside it. Row numbers are skipped.
pub fn parse_row(line: &str) -> (Vec<Occupant>, &str) {
    let margin = |mark: char| is_filler(mark) || mark.is_ascii_digit() || ":)".contains(mark);
    let (cells, rest) = leading_cells(line.trim_start_matches(margin), 8);
    (cells, rest.trim_start_matches(margin))
}

/// Whether a row writes Black as `X`. A `*` in the same diagram then only marks a legal move.
pub fn has_crosses(row: &str) -> bool {
    let beside = parse_row(row).1;
    row[..row.len() - beside.len()].contains(['x', 'X'])
}

/// Whether a line is a diagram's column labels or its border.
pub fn is_frame(line: &str) -> bool {
    let marks: String = line.to_lowercase().chars().filter(|&mark| !is_filler(mark)).collect();
    let ruled = marks.chars().all(|mark| "+-=".contains(mark));
    ["abcdefgh", "01234567", "12345678"].contains(&marks.as_str())
        || ruled && (marks.len() > 8 && marks.len() < 64 || marks.contains(['+', '=']))
}

/// The side in `X`, `white`, `Black to move` or `turn: O`. A `;` ends the words.
pub fn side_named(text: &str) -> Option<Seat> {
    const PADDING: [&str; 10] =
        ["", "to", "move", "moves", "play", "plays", "turn", "side", "s", "next"];
    let text = text.trim_start_matches(is_filler).split(';').next()?.to_lowercase();
    let words = text.split(|mark: char| is_filler(mark) || ":'().=".contains(mark));
    let mut sides = words.filter(|word| !PADDING.contains(word)).map(|word| match word {
        "x" | "b" | "*" | "●" | "black" => Some(Seat::First),
        "o" | "w" | "○" | "white" => Some(Seat::Second),
        _ => None,
    });
    let side = sides.next()??;
    // `Black (X) to move` names the side twice. More marks than that are a row of a diagram.
    (sides.next().is_none_or(|again| again == Some(side)) && sides.next().is_none()).then_some(side)
}
