//! Describes the Gomoku board to a browser.

use bots::game::Game;
use bots::gomoku::rules::{Gomoku, Point};

use crate::games::picture::{
    Gesture, Picture, Pictured, Scenery, Shade, letters, numbers, ruled_lines,
};

const WOOD: &str = "#dcb467";
const INK: &str = "#6b4e1e";

fn cell(board: &Gomoku, at: Point) -> usize {
    at.row() * board.size() + at.column()
}

impl Pictured for Gomoku {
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
            rows: Vec::new(),
            caption: if taken_over { "Black took over the first stone." } else { "" }.into(),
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
