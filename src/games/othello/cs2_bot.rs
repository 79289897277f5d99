//! The bot's side of the CS2 protocol, with the `+openings` extension.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use bots::Bot;
use bots::game::{Game, Seat};
use bots::othello::board::Square;
use bots::othello::rules::{Move, Othello};

use super::cs2::coordinates;
use crate::games::builtins::answer_each;
use crate::support::{quote, refusal, refuse};

const USAGE: &str = "send `x y msLeft`, or `opening x y x y ...`";

/// Answers requests until stdin closes.
pub fn serve(bot: &mut dyn Bot<Othello>, seat: &str) -> Result<()> {
    let seat = match seat.to_ascii_lowercase().as_str() {
        "black" => Seat::First,
        "white" => Seat::Second,
        _ => refuse!("no side {} in Othello; write Black or White", quote(seat)),
    };
    bot.prepare();
    writeln!(io::stdout(), "ready +openings")?;
    let mut position = Othello::START;
    answer_each(USAGE, |words| Ok(respond(bot, seat, &mut position, words)?.map(coordinates)))
}

/// Brings the position up to date with one line, and makes our move if it asks for one.
fn respond(
    bot: &mut dyn Bot<Othello>,
    seat: Seat,
    position: &mut Othello,
    words: &[&str],
) -> Result<Option<Move>> {
    match words {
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
                refuse!("it is not the opponent's turn; send -1 -1");
            }
            if position.outcome().is_some() {
                return Ok(Some(Move::Pass));
            }
            let time_left = u64::try_from(read_number(ms_left)?).ok().map(Duration::from_millis);
            let chosen = bot.choose(position, time_left);
            position.play(chosen);
            Ok(Some(chosen))
        }
        _ => refuse!("{USAGE}"),
    }
}

fn follow(position: &mut Othello, played: Move) -> Result<()> {
    if position.try_play(played) { Ok(()) } else { refuse!("{played} is not legal here") }
}

fn read_move(x: &str, y: &str) -> Result<Move> {
    let (x, y) = (read_number(x)?, read_number(y)?);
    if x < 0 || y < 0 {
        return Ok(Move::Pass);
    }
    Ok(Move::Place(Square::at(x, y).ok_or_else(|| refusal!("x and y go from 0 to 7"))?))
}

fn read_number(word: &str) -> Result<i64> {
    Ok(word.parse().map_err(|_| refusal!("{} is not a whole number", quote(word)))?)
}
