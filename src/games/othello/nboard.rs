//! The referee's side of the NBoard protocol. NTest and Edax speak it, and search to a fixed depth.

use std::collections::BTreeMap;

use anyhow::Result;
use bots::game::Game;
use bots::othello::rules::{Move, Othello};

use super::ggf;
use crate::referee::fault::Fault;
use crate::referee::player::{Player, Situation, Stop, Wire};
use crate::support::{Refusal, quote, refusal, refuse, suggest};

const DEFAULT_DEPTH: u8 = 8;

pub struct Nboard {
    depth: u8,
    /// How many moves the bot has been sent. It applies even its own move only when that is sent.
    moves_known: usize,
}

impl Nboard {
    pub fn new(options: &BTreeMap<String, String>) -> Result<Nboard, Refusal> {
        let mut depth = DEFAULT_DEPTH;
        for (key, value) in options {
            if key != "depth" {
                refuse!("nboard: has no option {}; {}", quote(key), suggest(key, &["depth"]));
            }
            let in_range = value.parse().ok().filter(|depth| (1..=60).contains(depth));
            depth = in_range.ok_or_else(|| refusal!("depth is {}; give 1 to 60", quote(value)))?;
        }
        Ok(Nboard { depth, moves_known: 0 })
    }
}

impl Player<Othello> for Nboard {
    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<Othello>) -> Result<(), Stop> {
        let moves = now.history.iter().map(|&forced| (forced, None)).collect();
        let game =
            ggf::Record { names: ["black", "white"], clock: now.time_left, ending: None, moves };
        wire.send(&format!("nboard 2\nset depth {}\nset game {game}\nping 1", self.depth))?;
        self.moves_known = now.history.len();
        while wire.read_line()?.trim_ascii() != b"pong 1" {}
        Ok(())
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<Othello>) -> Result<Move, Stop> {
        if now.position.is_legal(Move::Pass) {
            return Ok(Move::Pass);
        }
        for &played in &now.history[self.moves_known..] {
            let notation =
                if played == Move::Pass { "PA".into() } else { played.to_string().to_uppercase() };
            wire.send(&format!("move {notation}"))?;
        }
        self.moves_known = now.history.len();
        wire.send("go")?;
        loop {
            if let Some(chosen) = parse_choice(&wire.read_line()?) {
                return Ok(chosen?);
            }
        }
    }
}

/// Reads `=== E3/-14.58/0.00` and `=== e3 -1.00 0.0`. `None` for the lines in between.
fn parse_choice(line: &[u8]) -> Option<Result<Move, Fault>> {
    let rest = String::from_utf8_lossy(line.trim_ascii().strip_prefix(b"=== ")?);
    let square = rest.trim_start().split(['/', ' ', '\t']).next().unwrap_or_default();
    let garbled = || Fault::BadReply { sent: quote(line), expected: "\"===\" and a square".into() };
    Some(Othello::parse_move(square).ok_or_else(garbled))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn the_square_is_read_whatever_follows(square in "[a-hA-H][1-8]", rest in "([/ ]\\PC*)?") {
            let chosen = parse_choice(format!("=== {square}{rest}").as_bytes());
            prop_assert_eq!(chosen.unwrap().unwrap().to_string(), square.to_lowercase());
        }

        #[test]
        fn status_lines_are_skipped(line in "(status|nodestats|search|set myname) \\PC*") {
            prop_assert_eq!(parse_choice(line.as_bytes()), None);
        }
    }
}
