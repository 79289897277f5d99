//! Draws the Othello board in a terminal, and describes it to a browser.

use std::fmt::Write;

use bots::game::{Game, Seat};
use bots::othello::board::{Square, squares};
use bots::othello::rules::{Move, Othello};
use console::{StyledObject, style};

use crate::games::picture::{
    Gesture, Picture, Pictured, Scenery, Shade, letters, numbers, ruled_lines,
};

const FELT: &str = "#1f8055";
const INK: &str = "#11543a";

/// The board before a move, with `?` on the square that was played and `!` on a better one.
pub fn draw_marked(position: &Othello, played: Square, better: Square) -> String {
    let mark = |square| {
        (square == played)
            .then(|| style('?').red().bold())
            .or((square == better).then(|| style('!').yellow().bright().bold()))
    };
    let turn = format!("  {} to move", ["Black", "White"][position.to_move]);
    let notes =
        [(0, turn), (6, format!("  ? played {played}")), (7, format!("  ! better {better}"))];
    draw_board(position, mark, |square| [played, better].contains(&square), &notes)
}

/// Black is `X` and White `O`. `mark` gives the look of an empty square, and each note stands beside
/// its row.
fn draw_board(
    position: &Othello,
    mark: impl Fn(Square) -> Option<StyledObject<char>>,
    is_in_brackets: impl Fn(Square) -> bool,
    notes: &[(usize, String)],
) -> String {
    let add_cell = |mut line: String, square: Square| {
        let holds = |seat| position.discs(seat) & square.bit() != 0;
        let mark = match Seat::BOTH.map(holds) {
            [true, _] => style('X').black().bold(),
            [_, true] => style('O').white().bright().bold(),
            _ => mark(square).unwrap_or(style('.').black()),
        };
        let [open, close] = if is_in_brackets(square) { ['[', ']'] } else { [' ', ' '] };
        let [open, close] = [open, close].map(|edge| style(edge).black().on_green());
        _ = write!(line, "{open}{}{close}", mark.on_green());
        line
    };
    let [black, white] = position.scores();
    let scores = [(3, format!("  X Black {black:2}")), (4, format!("  O White {white:2}"))];
    let mut lines = vec!["   a  b  c  d  e  f  g  h".to_owned()];
    for (row, y) in (0..8).enumerate() {
        let cells =
            (0..8).filter_map(|x| Square::at(x, y)).fold(String::with_capacity(32), add_cell);
        let note =
            scores.iter().chain(notes).find(|(at, _)| *at == row).map_or("", |(_, note)| note);
        lines.push(format!("{} {cells}{note}", y + 1).trim_end().to_owned());
    }
    lines.join("\n")
}

impl Pictured for Othello {
    /// The last move is in brackets, and a legal one is `*`.
    fn draw(&self, last: Option<Move>, mark_legal: bool) -> String {
        let mark = |square| {
            (mark_legal && self.is_legal(Move::Place(square))).then(|| style('*').yellow().bright())
        };
        draw_board(self, mark, |square| last == Some(Move::Place(square)), &[])
    }

    fn scenery(&self) -> Scenery {
        let dot = |(x, y)| format!(r#"<circle cx="{x}" cy="{y}" r=".07" fill="{INK}"/>"#);
        let backdrop = [
            format!(r#"<rect width="8" height="8" fill="{FELT}"/>"#),
            ruled_lines(0.0, 9, INK),
            [(2, 2), (2, 6), (6, 2), (6, 6)].map(dot).concat(),
        ];
        Scenery {
            side: 8,
            backdrop: backdrop.concat(),
            columns: letters('a', 8),
            rows: numbers(1, 8),
            shades: [Shade::Dark, Shade::Light],
            score_unit: Some("discs".into()),
        }
    }

    fn picture(&self, last: Option<Move>) -> Picture {
        let discs = |seat| squares(self.discs(seat)).map(move |disc| (disc.index(), Some(seat)));
        let (last, caption) = match last {
            Some(Move::Place(square)) => (vec![square.index()], String::new()),
            Some(Move::Pass) => {
                (Vec::new(), format!("{} had to pass.", ["Black", "White"][self.to_move.other()]))
            }
            None => Default::default(),
        };
        let pieces = Seat::BOTH.into_iter().flat_map(discs).collect();
        Picture { pieces, last, caption, ..Picture::default() }
    }

    fn gesture(&self, legal: Move) -> Gesture {
        match legal {
            Move::Place(square) => Gesture::Clicks(vec![square.index()]),
            Move::Pass => Gesture::Button("Pass".into()),
        }
    }
}
