//! Draws a custom game's board as lines of text, for a terminal.

use std::collections::HashSet;

use console::{Style, measure_text_width};

use super::layout;
use crate::games::picture::Picture;
use crate::model::{Colour, Indent, Layout, Shape};
use crate::support::printable;

/// The board with its labels, and with brackets round the cells that the last move touched.
pub fn lines(picture: &Picture) -> Vec<String> {
    let plain = Layout::default();
    let layout = picture.layout.as_ref().unwrap_or(&plain);
    let board = TextBoard::new(&picture.rows, layout);
    let mut canvas = Canvas::default();
    board.draw_labels(&mut canvas);
    for pair in layout.lines.iter().flat_map(|line| line.windows(2)) {
        board.draw_line(&mut canvas, pair[0], pair[1]);
    }
    board.draw_cells(&mut canvas, &picture.last);
    canvas.lines()
}

struct TextBoard<'a> {
    rows: &'a [String],
    layout: &'a Layout,
    width: usize,
    /// The characters from one cell to the next, and the lines from one row to the next.
    across: usize,
    down: usize,
    /// The room that the labels take.
    left: usize,
    top: usize,
}

impl<'a> TextBoard<'a> {
    fn new(rows: &'a [String], layout: &'a Layout) -> Self {
        let widest = |labels: &[String]| labels.iter().map(|one| measure_text_width(one)).max();
        let label = widest(&layout.columns).unwrap_or(0);
        // Half a cell has to be a whole number of characters, except among squares.
        let across = match layout.shape {
            Shape::Squares => (label + 1).max(3),
            Shape::Hexagons | Shape::Points => (label + 1).max(4).next_multiple_of(2),
        };
        TextBoard {
            rows,
            layout,
            width: layout::width(rows),
            across,
            down: if layout.shape == Shape::Points { 2 } else { 1 },
            left: widest(&layout.rows).map_or(0, |label| label + 1),
            top: usize::from(!layout.columns.is_empty()),
        }
    }

    /// How many characters further right than usual a row starts.
    fn indent(&self, row: usize) -> usize {
        let half_cells = match self.layout.indent {
            None => 0,
            Some(Indent::Slanted) => row,
            Some(Indent::Alternate) => row % 2,
            Some(Indent::Centred) => {
                self.width - self.rows.get(row).map_or(0, |cells| cells.chars().count())
            }
        };
        half_cells * self.across / 2
    }

    /// The line and the character at which a cell's mark stands.
    fn place(&self, [row, column]: [usize; 2]) -> [usize; 2] {
        [self.top + row * self.down, self.left + self.indent(row) + column * self.across + 1]
    }

    fn draw_labels(&self, canvas: &mut Canvas) {
        for (column, label) in self.layout.columns.iter().enumerate() {
            canvas.write([0, self.place([0, column])[1]], &printable(label), &Style::new());
        }
        for (row, label) in self.layout.rows.iter().enumerate() {
            let start = self.indent(row) + self.left - 1 - measure_text_width(label);
            canvas.write([self.place([row, 0])[0], start], &printable(label), &Style::new());
        }
    }

    /// Text has strokes only along a row, a column or a diagonal, so other lines are left out.
    fn draw_line(&self, canvas: &mut Canvas, one: [usize; 2], other: [usize; 2]) {
        let (from, to) = (one.min(other), one.max(other));
        let ([top, start], [bottom, end]) = (self.place(from), self.place(to));
        let (rows, columns) = (to[0] - from[0], to[1].abs_diff(from[1]));
        let faint = Style::new().dim();
        if rows == 0 {
            canvas.write([top, start], &"-".repeat(end - start), &faint);
        } else if columns == 0 || columns == rows {
            for line in top + 1..bottom {
                let drift = (line - top) * self.across / self.down;
                let (stroke, at) = match end.cmp(&start) {
                    std::cmp::Ordering::Equal => ("|", start),
                    std::cmp::Ordering::Greater => ("\\", start + drift),
                    std::cmp::Ordering::Less => ("/", start - drift),
                };
                canvas.write([line, at], stroke, &faint);
            }
        }
    }

    fn draw_cells(&self, canvas: &mut Canvas, last: &[usize]) {
        let points: HashSet<_> = self.layout.lines.iter().flatten().collect();
        let [first, second] = match self.layout.colours {
            Some(colours) => colours.map(nearest_style),
            None => [Style::new().red().bold(), Style::new().cyan().bold()],
        };
        let plain = Style::new();
        for (row, cells) in self.rows.iter().enumerate() {
            canvas.write(self.place([row, 0]), "", &plain);
            for (column, mark) in cells.chars().enumerate() {
                let is_cell = self.layout.shape != Shape::Points || points.contains(&[row, column]);
                let (text, style) = match mark {
                    'x' => ("X".into(), &first),
                    'o' => ("O".into(), &second),
                    '.' | ' ' if !is_cell || mark == ' ' => continue,
                    _ => (printable(&mark.to_string()), &plain),
                };
                let [line, at] = self.place([row, column]);
                // A wide character takes the place of the bracket after it.
                if last.contains(&(row * self.width + column)) {
                    canvas.write([line, at - 1], "[ ]", &plain);
                }
                canvas.write([line, at], &text, style);
            }
        }
    }
}

/// The nearest of a terminal's six hues. Black, white and grey get none, since the terminal's
/// background may be any of those.
fn nearest_style(Colour(parts): Colour) -> Style {
    const LEAST_SPREAD: u8 = 48;
    let [low, high] = [u8::min, u8::max].map(|pick| pick(pick(parts[0], parts[1]), parts[2]));
    let style = Style::new().bold();
    match parts.map(|part| high - low >= LEAST_SPREAD && part > low.midpoint(high)) {
        [true, false, false] => style.red(),
        [false, true, false] => style.green(),
        [false, false, true] => style.blue(),
        [true, true, false] => style.yellow(),
        [true, false, true] => style.magenta(),
        [false, true, true] => style.cyan(),
        _ => style,
    }
}

/// Text that can be written at any place. It has a string for each column of a terminal, which is
/// empty under the second half of a wide character.
#[derive(Default)]
struct Canvas(Vec<Vec<String>>);

impl Canvas {
    fn write(&mut self, [line, mut at]: [usize; 2], text: &str, style: &Style) {
        self.0.resize(self.0.len().max(line + 1), Vec::new());
        let columns = &mut self.0[line];
        for character in text.chars() {
            let width = measure_text_width(&character.to_string());
            columns.resize(columns.len().max(at + width), " ".into());
            let shown = style.apply_to(character).to_string();
            if width > 0 {
                columns[at..at + width].fill(String::new());
                columns[at] = shown;
            } else if let Some(base) = at.checked_sub(1) {
                columns[base].push_str(&shown);
            }
            at += width;
        }
    }

    fn lines(self) -> Vec<String> {
        self.0.iter().map(|columns| columns.concat().trim_end().to_owned()).collect()
    }
}
