//! Draws the pile in a terminal, and describes it to a browser.

use bots::game::Seat;
use bots::nim::rules::{Move, Nim};

use crate::games::picture::{Gesture, Picture, Pictured, Scenery, Shade};
use crate::support::count;

/// In a larger game each counter stands for several stones.
const MOST_COUNTERS: usize = 400;
const COUNTERS_A_LINE: usize = 50;
const CLOTH: &str = "#35566b";

fn stones_a_counter(position: &Nim) -> usize {
    usize::from(position.stones_at_start).div_ceil(MOST_COUNTERS)
}

fn counters(position: &Nim, stones: u16) -> usize {
    usize::from(stones).div_ceil(stones_a_counter(position))
}

fn caption(position: &Nim, last: Option<Move>) -> String {
    let [first, second] = position.resets;
    let names = ["First", "Second"];
    let mut parts = Vec::new();
    if let Some(Move { take, reset }) = last {
        let mover = names[position.to_move.other()];
        let reset = if reset { ", with a reset" } else { "" };
        parts.push(format!("{mover} took {take}{reset}."));
    }
    parts.push(match stones_a_counter(position) {
        1 => format!("{} left.", count(position.pile.into(), "stone")),
        scale => format!("{} left, {scale} to a counter.", count(position.pile.into(), "stone")),
    });
    if position.pile > 0 {
        parts.push(format!("{} may take up to {}.", names[position.to_move], position.cap()));
    }
    parts.push(format!("Resets left: {first} and {second}."));
    parts.join(" ")
}

impl Pictured for Nim {
    /// A stone is `o`, and `.` once it is taken.
    fn draw(&self, last: Option<Move>, _: bool) -> String {
        let mut marks = "o".repeat(counters(self, self.pile));
        marks += &".".repeat(counters(self, self.stones_at_start) - marks.len());
        let line = |marks: &[u8]| {
            marks.chunks(10).map(String::from_utf8_lossy).collect::<Vec<_>>().join(" ")
        };
        let lines = marks.as_bytes().chunks(COUNTERS_A_LINE).map(line);
        lines.chain([caption(self, last)]).collect::<Vec<_>>().join("\n")
    }

    fn scenery(&self) -> Scenery {
        let side = (counters(self, self.stones_at_start) - 1).isqrt().max(7) + 1;
        Scenery {
            side,
            backdrop: format!(r#"<rect width="{side}" height="{side}" fill="{CLOTH}"/>"#),
            columns: Vec::new(),
            rows: Vec::new(),
            shades: [Shade::Dark, Shade::Light],
            score_unit: None,
        }
    }

    fn picture(&self, last: Option<Move>) -> Picture {
        let left = counters(self, self.pile);
        let before =
            (self.pile + last.map_or(0, |last| last.take as u16)).min(self.stones_at_start);
        Picture {
            pieces: (0..left).map(|cell| (cell, None::<Seat>)).collect(),
            last: (left..counters(self, before)).collect(),
            line: Vec::new(),
            caption: caption(self, last),
            ..Picture::default()
        }
    }

    fn gesture(&self, Move { take, reset }: Move) -> Gesture {
        Gesture::Button(if reset { format!("{take} + reset") } else { format!("Take {take}") })
    }
}
