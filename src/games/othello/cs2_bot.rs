//! The bot's side of the CS2 protocol, with the `+openings` extension.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use anyhow::Result;
use bots::Bot;
use bots::game::{Game, Seat};
use bots::othello::board::Square;
use bots::othello::rules::{Move, Othello};

use crate::support::refusal::{refusal, refuse};
use crate::support::text::quote;

/// An opening of a whole game takes about 400.
const MOST_LINE_BYTES: usize = 4096;

/// Answers requests until stdin closes.
pub fn serve(bot: &mut dyn Bot<Othello>, seat: &str) -> Result<()> {
    let seat = match seat.to_ascii_lowercase().as_str() {
        "black" => Seat::First,
        "white" => Seat::Second,
        _ => refuse!("no side {} in Othello; write Black or White", quote(seat)),
    };
    bot.prepare();
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "ready +openings")?;

    let mut position = Othello::START;
    while let Some(line) = read_line(&mut io::stdin().lock())? {
        let reply = respond(bot, seat, &mut position, &String::from_utf8_lossy(&line))
            .map_err(|cause| refusal!("cannot follow {}: {cause}", quote(&line)))?;
        match reply {
            Some(Move::Place(square)) => writeln!(stdout, "{} {}", square.column(), square.row())?,
            Some(Move::Pass) => writeln!(stdout, "-1 -1")?,
            None => {}
        }
    }
    Ok(())
}

fn read_line(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let line = input.take(MOST_LINE_BYTES as u64 + 1).split(b'\n').next().transpose()?;
    if line.as_ref().is_some_and(|line| line.len() > MOST_LINE_BYTES) {
        refuse!("a line is over the limit of {MOST_LINE_BYTES} bytes; send `x y msLeft`");
    }
    Ok(line)
}

/// Brings the position up to date with one line, and makes our move if it asks for one.
fn respond(
    bot: &mut dyn Bot<Othello>,
    seat: Seat,
    position: &mut Othello,
    line: &str,
) -> Result<Option<Move>, String> {
    match line.split_whitespace().collect::<Vec<_>>().as_slice() {
        [] => Ok(None),
        ["opening", numbers @ ..] if numbers.len() % 2 == 0 => {
            *position = Othello::START;
            for pair in numbers.chunks(2) {
                follow(position, read_move(pair[0], pair[1])?)?;
            }
            Ok(None)
        }
        [x, y, ms_left] => {
            let last = read_move(x, y)?;
            // On our first turn, `-1 -1` may only mean that nothing has happened yet.
            if position.to_move != seat {
                follow(position, last)?;
            } else if last != Move::Pass {
                return Err("it is not the opponent's turn; send -1 -1".into());
            }
            if position.outcome().is_some() {
                return Ok(Some(Move::Pass));
            }
            let time_left = u64::try_from(read_number(ms_left)?).ok().map(Duration::from_millis);
            let chosen = bot.choose(position, time_left);
            position.play(chosen);
            Ok(Some(chosen))
        }
        _ => Err("send `x y msLeft`, or `opening x y x y ...`".into()),
    }
}

fn follow(position: &mut Othello, played: Move) -> Result<(), String> {
    if position.try_play(played) { Ok(()) } else { Err(format!("{played} is not legal here")) }
}

fn read_move(x: &str, y: &str) -> Result<Move, String> {
    match (read_number(x)?, read_number(y)?) {
        (x, y) if x < 0 || y < 0 => Ok(Move::Pass),
        (x, y) => Square::at(x, y).map(Move::Place).ok_or("x and y go from 0 to 7".into()),
    }
}

fn read_number(word: &str) -> Result<i64, String> {
    word.parse().map_err(|_| format!("{} is not a whole number", quote(word)))
}
