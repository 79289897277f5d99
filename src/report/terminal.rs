//! Shows a game on stderr as it goes, and asks a person for moves.
//!
//! A thread of its own does the printing, so that a slow terminal never delays the referee.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use bots::game::Seat;
use console::style;

use super::keyboard::Keyboard;
use crate::games::SharedGame;
use crate::model::{GameSoFar, GameSpec, Launch, MoveRecord, Snapshot, readable_ms};
use crate::referee::{FLUSHING_HINT, GameEvent, Notice, Observer, PersonAnswer};
use crate::support::output::{note, warn};
use crate::support::{capitalised, printable};

/// A bot that prints faster than the terminal takes it must not be slowed, or fill our memory.
const MOST_UNSHOWN_BYTES: usize = 1 << 20;
const LONGEST_LINE: usize = 4096;

/// What the referee's thread sends to the printing thread.
enum TerminalUpdate {
    Moved(Seat, MoveRecord),
    Stderr(Seat, Vec<u8>),
    Prompt(String),
    /// The game began, from this snapshot and with these opening moves.
    Started(Option<Snapshot>, Vec<MoveRecord>),
    Note(String),
    /// Text that only the person who moves next may see.
    PrivateText(String),
    NoReply,
}

pub struct Terminal {
    updates: Sender<TerminalUpdate>,
    backlog: Arc<Backlog>,
    printer: JoinHandle<()>,
    /// `None` if no person plays.
    keyboard: Option<Keyboard>,
    quiet: bool,
    shows_stderr: bool,
}

#[derive(Default)]
struct Backlog {
    unshown: AtomicUsize,
    dropped: AtomicUsize,
}

impl Terminal {
    pub fn open(game: SharedGame, spec: &GameSpec, quiet: bool) -> Result<Terminal> {
        let (updates, received) = channel();
        let backlog = Arc::<Backlog>::default();
        let has_person = spec.players.iter().any(|player| player.launch == Launch::Human);
        let keyboard = has_person.then(Keyboard::new).transpose()?;
        // A bot's log would show a person its cards.
        let has_secrets = game.has_hidden_information() && has_person;
        let shows_stderr = !quiet && !has_secrets;
        let printer = Printer {
            game,
            spec: spec.clone(),
            start: None,
            moves: Vec::new(),
            used_ms: [0.0; 2],
            unended: Default::default(),
            board_is_shown: false,
            backlog: Arc::clone(&backlog),
        };
        let printer = thread::Builder::new()
            .spawn(move || printer.print_all(received, quiet))
            .context("cannot start a thread")?;
        Ok(Terminal { updates, backlog, printer, keyboard, quiet, shows_stderr })
    }

    /// Returns when everything has been shown.
    pub fn close(self) {
        drop(self.updates);
        let _ = self.printer.join();
    }
}

impl Observer for Terminal {
    fn notice(&self, event: GameEvent) {
        let update = match event {
            GameEvent::Started { so_far, .. } => {
                TerminalUpdate::Started(so_far.start.cloned(), so_far.moves.into())
            }
            GameEvent::Notice(Notice::StartingAgain { name }) => TerminalUpdate::Note(format!(
                "{name} passed the memory limit. The game starts again with its allocations failing at the limit, as under ulimit -v."
            )),
            GameEvent::Notice(Notice::Excused(_) | Notice::NoReply { .. }) if self.quiet => return,
            GameEvent::Notice(Notice::Excused(text)) => TerminalUpdate::Note(text.clone()),
            GameEvent::Notice(Notice::Choices { view, .. }) => {
                TerminalUpdate::PrivateText(view.clone())
            }
            GameEvent::Notice(Notice::Note(text)) => return note(text),
            GameEvent::Notice(Notice::Warning(text)) => return warn(text),
            GameEvent::Notice(Notice::NoReply { .. }) => TerminalUpdate::NoReply,
            GameEvent::Ready | GameEvent::Notice(Notice::Turn(_) | Notice::View { .. }) => return,
            GameEvent::Stderr { .. } if !self.shows_stderr => return,
            GameEvent::Stderr { text, .. }
                if self.backlog.unshown.load(Relaxed) > MOST_UNSHOWN_BYTES =>
            {
                self.backlog.dropped.fetch_add(text.len(), Relaxed);
                return;
            }
            GameEvent::Stderr { seat, text } => {
                self.backlog.unshown.fetch_add(text.len(), Relaxed);
                TerminalUpdate::Stderr(seat, text.into())
            }
            GameEvent::Moved { seat, played } => TerminalUpdate::Moved(seat, played.clone()),
            GameEvent::Prompt { text, .. } => TerminalUpdate::Prompt(text.into()),
        };
        let _ = self.updates.send(update);
    }

    fn answer(&self, _: Seat) -> PersonAnswer {
        self.keyboard.as_ref().map_or(PersonAnswer::Left, Keyboard::answer)
    }
}

struct Printer {
    game: SharedGame,
    spec: GameSpec,
    start: Option<Snapshot>,
    moves: Vec<MoveRecord>,
    used_ms: [f64; 2],
    /// Each bot's stderr since its last line end.
    unended: [Vec<u8>; 2],
    board_is_shown: bool,
    backlog: Arc<Backlog>,
}

impl Printer {
    fn print_all(mut self, updates: Receiver<TerminalUpdate>, quiet: bool) {
        for update in updates {
            match update {
                TerminalUpdate::Moved(seat, played) => {
                    self.used_ms[seat] += played.ms;
                    self.moves.push(played.clone());
                    self.board_is_shown = false;
                    if !quiet {
                        self.show_move(seat, &played);
                    }
                }
                TerminalUpdate::Started(start, moves) => {
                    self.start = start;
                    self.moves = moves;
                    self.used_ms = [0.0; 2];
                }
                TerminalUpdate::Note(text) => note(&printable(&text)),
                TerminalUpdate::PrivateText(view) => {
                    self.show_board();
                    for line in view.lines() {
                        note(line);
                    }
                }
                TerminalUpdate::NoReply => {
                    let number = self.moves.len() + 1;
                    note(&format!("Still waiting for move {number}. {FLUSHING_HINT}"));
                }
                TerminalUpdate::Stderr(seat, text) => self.show_stderr(seat, &text),
                TerminalUpdate::Prompt(text) => {
                    self.show_board();
                    let _ = write!(io::stderr(), "{text}: ");
                }
            }
        }
        self.end_lines();
        if let dropped @ 1.. = self.backlog.dropped.load(Relaxed) {
            note(&format!("[{dropped} bytes of stderr came too fast to show]"));
        }
    }

    fn show_move(&mut self, seat: Seat, played: &MoveRecord) {
        self.end_lines();
        let (number, name) = (self.moves.len(), printable(&self.spec.players[seat].name));
        note(&format!(
            "{number}. {name} plays {} ({})",
            style(&played.notation).bold(),
            readable_ms(played.ms)
        ));
        self.show_board();
    }

    /// Prints the current board once. The final board is left out, since the result shows it.
    fn show_board(&mut self) {
        let so_far =
            GameSoFar { rules: &self.spec.rules, start: self.start.as_ref(), moves: &self.moves };
        // The first of two moves made at once has no board of its own.
        if self.moves.last().is_some_and(|last| last.seat.is_some() && last.after.is_none()) {
            return;
        }
        let (game, movers) = (&self.game, self.game.movers(so_far).unwrap_or_default());
        let to_move = movers.get(self.moves.len()).copied();
        let Some(to_move) = to_move.filter(|_| !std::mem::replace(&mut self.board_is_shown, true))
        else {
            return;
        };
        let board = game
            .draw(so_far, self.spec.players[to_move].launch == Launch::Human)
            .unwrap_or_default();
        let [first, second] = Seat::BOTH.map(|seat| {
            let (side, used) = (capitalised(&game.info().seats[seat]), self.used_ms[seat]);
            let moves = movers[..self.moves.len()].iter().filter(|&&mover| mover == seat).count();
            match self.spec.limits.clock_after(moves) {
                Some(clock) => format!("{side} has {} left", readable_ms(clock.0 as f64 - used)),
                None => format!("{side} has used {}", readable_ms(used)),
            }
        });
        note(&format!("{board}\n{first}; {second}.\n"));
    }

    fn show_stderr(&mut self, seat: Seat, text: &[u8]) {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            self.unended[seat].extend(piece);
            if piece.ends_with(b"\n") || self.unended[seat].len() >= LONGEST_LINE {
                self.end_line(seat);
            }
        }
        self.backlog.unshown.fetch_sub(text.len(), Relaxed);
    }

    fn end_lines(&mut self) {
        for seat in Seat::BOTH {
            self.end_line(seat);
        }
    }

    fn end_line(&mut self, seat: Seat) {
        let line = std::mem::take(&mut self.unended[seat]);
        if !line.is_empty() {
            let margin = style(format!("{} |", printable(&self.spec.players[seat].name))).dim();
            note(&format!(
                "{margin} {}",
                printable(&String::from_utf8_lossy(line.trim_ascii_end()).replace('\t', "    "))
            ));
        }
    }
}
