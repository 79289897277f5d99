//! Turns a game into the diagrams that the pages draw. Every move that a page shows comes through
//! here, so this is also where the moves of a deal that is still in play are left out.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use bots::game::Seat;
use serde::Serialize;

use super::deals::{DealInPlay, PublicGames};
use crate::games::SharedGame;
use crate::games::picture::{Frame, Gesture, Picture};
use crate::model::{GameRecord, GameSoFar, Layout, MoveRecord, Rules};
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
    /// How the rows are drawn. In a replay, a diagram without it keeps that of the one before.
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Layout>,
    turn: Option<usize>,
    scores: [i32; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    last: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Vec<usize>,
    #[serde(skip_serializing_if = "String::is_empty")]
    caption: String,
}

/// A move without its snapshot, which reaches the page as a diagram.
#[derive(Serialize)]
struct ShownMove {
    #[serde(rename = "move")]
    notation: String,
    ms: f64,
    /// Whether this move and the next were made at once.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_with_next: bool,
}

impl ShownMove {
    fn of(played: &MoveRecord) -> ShownMove {
        let is_with_next = played.seat.is_some() && played.after.is_none();
        ShownMove { notation: played.notation.clone(), ms: played.ms, is_with_next }
    }
}

#[derive(Serialize)]
pub struct GameReplay {
    id: String,
    /// When the game ended or, if it is in play, when it began. A page tells a rerun by this.
    stamp: u64,
    names: [String; 2],
    moves: Vec<ShownMove>,
    opening_plies: usize,
    /// The position before each move, and after the last.
    #[serde(rename = "shots")]
    positions: Vec<Diagram>,
    /// `None` while the game is in play.
    ending: Option<Conclusion>,
    /// Whether the moves are left out, because they would give away another game's deal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_withheld: bool,
    /// Whether the game has stopped for good without a result.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_void: bool,
}

impl GameReplay {
    pub fn into_void(self) -> GameReplay {
        GameReplay { is_void: true, ..self }
    }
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

    /// The result and the times alone, since a fault's details or a log can name a card.
    fn without_details(self) -> Conclusion {
        let (details, last_words, logs) = Default::default();
        Conclusion { details, last_words, logs, ..self }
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
    last: Option<ShownMove>,
    used_ms: [f64; 2],
    moves_made: [usize; 2],
    /// The seat whose move is awaited.
    asked: Option<usize>,
    is_on_clock: bool,
    asked_at_ms: u64,
    #[serde(rename = "shot")]
    position: Diagram,
    is_withheld: bool,
    #[serde(flatten)]
    waiting: Waiting,
}

/// What a game is waiting for. Only the page of a single game is told.
#[derive(Default, Serialize)]
pub struct Waiting {
    pub asks_person: bool,
    /// A number that changes with each question, and so whenever a person's hand may have changed.
    pub question: u64,
    /// Advice for the author of a bot that seems stuck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// Renders games that share one set of rules.
#[derive(Clone)]
pub struct Renderer {
    game: SharedGame,
    pub rules: Rules,
    cells: usize,
    pub public_games: Arc<PublicGames>,
}

impl Renderer {
    pub fn new(game: SharedGame, rules: &Rules, public_games: PublicGames) -> Result<Renderer> {
        let cells = game.scenery(rules)?.side.pow(2);
        Ok(Renderer { cells, game, rules: rules.clone(), public_games: public_games.into() })
    }

    pub fn finished(&self, record: GameRecord, logs: [String; 2]) -> Result<GameReplay> {
        let names = record.players.each_ref().map(|player| player.name.clone());
        let replay = self.replay(&record.id, record.finished_at_ms, names, record.so_far())?;
        let ending = Conclusion::of(&record, logs);
        let ending = if replay.is_withheld { ending.without_details() } else { ending };
        Ok(GameReplay { opening_plies: record.opening_plies, ending: Some(ending), ..replay })
    }

    pub fn in_play(&self, game: LiveGame) -> Result<GameReplay> {
        let so_far = game.so_far(&self.rules);
        let replay = self.replay(&game.id, game.began_at_ms, game.names.clone(), so_far)?;
        Ok(GameReplay { opening_plies: game.opening_plies, ..replay })
    }

    fn replay(
        &self,
        id: &str,
        stamp: u64,
        names: [String; 2],
        game: GameSoFar,
    ) -> Result<GameReplay> {
        let is_withheld = !self.public_games.has(id);
        let (moves, frames) = if is_withheld {
            (&[][..], vec![withheld_frame()])
        } else {
            (game.moves, self.game.frames(game, 0)?)
        };
        Ok(GameReplay {
            id: id.into(),
            stamp,
            names,
            moves: moves.iter().map(ShownMove::of).collect(),
            opening_plies: 0,
            positions: frames.iter().map(|frame| self.position(frame)).collect(),
            ending: None,
            is_withheld,
            is_void: false,
        })
    }

    pub fn board(&self, game: &LiveGame, waiting: Waiting) -> Result<LiveBoard> {
        let so_far = game.so_far(&self.rules);
        let (mut used_ms, mut moves_made) = ([0.0; 2], [0; 2]);
        let movers = self.game.movers(so_far)?;
        for (played, &seat) in game.moves.iter().zip(&movers) {
            used_ms[seat] += played.ms;
            moves_made[seat] += 1;
        }
        let next = movers.get(game.moves.len()).map(|&seat| seat as usize);
        let is_withheld = !self.public_games.has(&game.id);
        let moves = if is_withheld { &[][..] } else { &game.moves };
        Ok(LiveBoard {
            id: game.id.clone(),
            stamp: game.began_at_ms,
            is_starting: game.is_starting,
            names: game.names.clone(),
            ply: moves.len(),
            last: moves.last().map(ShownMove::of),
            used_ms: game.turn.map_or(used_ms, |turn| turn.used_ms),
            moves_made: game.turn.map_or(moves_made, |turn| turn.moves_made),
            asked: game.turn.map(|turn| turn.seat).or(next).filter(|_| !game.is_starting),
            is_on_clock: game.turn.is_none_or(|turn| turn.is_on_clock),
            asked_at_ms: game.asked_at_ms,
            position: self.last_position(&game.id, so_far)?,
            is_withheld,
            waiting,
        })
    }

    /// The newest position of the game with this id, as spectators may see it.
    pub fn last_position(&self, id: &str, game: GameSoFar) -> Result<Diagram> {
        let frame =
            if self.public_games.has(id) { self.last_frame(game)? } else { withheld_frame() };
        Ok(self.position(&frame))
    }

    pub fn last_frame(&self, game: GameSoFar) -> Result<Frame> {
        let mut frames = self.game.frames(game, game.moves.len())?;
        frames.pop().context("a game has a position")
    }

    fn position(&self, frame: &Frame) -> Diagram {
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
            layout: picture.layout.clone(),
            turn: to_move.map(|seat| seat as usize),
            scores: *scores,
            last: picture.last.clone(),
            line: picture.line.clone(),
            caption: picture.caption.clone(),
        }
    }
}

/// Stands in for every position of a game, since even the first can show a card.
fn withheld_frame() -> Frame {
    let picture = Picture { caption: DealInPlay.to_string(), ..Picture::default() };
    Frame { picture, ..Frame::default() }
}
