//! How a game describes its board to a browser: pieces on numbered cells, over an SVG of its own.
//!
//! Cells are squares of side 1, numbered from 0 along each row from the top left. A game with no
//! grid lays its counters out on one, and has buttons for moves.

use bots::game::{Game, Seat};
use serde::Serialize;

use crate::model::Layout;

/// A game that a terminal and the web pages can draw, and that a person can play by clicking.
pub trait Pictured: Game {
    /// The board as lines of text.
    fn draw(&self, last: Option<Self::Move>, mark_legal: bool) -> String;

    /// What stays the same all through the game that starts from this position.
    fn scenery(&self) -> Scenery;

    /// `last` is the move that led here.
    fn picture(&self, last: Option<Self::Move>) -> Picture;

    /// How a person makes this move.
    fn gesture(&self, legal: Self::Move) -> Gesture;

    /// How to move here, where a person could not guess it.
    fn hint(&self) -> Option<&'static str> {
        None
    }
}

/// The parts of the board that do not change during a game.
#[derive(Debug, Serialize)]
pub struct Scenery {
    /// The number of cells along each side, or 0 if each picture brings its own rows.
    pub side: usize,
    /// SVG to go under the pieces, in the units of a cell. It must never hold a user's text.
    pub backdrop: String,
    /// The labels around the board, which also make up a cell's name. Empty if cells have no names.
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// The colour of each seat's pieces.
    pub shades: [Shade; 2],
    /// What [`Game::scores`] counts, in the plural, if that is worth showing.
    pub score_unit: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shade {
    Dark,
    Light,
}

/// The parts of the board that change from move to move.
#[derive(Debug, Default)]
pub struct Picture {
    /// Each piece's cell, and its owner if it has one.
    pub pieces: Vec<(usize, Option<Seat>)>,
    /// The cells that the last move touched.
    pub last: Vec<usize>,
    /// Cells to join with a line, such as a winning row.
    pub line: Vec<usize>,
    /// A custom game's board as rows of characters, which it has in place of `pieces`.
    pub rows: Vec<String>,
    /// How the rows are drawn. Of a run of frames, only the first has it, and those where it changes.
    pub layout: Option<Layout>,
    /// What the pieces cannot show, in a few words.
    pub caption: String,
}

/// How a person enters a move in the browser.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Gesture {
    /// The cells to click, in order. No legal move's cells may be a prefix of another's.
    Clicks(Vec<usize>),
    /// The words on a button.
    Button(String),
}

/// What the web pages need to know about one position, without the game's type.
#[derive(Default)]
pub struct Frame {
    pub picture: Picture,
    /// `None` once the game is over.
    pub to_move: Option<Seat>,
    pub scores: [i32; 2],
    /// Each legal move in the game's notation, and how a person enters it.
    pub legal: Vec<(String, Gesture)>,
    pub hint: Option<&'static str>,
}

impl Frame {
    pub fn of<G: Pictured>(position: &G, last: Option<G::Move>) -> Frame {
        let legal = position.legal_moves().into_iter();
        Frame {
            picture: position.picture(last),
            to_move: position.outcome().is_none().then(|| position.to_move()),
            scores: position.scores(),
            hint: position.hint(),
            legal: legal.map(|legal| (legal.to_string(), position.gesture(legal))).collect(),
        }
    }
}

/// `count` labels that run on from `first`, as in a to h.
pub fn letters(first: char, count: usize) -> Vec<String> {
    (first..).take(count).map(String::from).collect()
}

pub fn numbers(first: usize, count: usize) -> Vec<String> {
    (first..first + count).map(|number| number.to_string()).collect()
}

/// An SVG grid of `count` lines each way, a cell apart, starting at `offset` on both axes.
pub fn ruled_lines(offset: f32, count: usize, colour: &str) -> String {
    let length = count - 1;
    let both_ways = |at: f32| format!("M{offset} {at}h{length}M{at} {offset}v{length}");
    let path: String = (0..count).map(|line| both_ways(offset + line as f32)).collect();
    format!(r#"<path d="{path}" stroke="{colour}" stroke-width=".03" stroke-linecap="square"/>"#)
}
