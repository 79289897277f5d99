//! The referee's side of the Go Text Protocol, as GRhino and Edax speak it for Othello.

use bots::game::Game;
use bots::othello::rules::{Move, Othello};

use crate::referee::fault::Fault;
use crate::referee::player::{Player, Situation, Stop, Wire};
use crate::support::quote;

const COLOURS: [&str; 2] = ["b", "w"];

#[derive(Default)]
pub struct Gtp {
    /// How many moves the bot knows of.
    moves_known: usize,
}

impl Gtp {
    fn catch_up(&mut self, wire: &mut dyn Wire, history: &[Move]) -> Result<(), Stop> {
        for (ply, &played) in history.iter().enumerate().skip(self.moves_known) {
            // GRhino rejects a pass, and every program infers one.
            if played != Move::Pass {
                require(wire, &format!("play {} {played}", COLOURS[ply % 2]))?;
            }
        }
        self.moves_known = history.len();
        Ok(())
    }
}

impl Player<Othello> for Gtp {
    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<Othello>) -> Result<(), Stop> {
        require(wire, "boardsize 8")?;
        require(wire, "clear_board")?;
        if let Some(clock) = now.time_left {
            // The answer is ignored. A bot that knows no clock commands is still timed.
            ask(wire, &format!("time_settings {} 0 0", clock.as_secs().max(1)))?;
        }
        self.catch_up(wire, now.history)
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<Othello>) -> Result<Move, Stop> {
        if now.position.is_legal(Move::Pass) {
            return Ok(Move::Pass);
        }
        self.catch_up(wire, now.history)?;
        let colour = COLOURS[now.seat];
        if let Some(left) = now.time_left {
            ask(wire, &format!("time_left {colour} {} 0", left.as_secs().max(1)))?;
        }
        let answer = require(wire, &format!("genmove {colour}"))?;
        self.moves_known += 1;
        Ok(parse_move(&answer)?)
    }
}

#[derive(Debug, PartialEq)]
enum Response {
    Success(String),
    Failure(String),
}

/// Returns `None` for the banners and boards that programs print between responses.
fn parse_response(line: &[u8]) -> Option<Response> {
    let (&mark, rest) = line.trim_ascii().split_first()?;
    let text = String::from_utf8_lossy(rest).trim().to_owned();
    match mark {
        b'=' if !text.starts_with('=') => Some(Response::Success(text)),
        b'?' => Some(Response::Failure(text)),
        _ => None,
    }
}

fn parse_move(answer: &str) -> Result<Move, Fault> {
    if answer.eq_ignore_ascii_case("resign") {
        return Err(Fault::Resigned);
    }
    let garbled =
        || Fault::BadReply { sent: quote(answer), expected: "a square such as e3".into() };
    Othello::parse_move(answer).ok_or_else(garbled)
}

fn ask(wire: &mut dyn Wire, command: &str) -> Result<Response, Stop> {
    wire.send(command)?;
    loop {
        if let Some(response) = parse_response(&wire.read_line()?) {
            return Ok(response);
        }
    }
}

fn require(wire: &mut dyn Wire, command: &str) -> Result<String, Stop> {
    match ask(wire, command)? {
        Response::Success(answer) => Ok(answer),
        Response::Failure(error) => {
            let expected = format!("accepting {}", quote(command));
            Err(Fault::BadReply { sent: quote(format!("? {error}")), expected }.into())
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_square_is_read_in_either_case(square in "[a-hA-H][1-8]", gap in " {0,2}") {
            let response = parse_response(format!("={gap}{square}\r").as_bytes());
            prop_assert_eq!(response, Some(Response::Success(square.clone())));
            prop_assert_eq!(parse_move(&square).unwrap().to_string(), square.to_lowercase());
        }

        #[test]
        fn a_line_without_a_mark_is_skipped(line in "[^=?]*") {
            prop_assert_eq!(parse_response(line.as_bytes()), None);
        }
    }
}
