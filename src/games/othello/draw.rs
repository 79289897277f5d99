//! Draws the Othello board in a terminal.

use std::fmt::Write;

use bots::game::{Game, Seat};
use bots::othello::board::Square;
use bots::othello::rules::{Move, Othello};
use console::style;

/// Black is `X` and White `O`. The last move is in brackets, and a legal one is `*`.
pub fn board(position: &Othello, last: Option<Move>, mark_legal: bool) -> String {
    let add_cell = |mut line: String, square: Square| {
        let holds = |seat| position.discs(seat) & square.bit() != 0;
        let mark = match Seat::BOTH.map(holds) {
            [true, _] => style('X').black().bold(),
            [_, true] => style('O').white().bright().bold(),
            _ if mark_legal && position.is_legal(Move::Place(square)) => {
                style('*').yellow().bright()
            }
            _ => style('.').black(),
        };
        let [open, close] = if last == Some(Move::Place(square)) { ['[', ']'] } else { [' ', ' '] };
        let [open, close] = [open, close].map(|edge| style(edge).black().on_green());
        _ = write!(line, "{open}{}{close}", mark.on_green());
        line
    };
    let [black, white] = position.scores();
    let mut lines = vec!["   a  b  c  d  e  f  g  h".to_owned()];
    for y in 0..8 {
        let cells =
            (0..8).filter_map(|x| Square::at(x, y)).fold(String::with_capacity(32), add_cell);
        let note = match y {
            3 => format!("  X Black {black:2}"),
            4 => format!("  O White {white:2}"),
            _ => String::new(),
        };
        lines.push(format!("{} {cells}{note}", y + 1).trim_end().to_owned());
    }
    lines.join("\n")
}
