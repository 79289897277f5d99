//! Othello, as in Caltech CS2. The rules and the built-in players are in `bots::othello`.
//!
//! There is a file for each protocol: `cs2.rs` is the course's, and `gtp.rs` and `nboard.rs` admit
//! outside programs. `collection.rs` reads the files that `analyze` is given, with a parser for
//! each format.

pub mod collection;
mod cs2;
mod cs2_bot;
mod diagram;
mod draw;
mod ggf;
mod gtp;
mod nboard;
mod pgn;
mod players;
mod transcript;

use anyhow::Result;
use bots::game::Seat;
use bots::othello::rules::{Move, Othello};

pub use self::draw::draw_marked;
pub use self::players::{BUILTINS, analysis_settings};
use super::{GameDefinition, Info, JavaAdapter, SelfTest};
use crate::model::{Ending, GameRecord, Limits, Millis, Protocol, Reason, Rules};
use crate::referee::player::Player;
use crate::support::{Refusal, quote, refuse};

impl GameDefinition for Othello {
    fn info() -> Info {
        Info {
            name: "othello".into(),
            seats: ["black", "white"].map(String::from),
            limits: Limits { clock: Some(Millis::seconds(16 * 60)), ..Limits::DEFAULT },
            rules: Vec::new(),
            protocols: &["gtp", "nboard"],
            forfeit_margin: 64,
            most_turns: 60,
            hand_in: Default::default(),
            java: Some(JavaAdapter {
                class: "OthelloAdapter",
                source: include_str!("OthelloAdapter.java"),
                entry: "OthelloPlayer".into(),
                has_packages: false,
                handed_out: &[
                    "WrapperPlayer",
                    "SimplePlayer",
                    "ConstantTimePlayer",
                    "BetterPlayer",
                    "OthelloDisplay",
                ],
                jars: Vec::new(),
                stand_ins: vec![JavaAdapter::base()],
            }),
            self_test: Some(SelfTest {
                target: "testminimax",
                success: "Correct move: (1, 1)",
                fix: "look two moves ahead, yours and the reply, and score a board by the difference in discs",
            }),
        }
    }

    fn start(_: &Rules) -> Result<Othello> {
        Ok(Othello::START)
    }

    fn player(protocol: &Protocol, _: &Rules) -> Result<Box<dyn Player<Othello>>, Refusal> {
        Ok(match (protocol.name.as_str(), protocol.options.keys().next()) {
            ("nboard", _) => Box::new(nboard::Nboard::new(&protocol.options)?),
            (_, Some(key)) => refuse!(
                "this protocol has no way to set {}; put the engine's own flag in its command",
                quote(key)
            ),
            ("gtp", None) => Box::new(gtp::Gtp::default()),
            (_, None) => Box::new(cs2::Cs2::default()),
        })
    }

    fn read_moves(self, line: &str) -> Result<Vec<Move>, String> {
        transcript::parse(line)
    }

    fn transcript(moves: &[Move]) -> String {
        transcript::write(moves)
    }

    fn ggf(record: &GameRecord, moves: &[Move]) -> Option<String> {
        let [black, white] = &record.players;
        let whole_board = match record.winner() {
            Some(Seat::First) => 64,
            Some(Seat::Second) => -64,
            None => 0,
        };
        let ending = match (record.result.kind, record.result.reason) {
            (Ending::Finished, _) if record.ruling.is_none() => {
                // Outside formats give the empty squares to the winner.
                let empty = 64 - black.score - white.score;
                (black.score - white.score + empty * whole_board / 64, "")
            }
            (_, Some(Reason::Timeout)) => (whole_board, ":t"),
            // GGF can only call any other forfeit a resignation.
            _ => (whole_board, ":r"),
        };
        let seconds = record.moves.iter().map(|played| Some(played.ms / 1e3));
        let game = ggf::Record {
            names: [&black.name, &white.name],
            clock: record.limits.clock.map(Millis::duration),
            ending: Some(ending),
            moves: moves.iter().copied().zip(seconds).collect(),
        };
        Some(game.to_string())
    }
}
