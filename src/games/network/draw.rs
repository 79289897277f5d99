//! Draws the Network board in a terminal, and describes it to a browser.

use bots::game::{Game, Outcome, Seat};
use bots::network::board::{CORNERS, squares};
use bots::network::rules::{Move, Network, Square};
use console::style;

use crate::games::picture::{Gesture, Picture, Pictured, Scenery, Shade, numbers, ruled_lines};

const FIELD: &str = "#8fa3ad";
const WHITE_GOAL: &str = "#c5d2d8";
const BLACK_GOAL: &str = "#64798a";
const INK: &str = "#3c4d59";

fn touched(played: Move) -> Vec<usize> {
    played.from.into_iter().chain([played.to]).map(Square::index).collect()
}

fn winning_chain(position: &Network) -> Vec<usize> {
    let winner = position.outcome().and_then(Outcome::winner);
    winner.and_then(|winner| position.side(winner).network()).unwrap_or_default()
}

/// How the game ended, unless the board shows it.
fn caption(position: &Network) -> String {
    let name = |seat: Seat| ["White", "Black"][seat];
    match position.outcome() {
        Some(Outcome::Drawn) => format!("The limit of {} moves is reached.", position.max_plies),
        Some(Outcome::Won(winner)) if winning_chain(position).is_empty() => {
            format!("{} has no legal move.", name(winner.other()))
        }
        Some(Outcome::Won(winner)) if winner == position.to_move() => {
            format!("{}'s move completed {}'s network.", name(winner.other()), name(winner))
        }
        _ => String::new(),
    }
}

impl Pictured for Network {
    /// White is `O` and Black `X`. The squares of the last move are in brackets.
    fn draw(&self, last: Option<Move>, _: bool) -> String {
        let (last, chain) = (last.map(touched).unwrap_or_default(), winning_chain(self));
        let cell = |square: usize| {
            let mark = match [self.chips[0], self.chips[1], CORNERS].map(|set| set >> square & 1) {
                [1, ..] => style('O').bold(),
                [_, 1, _] => style('X').cyan().bold(),
                [.., 1] => style(' '),
                _ => style('.').dim(),
            };
            let mark = if chain.contains(&square) { mark.reverse() } else { mark };
            if last.contains(&square) { format!("[{mark}]") } else { format!(" {mark} ") }
        };
        let mut lines = vec!["   0  1  2  3  4  5  6  7".to_owned()];
        for y in 0..8 {
            let cells: String = (8 * y..8 * y + 8).map(cell).collect();
            let note = match y {
                3 => "  O White, left to right",
                4 => "  X Black, top to bottom",
                _ => "",
            };
            lines.push(format!("{y} {cells}{note}").trim_end().to_owned());
        }
        if !chain.is_empty() {
            let names = chain.iter().rev().map(|square| format!("{}{}", square % 8, square / 8));
            lines.push(format!("The network: {}.", names.collect::<Vec<_>>().join(" ")));
        }
        lines.push(caption(self));
        lines.join("\n").trim_end().into()
    }

    fn scenery(&self) -> Scenery {
        let areas = [(0, 0, INK), (0, 1, WHITE_GOAL), (1, 0, BLACK_GOAL), (1, 1, FIELD)];
        let centred = |(x, y, fill): (u8, u8, &str)| {
            let (width, height) = (8 - 2 * x, 8 - 2 * y);
            format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#)
        };
        Scenery {
            side: 8,
            backdrop: areas.map(centred).concat() + &ruled_lines(0.0, 9, INK),
            columns: numbers(0, 8),
            rows: numbers(0, 8),
            shades: [Shade::Light, Shade::Dark],
            score_unit: None,
        }
    }

    fn picture(&self, last: Option<Move>) -> Picture {
        let chips = |seat| squares(self.chips[seat]).map(move |chip| (chip, Some(seat)));
        Picture {
            pieces: Seat::BOTH.into_iter().flat_map(chips).collect(),
            last: last.map(touched).unwrap_or_default(),
            line: winning_chain(self),
            caption: caption(self),
            ..Picture::default()
        }
    }

    fn hint(&self) -> Option<&'static str> {
        (self.chips[self.to_move()].count_ones() == bots::network::rules::CHIPS).then_some(
            "All ten of your chips are down, so move one: click it, and then an open square. Escape puts it back.",
        )
    }

    fn gesture(&self, legal: Move) -> Gesture {
        Gesture::Clicks(touched(legal))
    }
}
