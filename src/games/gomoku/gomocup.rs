//! Gomocup's pipe protocol, in which a bot is called a brain. Only mandatory commands are used.

use bots::gomoku::rules::{Gomoku, Point, has_takeover};

use crate::model::Reason;
use crate::referee::fault::Fault;
use crate::referee::player::{Forfeit, Player, Situation, Stop, Wire, illegal};
use crate::support::quote;

const UNLIMITED: u128 = i32::MAX as u128;

#[derive(Default)]
pub struct Gomocup {
    /// How many moves the brain knows of.
    moves_known: usize,
    /// `INFO` needs no answer, but some brains reply `UNKNOWN`. This many such replies are skipped.
    infos_sent: usize,
}

impl Gomocup {
    fn send(&mut self, wire: &mut dyn Wire, commands: &[String]) -> Result<(), Stop> {
        self.infos_sent += commands.iter().filter(|command| command.starts_with("INFO")).count();
        wire.send(&(commands.join("\r\n") + "\r"))
    }

    /// The next line that is an answer, and its meaning.
    fn read_answer(&mut self, wire: &mut dyn Wire) -> Result<(Vec<u8>, BrainReply), Stop> {
        loop {
            let line = wire.read_reply()?;
            match parse_reply(&line) {
                BrainReply::Remark => {}
                BrainReply::Unknown if self.infos_sent > 0 => self.infos_sent -= 1,
                reply => return Ok((line, reply)),
            }
        }
    }

    fn request(&self, now: &Situation<Gomoku>) -> Vec<String> {
        match now.history[self.moves_known..] {
            [] => vec!["BEGIN".into()],
            [last] => vec![format!("TURN {}", coordinates(last))],
            _ => {
                let stones =
                    now.history[usize::from(has_takeover(now.history))..].iter().map(|&at| {
                        let field = if now.position.stone(at) == Some(now.seat) { 1 } else { 2 };
                        format!("{},{field}", coordinates(at))
                    });
                ["BOARD".into()].into_iter().chain(stones).chain(["DONE".into()]).collect()
            }
        }
    }
}

impl Player<Gomoku> for Gomocup {
    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<Gomoku>) -> Result<(), Stop> {
        *self = Gomocup::default();
        wire.end_lines_at_carriage_returns();
        let start = format!("START {}", now.position.size());
        self.send(wire, std::slice::from_ref(&start))?;
        let (line, reply) = self.read_answer(wire)?;
        if reply != BrainReply::Ok {
            let expected = format!("\"OK\" to {}", quote(start));
            return Err(Fault::BadReply { sent: quote(line), expected }.into());
        }
        let limits = now.limits;
        let turn = limits.move_limit.or(limits.clock).map_or(UNLIMITED, |limit| limit.0.into());
        let infos = [
            format!("INFO timeout_turn {turn}"),
            format!("INFO timeout_match {}", limits.clock.map_or(0, |clock| clock.0)),
            format!("INFO max_memory {}", limits.memory.0),
            "INFO game_type 1".into(),
            "INFO rule 0".into(),
        ];
        self.send(wire, &infos)
    }

    /// A takeover needs a restart: no command recolours a stone, and `RESTART` is optional.
    fn needs_relaunch(&self, history: &[Point]) -> bool {
        self.moves_known > 0 && history.len() == 2 && has_takeover(history)
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<Gomoku>) -> Result<Point, Stop> {
        let left = now.clock_left.map_or(UNLIMITED, |left| left.as_millis());
        self.send(wire, &[vec![format!("INFO time_left {left}")], self.request(now)].concat())?;
        self.moves_known = now.history.len() + 1;
        loop {
            let (line, reply) = self.read_answer(wire)?;
            match reply {
                BrainReply::Suggestion(Some(at)) => {
                    self.send(wire, &[format!("PLAY {}", coordinates(at))])?
                }
                BrainReply::Move(Some(at)) => return Ok(at),
                BrainReply::Move(None) | BrainReply::Suggestion(None) => {
                    let played = format!("a point off the board ({})", quote(line));
                    return Err(illegal(now.position, played).into());
                }
                _ => {
                    return Err(
                        Fault::BadReply { sent: quote(line), expected: quote("X,Y") }.into()
                    );
                }
            }
        }
    }

    fn finish(
        &mut self,
        wire: &mut dyn Wire,
        _: &Situation<Gomoku>,
        _: Forfeit,
    ) -> Result<(), Stop> {
        self.send(wire, &["END".into()])
    }

    fn advice(&self, fault: &Fault) -> Option<String> {
        match (fault, fault.reason()) {
            (Fault::BadReply { expected, .. }, _) if expected.contains("START") => {
                Some(String::from("for a brain that knows only one board, add --rule size=20"))
            }
            (_, Reason::BadReply) => Some("start any other line with MESSAGE or DEBUG".into()),
            (_, Reason::InitTimeout) => Some("it must answer START with OK, and flush".into()),
            _ => None,
        }
    }
}

fn coordinates(at: Point) -> String {
    format!("{},{}", at.column(), at.row())
}

/// What a brain's line means. A point is `None` if it lies off even the largest board.
#[derive(Debug, PartialEq)]
enum BrainReply {
    Ok,
    Move(Option<Point>),
    Suggestion(Option<Point>),
    Remark,
    Unknown,
    Other,
}

fn parse_reply(line: &[u8]) -> BrainReply {
    let text = String::from_utf8_lossy(line);
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    match word.to_ascii_uppercase().as_str() {
        "OK" => BrainReply::Ok,
        "MESSAGE" | "DEBUG" => BrainReply::Remark,
        "UNKNOWN" => BrainReply::Unknown,
        "SUGGEST" => parse_point(rest).map_or(BrainReply::Other, BrainReply::Suggestion),
        _ => parse_point(&text).map_or(BrainReply::Other, BrainReply::Move),
    }
}

fn parse_point(text: &str) -> Option<Option<Point>> {
    let (x, y) = text.split_once(',')?;
    Some(Point::at(x.trim().parse().ok()?, y.trim().parse().ok()?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn odd_replies_get_the_right_reading() {
        assert_eq!(parse_reply(b"-1,3"), BrainReply::Move(None));
        assert_eq!(parse_reply(b"ok"), BrainReply::Ok);
        for line in [&b"ERROR 7,7"[..], b"7 7", b"7,", b"7,7,1", b"SUGGEST", b"\xff,1"] {
            assert_eq!(parse_reply(line), BrainReply::Other, "{}", quote(line));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_point_survives_any_spacing(x in 0..20i64, y in 0..20i64, gap in " {0,2}") {
            let written = format!("{gap}{x}{gap},{gap}{y}{gap}");
            prop_assert_eq!(parse_reply(written.as_bytes()), BrainReply::Move(Point::at(x, y)));
            let suggested = parse_reply(format!("SUGGEST {written}").as_bytes());
            prop_assert_eq!(suggested, BrainReply::Suggestion(Point::at(x, y)));
        }

        #[test]
        fn a_remark_is_never_a_move(word in "MESSAGE|DEBUG", text in any::<Vec<u8>>()) {
            prop_assert_eq!(parse_reply(&[word.as_bytes(), b" ", &text].concat()), BrainReply::Remark);
        }
    }
}
