//! Turns a game into the diagrams that the pages draw.

use std::fmt::Write;

use anyhow::{Context, Result};
use bots::game::Seat;
use serde::Serialize;

use crate::games::SharedGame;
use crate::games::picture::{Frame, Gesture};
use crate::model::{GameRecord, GameSoFar, MoveRecord, Rules};
use crate::report::game::{details, headline};
use crate::store::live::LiveGame;

/// A position as a page draws it. It is kept small, because a site holds hundreds of thousands.
#[derive(Serialize)]
pub struct Diagram {
    /// `x` and `o` are the seats' pieces and `n` nobody's. `*` is an empty cell where a legal move
    /// ends, and `.` any other. A number repeats the mark after it.
    cells: String,
    /// A custom game's board as lines of text, in place of `cells`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<String>,
    turn: Option<usize>,
    scores: [i32; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    last: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Vec<usize>,
    #[serde(skip_serializing_if = "String::is_empty")]
    caption: String,
}

#[derive(Serialize)]
pub struct GameReplay {
    id: String,
    /// When the game ended or, if it is in play, when it began. A page tells a rerun by this.
    stamp: u64,
    names: [String; 2],
    moves: Vec<MoveRecord>,
    opening_plies: usize,
    /// The position before each move, and after the last.
    #[serde(rename = "shots")]
    positions: Vec<Diagram>,
    /// `None` while the game is in play.
    ending: Option<Conclusion>,
}

#[derive(Serialize)]
pub struct Conclusion {
    winner: Option<usize>,
    headline: String,
    details: Vec<String>,
    /// Each side's time, including a last turn that ended without a move.
    used_ms: [f64; 2],
    cpu_ms: [Option<f64>; 2],
    starved_ms: [Option<f64>; 2],
    /// The end of the stderr of a bot that crashed.
    last_words: [Option<String>; 2],
    logs: [String; 2],
}

impl Conclusion {
    pub fn of(record: &GameRecord, logs: [String; 2]) -> Conclusion {
        let players = record.players.each_ref();
        Conclusion {
            winner: record.winner().map(|seat| seat as usize),
            headline: headline(record),
            details: details(record),
            used_ms: players.map(|player| player.time_ms),
            cpu_ms: players.map(|player| player.cpu_ms),
            starved_ms: players.map(|player| player.starved_ms),
            last_words: players.map(|player| player.stderr_tail.clone()),
            logs,
        }
    }
}

/// A game in play, as the event stream gives it.
#[derive(Serialize)]
pub struct LiveBoard {
    id: String,
    stamp: u64,
    is_starting: bool,
    names: [String; 2],
    ply: usize,
    last: Option<MoveRecord>,
    used_ms: [f64; 2],
    moves_made: [usize; 2],
    asked_at_ms: u64,
    #[serde(rename = "shot")]
    position: Diagram,
    asks_person: bool,
}

/// Renders games that share one set of rules.
#[derive(Clone)]
pub struct Renderer {
    game: SharedGame,
    pub rules: Rules,
    cells: usize,
}

impl Renderer {
    pub fn new(game: SharedGame, rules: &Rules) -> Result<Renderer> {
        Ok(Renderer { cells: game.scenery(rules)?.side.pow(2), game, rules: rules.clone() })
    }

    pub fn finished(&self, record: GameRecord, logs: [String; 2]) -> Result<GameReplay> {
        let ending = Conclusion::of(&record, logs);
        Ok(GameReplay {
            positions: self.positions(record.so_far())?,
            id: record.id,
            stamp: record.finished_at_ms,
            names: record.players.map(|player| player.name),
            moves: record.moves.iter().map(brief).collect(),
            opening_plies: record.opening_plies,
            ending: Some(ending),
        })
    }

    pub fn in_play(&self, game: LiveGame) -> Result<GameReplay> {
        Ok(GameReplay {
            positions: self.positions(game.so_far(&self.rules))?,
            moves: game.moves.iter().map(brief).collect(),
            id: game.id,
            stamp: game.began_at_ms,
            names: game.names,
            opening_plies: 0,
            ending: None,
        })
    }

    pub fn board(&self, game: &LiveGame, asks_person: bool) -> Result<LiveBoard> {
        let (mut used_ms, mut moves_made) = ([0.0; 2], [0; 2]);
        let movers = self.game.movers(game.so_far(&self.rules))?;
        for (played, seat) in game.moves.iter().zip(movers) {
            used_ms[seat] += played.ms;
            moves_made[seat] += 1;
        }
        let frame = self.last_frame(game.so_far(&self.rules))?;
        Ok(LiveBoard {
            id: game.id.clone(),
            stamp: game.began_at_ms,
            is_starting: game.is_starting,
            names: game.names.clone(),
            ply: game.moves.len(),
            last: game.moves.last().map(brief),
            used_ms,
            moves_made,
            asked_at_ms: game.asked_at_ms,
            position: self.position(&frame),
            asks_person,
        })
    }

    pub fn last_frame(&self, game: GameSoFar) -> Result<Frame> {
        let mut frames = self.game.frames(game, game.moves.len())?;
        frames.pop().context("a game has a position")
    }

    fn positions(&self, game: GameSoFar) -> Result<Vec<Diagram>> {
        let frames = self.game.frames(game, 0)?;
        Ok(frames.iter().map(|frame| self.position(frame)).collect())
    }

    pub fn position(&self, frame: &Frame) -> Diagram {
        let Frame { picture, to_move, scores, legal, .. } = frame;
        let mut marks = vec!['.'; self.cells];
        for (_, gesture) in legal {
            if let Gesture::Clicks(clicks) = gesture
                && let Some(&cell) = clicks.last()
            {
                marks[cell] = '*';
            }
        }
        for &(cell, owner) in &picture.pieces {
            marks[cell] = owner.map_or('n', |seat: Seat| ['x', 'o'][seat]);
        }
        let mut cells = String::new();
        for run in marks.chunk_by(char::eq) {
            if run.len() > 1 {
                let _ = write!(cells, "{}", run.len());
            }
            cells.push(run[0]);
        }
        Diagram {
            cells,
            rows: picture.rows.clone(),
            turn: to_move.map(|seat| seat as usize),
            scores: *scores,
            last: picture.last.clone(),
            line: picture.line.clone(),
            caption: picture.caption.clone(),
        }
    }
}

/// Only a move's notation and time. Its snapshot reaches the page as a diagram.
fn brief(played: &MoveRecord) -> MoveRecord {
    MoveRecord { ms: played.ms, ..MoveRecord::of(&played.notation) }
}
