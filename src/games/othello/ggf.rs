//! The Generic Game Format of Othello servers and NBoard: `(;GM[Othello]...B[f5//1.2]W[d6];)`.

use std::fmt;
use std::time::Duration;

use bots::game::{Game, Seat};
use bots::othello::rules::{Move, Othello};

use super::diagram;
use super::transcript::{CollectionItem, MoveChecker, SyntaxError};
use crate::support::{printable, quote};

const START: &str = "---------------------------O*------*O--------------------------- *";

/// A game from the usual start, which displays as one line of GGF.
#[derive(Default)]
pub struct Record<'a> {
    /// Black, then White.
    pub names: [&'a str; 2],
    /// Each side's time for the whole game.
    pub clock: Option<Duration>,
    /// Black's margin in discs, and GGF's mark for how the game ended. `None` while it goes on.
    pub ending: Option<(i32, &'a str)>,
    /// Every move, passes included, with the seconds that it took if they are known.
    pub moves: Vec<(Move, Option<f64>)>,
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = self.names.map(escaped);
        write!(f, "(;GM[Othello]PC[testgame]PB[{black}]PW[{white}]")?;
        if let Some(clock) = self.clock {
            let seconds = clock.as_millis().div_ceil(1000);
            write!(f, "TI[{}:{:02}]", seconds / 60, seconds % 60)?;
        }
        f.write_str("TY[8]")?;
        match self.ending {
            Some((margin, mark)) => write!(f, "RE[{margin:+}.000{mark}]")?,
            None => f.write_str("RE[?]")?,
        }
        write!(f, "BO[8 {START}]")?;
        for (side, (played, seconds)) in ['B', 'W'].iter().cycle().zip(&self.moves) {
            match played {
                Move::Place(square) => write!(f, "{side}[{square}")?,
                Move::Pass => write!(f, "{side}[PA")?,
            }
            if let Some(seconds) = seconds {
                write!(f, "//{seconds:.3}")?;
            }
            f.write_str("]")?;
        }
        f.write_str(";)")
    }
}

/// GGF's readers end a value at the first `]` and have no escapes, so such characters are replaced.
fn escaped(name: &str) -> String {
    printable(name).replace('[', "(").replace(']', ")").replace('\\', "/").replace(';', ",")
}

/// Reads the game that `text` starts with, and returns the text after it too.
pub fn parse(text: &str) -> Result<(CollectionItem, &str), SyntaxError<'_>> {
    let mut game = CollectionItem::at(1, Othello::START);
    let mut checker = MoveChecker::from(game.start);
    let mut rest = text.strip_prefix("(;").ok_or(("a game starts with (;".into(), text))?;
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix(";)") {
            return Ok((CollectionItem { moves: checker.moves, ..game }, after));
        }
        let Some((key, value, after)) = property(rest) else {
            return Err(match rest.lines().next() {
                None => ("the game is cut short; end it with ;)".into(), text),
                Some(line) => (format!("{} is not GGF; write KEY[value]", quote(line)), rest),
            });
        };
        apply(&key.to_ascii_uppercase(), value.trim(), &mut game, &mut checker)
            .map_err(|cause| (cause, rest))?;
        rest = after;
    }
}

/// The key and value of `KEY[value]`, and the text after it.
fn property(text: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = text.split_once('[')?;
    let (value, after) = rest.split_once(']')?;
    key.chars().all(|c| c.is_ascii_alphanumeric()).then_some((key, value, after))
}

fn apply(
    key: &str,
    value: &str,
    game: &mut CollectionItem,
    checker: &mut MoveChecker,
) -> Result<(), String> {
    match key {
        "GM" if !["othello", "reversi"].contains(&value.to_lowercase().as_str()) => {
            return Err(format!("this is a game of {}; only Othello can be read", quote(value)));
        }
        "TY" if value.contains('a') => return Err("this is anti-Othello; remove the game".into()),
        "PB" => game.names[Seat::First] = value.into(),
        "PW" => game.names[Seat::Second] = value.into(),
        "RE" => game.has_result = value.contains(|c: char| c.is_ascii_digit()),
        "BO" if checker.moves.is_empty() => {
            let cells = value.strip_prefix('8').ok_or("the board is not 8x8; remove the game")?;
            game.start = diagram::parse_line(cells)?;
            *checker = MoveChecker::from(game.start);
        }
        "BO" => return Err("the board comes after a move; put BO[...] first".into()),
        "B" | "W" => {
            let square = value.split('/').next().unwrap_or_default().trim();
            let played = Othello::parse_move(square).ok_or_else(|| {
                format!("{} is not a move; write a square such as f5, or PA", quote(square))
            })?;
            checker.push(played)?;
            if (key == "B") != (checker.position.to_move == Seat::Second) {
                return Err(format!("{key}[{played}] is out of turn; check for a missing move"));
            }
        }
        _ => {}
    }
    Ok(())
}
