//! Describes the Othello board to a browser.

use bots::game::Seat;
use bots::othello::board::squares;
use bots::othello::rules::{Move, Othello};

use crate::games::picture::{
    Gesture, Picture, Pictured, Scenery, Shade, letters, numbers, ruled_lines,
};

const FELT: &str = "#1f8055";
const INK: &str = "#11543a";

impl Pictured for Othello {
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
