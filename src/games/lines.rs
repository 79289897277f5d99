//! The referee's side of the line protocol, which fits any game. See `docs/adding-a-game.md`.

use bots::game::{Game, Seat};

use super::GameDefinition;
use crate::model::Rules;
use crate::referee::fault::Fault;
use crate::referee::player::{Forfeit, Player, Situation, Stop, Wire, illegal};
use crate::support::quote;

pub struct Lines {
    start_line: String,
    /// How many moves the bot knows of.
    moves_known: usize,
}

impl Lines {
    pub fn player<G: GameDefinition>(rules: &Rules) -> Box<dyn Player<G>> {
        let word = |(key, value): (_, &String)| {
            format!(" {key}={}", value.replace(char::is_whitespace, ""))
        };
        let start_line = format!("start{}", rules.iter().map(word).collect::<String>());
        Box::new(Lines { start_line, moves_known: 0 })
    }

    fn unsent_moves<G: Game>(&self, now: &Situation<G>) -> Vec<String> {
        now.history.iter().skip(self.moves_known).map(|played| format!("play {played}")).collect()
    }
}

impl<G: GameDefinition> Player<G> for Lines {
    fn arguments(&self, seat: Seat) -> Vec<String> {
        vec![G::info().seats[seat].clone()]
    }

    fn start(&mut self, wire: &mut dyn Wire, _: &Situation<G>) -> Result<(), Stop> {
        wire.send(&self.start_line)?;
        match wire.read_reply()? {
            line if line.trim_ascii() == b"ready" => Ok(()),
            line => Err(Fault::BadReply { sent: quote(line), expected: quote("ready") }.into()),
        }
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<G>) -> Result<G::Move, Stop> {
        let mut lines = self.unsent_moves(now);
        lines.push(format!("go {}", now.millis_left()));
        wire.send(&lines.join("\n"))?;
        self.moves_known = now.history.len() + 1;
        Ok(parse_reply(&wire.read_reply()?, now.position)?)
    }

    fn finish(&mut self, wire: &mut dyn Wire, now: &Situation<G>, _: Forfeit) -> Result<(), Stop> {
        self.unsent_moves(now).iter().try_for_each(|line| wire.send(line))
    }
}

fn parse_reply<G: Game>(line: &[u8], position: &G) -> Result<G::Move, Fault> {
    let text = str::from_utf8(line).unwrap_or_default().trim();
    if text.eq_ignore_ascii_case("resign") {
        return Err(Fault::Resigned);
    } else if let Some(description) = text.strip_prefix("illegal ") {
        return Err(illegal(position, quote(description)));
    }
    G::parse_move(text).ok_or_else(|| {
        let example = position.legal_moves().first().map(ToString::to_string).unwrap_or_default();
        Fault::BadReply { sent: quote(line), expected: format!("a move such as {example}") }
    })
}

#[cfg(test)]
mod tests {
    use bots::nim::rules::Nim;
    use proptest::prelude::*;

    use super::*;
    use crate::model::Reason;

    fn read(line: &[u8]) -> Result<String, Reason> {
        let read = parse_reply(line, &Nim::new(100, 4, 3));
        read.map(|chosen| chosen.to_string()).map_err(|fault| fault.reason())
    }

    #[test]
    fn words_that_are_no_move_have_their_own_faults() {
        assert_eq!(read(b" Resign"), Err(Reason::Resigned));
        assert_eq!(read(b"illegal null"), Err(Reason::IllegalMove));
        assert_eq!(read(b"3 r"), Err(Reason::BadReply));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_move_survives_spacing(written in "[1-9][0-9]{0,3}r?", lead in "[ \t]{0,3}", end in " ?\r?") {
            prop_assert_eq!(read(format!("{lead}{written}{end}").as_bytes()), Ok(written));
        }

        #[test]
        fn a_line_without_digits_is_never_a_move(mut line in any::<Vec<u8>>()) {
            line.retain(|byte| !byte.is_ascii_digit());
            prop_assert_eq!(read(&line), Err(Reason::BadReply));
        }
    }
}
