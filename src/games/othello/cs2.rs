//! The referee's side of the CS2 protocol. `docs/protocol.md` describes it.

use std::num::IntErrorKind;

use bots::game::{Game, Seat};
use bots::othello::board::Square;
use bots::othello::rules::{Move, Othello};

use crate::referee::fault::Fault;
use crate::referee::player::{Player, Situation, Stop, Wire, against_the_rules, illegal};
use crate::support::quote;

const OPT_IN: &str = "to opt in, end its ready line with the word +openings and play out the \
                      \"opening x y x y ...\" line that it then gets (see docs/protocol.md)";

#[derive(Default)]
pub struct Cs2 {
    opening_plies: usize,
    /// The line that was taken to mean ready, quoted for advice. Cleared after a legal move.
    ready_line: Option<String>,
}

impl Player<Othello> for Cs2 {
    fn arguments(&self, seat: Seat) -> Vec<String> {
        vec![["Black", "White"][seat].into()]
    }

    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<Othello>) -> Result<(), Stop> {
        let ready = wire.read_line()?;
        self.ready_line = Some(quote(&ready));
        self.opening_plies = now.history.len();
        if now.history.is_empty() {
            return Ok(());
        }
        if ready.rsplit(u8::is_ascii_whitespace).next() != Some(b"+openings") {
            return Err(Fault::NoOpenings { how_to_opt_in: OPT_IN }.into());
        }
        let moves: Vec<_> = now.history.iter().map(|&forced| coordinates(forced)).collect();
        wire.send(&format!("opening {}", moves.join(" ")))
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<Othello>) -> Result<Move, Stop> {
        let last = now.history[self.opening_plies..].last().copied().unwrap_or(Move::Pass);
        wire.send(&format!("{} {}", coordinates(last), now.millis_left()))?;
        let line = wire.read_reply()?;
        let played = match parse_reply(&line) {
            Cs2Reply::Move(chosen) if now.position.is_legal(chosen) => {
                self.ready_line = None;
                return Ok(chosen);
            }
            Cs2Reply::Move(Move::Pass) => format!("a pass ({})", quote(&line)),
            Cs2Reply::Move(chosen) => {
                let shown = format!("{chosen} ({})", quote(&line));
                return Err(against_the_rules(now.position, chosen, shown).into());
            }
            Cs2Reply::OffBoard => format!("a square off the board ({})", quote(&line)),
            Cs2Reply::Garbled => {
                let expected = "two numbers, \"x y\"".into();
                return Err(Fault::BadReply { sent: quote(&line), expected }.into());
            }
        };
        Err(illegal(now.position, played).into())
    }

    fn advice(&self, fault: &Fault) -> Option<String> {
        let ready = self.ready_line.as_ref().filter(|_| matches!(fault, Fault::BadReply { .. }))?;
        // The skeleton's and the starters' own lines were rightly taken to mean ready.
        if ["\"Init done", "\"ready"].iter().any(|usual| ready.starts_with(usual)) {
            return None;
        }
        Some(format!(
            "debug output belongs on stderr, and its first line, {ready}, was taken to mean ready"
        ))
    }
}

pub fn coordinates(played: Move) -> String {
    match played {
        Move::Place(square) => format!("{} {}", square.column(), square.row()),
        Move::Pass => "-1 -1".into(),
    }
}

#[derive(Debug, PartialEq)]
enum Cs2Reply {
    Move(Move),
    OffBoard,
    Garbled,
}

fn parse_reply(line: &[u8]) -> Cs2Reply {
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    match [words.next(), words.next()].map(|word| word.and_then(number)) {
        [Some(x), Some(y)] if x < 0 || y < 0 => Cs2Reply::Move(Move::Pass),
        [Some(x), Some(y)] => {
            Square::at(x, y).map_or(Cs2Reply::OffBoard, |at| Cs2Reply::Move(Move::Place(at)))
        }
        _ => Cs2Reply::Garbled,
    }
}

fn number(word: &[u8]) -> Option<i64> {
    let all_digits = word.iter().skip(1).all(u8::is_ascii_digit);
    match str::from_utf8(word).ok().filter(|_| all_digits)?.parse::<i64>() {
        Ok(number) => Some(number),
        Err(cause) if *cause.kind() == IntErrorKind::PosOverflow => Some(i64::MAX),
        Err(cause) if *cause.kind() == IntErrorKind::NegOverflow => Some(i64::MIN),
        Err(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn odd_replies_get_the_right_reading() {
        assert_eq!(parse_reply(b"8 5"), Cs2Reply::OffBoard);
        assert_eq!(parse_reply(b"99999999999999999999999 1"), Cs2Reply::OffBoard);
        assert_eq!(parse_reply(b"3 -7"), Cs2Reply::Move(Move::Pass));
        for line in
            [&b"3"[..], b"3,2", b"d3", b"3.0 2", b"\xff 2", b"- -", b"99999999999999999999x 1"]
        {
            assert_eq!(parse_reply(line), Cs2Reply::Garbled, "{}", quote(line));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_square_survives_any_spacing_and_trailing_words(
            x in 0..8i64, y in 0..8i64, lead in "[ \t]{0,3}", gap in "[ \t]{1,3}", rest in "(\r| \\PC*)?",
        ) {
            let expected = Cs2Reply::Move(Move::Place(Square::at(x, y).unwrap()));
            prop_assert_eq!(parse_reply(format!("{lead}{x}{gap}{y}{rest}").as_bytes()), expected);
        }

        #[test]
        fn a_line_without_digits_is_never_a_move(mut line in any::<Vec<u8>>()) {
            line.retain(|byte| !byte.is_ascii_digit());
            prop_assert_eq!(parse_reply(&line), Cs2Reply::Garbled);
        }
    }
}
