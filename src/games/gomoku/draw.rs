//! Draws the Gomoku board in a terminal.

use bots::game::Seat;
use bots::gomoku::rules::{Gomoku, Point};
use console::style;

/// White is `O` and Black `X`. The last move is in brackets.
pub fn board(position: &Gomoku, last: Option<Point>) -> String {
    let winning_line = last.and_then(|last| position.winning_line(last)).unwrap_or_default();
    let cell = |&at: &Point| {
        let mark = match position.stone(at) {
            Some(Seat::First) => style('O').bold(),
            Some(Seat::Second) => style('X').cyan().bold(),
            None => style('.').dim(),
        };
        let mark = if winning_line.contains(&at) { mark.reverse() } else { mark };
        if last == Some(at) { format!("[{mark}]") } else { format!(" {mark} ") }
    };
    let points: Vec<_> = position.points().collect();
    let letters = points[..position.size()].iter().map(|at| format!("  {}", at.letter()));
    let mut lines = vec![format!("  {}", letters.collect::<String>())];
    for (y, row) in points.chunks(position.size()).enumerate() {
        let cells: String = row.iter().map(cell).collect();
        let note = ["  O White", "  X Black"].get(y).unwrap_or(&"");
        lines.push(format!("{:2} {cells}{note}", y + 1).trim_end().to_owned());
    }
    lines.join("\n")
}
