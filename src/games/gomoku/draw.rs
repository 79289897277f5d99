//! Draws the Gomoku board in a terminal, and describes it to a browser.

use bots::game::{Game, Seat};
use bots::gomoku::rules::{Gomoku, Point};
use console::style;

use crate::games::picture::{
    Gesture, Picture, Pictured, Scenery, Shade, letters, numbers, ruled_lines,
};

const WOOD: &str = "#dcb467";
const INK: &str = "#6b4e1e";

fn cell(board: &Gomoku, at: Point) -> usize {
    at.row() * board.size() + at.column()
}

impl Pictured for Gomoku {
    /// White is `O` and Black `X`. The last move is in brackets.
    fn draw(&self, last: Option<Point>, _: bool) -> String {
        let winning_line = last.and_then(|last| self.winning_line(last)).unwrap_or_default();
        let cell = |&at: &Point| {
            let mark = match self.stone(at) {
                Some(Seat::First) => style('O').bold(),
                Some(Seat::Second) => style('X').cyan().bold(),
                None => style('.').dim(),
            };
            let mark = if winning_line.contains(&at) { mark.reverse() } else { mark };
            if last == Some(at) { format!("[{mark}]") } else { format!(" {mark} ") }
        };
        let points: Vec<_> = self.points().collect();
        let letters = points[..self.size()].iter().map(|at| format!("  {}", at.letter()));
        let mut lines = vec![format!("  {}", letters.collect::<String>())];
        for (y, row) in points.chunks(self.size()).enumerate() {
            let cells: String = row.iter().map(cell).collect();
            let note = ["  O White", "  X Black"].get(y).unwrap_or(&"");
            lines.push(format!("{:2} {cells}{note}", y + 1).trim_end().to_owned());
        }
        lines.join("\n")
    }

    fn scenery(&self) -> Scenery {
        let side = self.size();
        let wood = format!(r#"<rect width="{side}" height="{side}" fill="{WOOD}"/>"#);
        Scenery {
            side,
            backdrop: wood + &ruled_lines(0.5, side, INK),
            columns: letters('a', side),
            rows: numbers(1, side),
            shades: [Shade::Light, Shade::Dark],
            score_unit: None,
        }
    }

    fn picture(&self, last: Option<Point>) -> Picture {
        let stone = |at| Some((cell(self, at), Some(self.stone(at)?)));
        let pieces: Vec<_> = self.points().filter_map(stone).collect();
        let line = last.and_then(|last| self.winning_line(last)).unwrap_or_default();
        let taken_over = self.plies() == 2 && pieces.len() == 1;
        Picture {
            pieces,
            last: last.map(|at| cell(self, at)).into_iter().collect(),
            line: line.into_iter().map(|at| cell(self, at)).collect(),
            caption: if taken_over { "Black took over the first stone." } else { "" }.into(),
            ..Picture::default()
        }
    }

    fn hint(&self) -> Option<&'static str> {
        let can_take_over =
            self.plies() == 1 && self.legal_moves().into_iter().any(|at| self.stone(at).is_some());
        can_take_over
            .then_some("On this move only, you may click the first stone to take it over as yours.")
    }

    fn gesture(&self, legal: Point) -> Gesture {
        Gesture::Clicks(vec![cell(self, legal)])
    }
}
