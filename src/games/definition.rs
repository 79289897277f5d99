//! What a game defines besides its rules: names, default limits, settings and protocols.

use std::net::SocketAddr;

use anyhow::Result;

use super::picture::Pictured;
use crate::model::{GameRecord, Limits, Protocol, Rules};
use crate::referee::player::Player;
use crate::support::{Refusal, list, quote, refuse};

/// The fixed facts about a game.
pub struct Info {
    pub name: String,
    pub seats: [String; 2],
    /// The default limits in a tournament. A single game has no clock by default.
    pub limits: Limits,
    /// The keys of the game's own settings.
    pub rules: Vec<String>,
    /// The prefixes that choose a protocol other than the course's own.
    pub protocols: &'static [&'static str],
    /// What a forfeit counts as in the score difference.
    pub forfeit_margin: i32,
    /// The most moves that one side can be asked for.
    pub most_turns: u64,
    /// The file names that a submission's bot may have, in a game that prescribes them.
    pub bot_files: Vec<String>,
    pub java: Option<JavaAdapter>,
    pub self_test: Option<SelfTest>,
}

/// A Makefile target that builds a program of the same name, which tests the student's search.
pub struct SelfTest {
    pub target: &'static str,
    /// How a line of the program's output starts when the test passes.
    pub success: &'static str,
    pub fix: &'static str,
}

/// A program of ours that makes a student's Java class speak the game's protocol.
pub struct JavaAdapter {
    pub class: &'static str,
    pub source: &'static str,
    /// The text after the class name that marks a student's entry, such as `extends Player`.
    /// If it is empty, `entry_class` alone decides, in any package or none.
    pub entry_mark: &'static str,
    /// Classes that have that mark but came from the course, and so are not entries.
    pub handed_out: &'static [&'static str],
    /// The class name of every entry, in a course that tells entries apart by package.
    pub entry_class: Option<String>,
    /// The file names and sources of the classes that entries build on. An entry's own copy wins.
    pub stand_ins: Vec<(String, String)>,
}

impl JavaAdapter {
    /// The class that every adapter extends, which each lists among its `stand_ins`.
    pub fn base() -> (String, String) {
        ("TestgameAdapterBase.java".into(), include_str!("java/TestgameAdapterBase.java").into())
    }
}

/// Everything that the referee needs to run a game as its course does.
pub trait GameDefinition: Pictured {
    fn info() -> Info;

    /// The starting position. The keys of `rules` are known to be among [`Info::rules`].
    fn start(rules: &Rules) -> Result<Self>;

    /// The referee's side of `protocol`. Fails on options that the protocol does not take.
    fn player(protocol: &Protocol, rules: &Rules) -> Result<Box<dyn Player<Self>>, Refusal>;

    /// The default protocol for a program with this file name, if the name implies one.
    fn protocol_by_name(_file: &str) -> Option<&'static str> {
        None
    }

    /// Players for the seats whose clients are started by someone else and connect to these
    /// addresses.
    fn guests(_: [Option<SocketAddr>; 2], _: &Rules) -> Result<[Option<Box<dyn Player<Self>>>; 2]> {
        refuse!("{} bots do not connect to a port; give the program itself", Self::info().name)
    }

    /// Reads the moves of a game from this position, or says what is wrong with them.
    fn read_moves(mut self, line: &str) -> Result<Vec<Self::Move>, String> {
        let words = line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
        let play = |word| match Self::parse_move(word).filter(|&read| self.try_play(read)) {
            Some(played) => Ok(played),
            None if self.outcome().is_some() => {
                Err(format!("{} comes after the end; remove it", quote(word)))
            }
            None => Err(format!(
                "{} is not legal there; choose from {}",
                quote(word),
                list(self.legal_moves())
            )),
        };
        words.map(play).collect()
    }

    fn transcript(moves: &[Self::Move]) -> String {
        moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }

    fn ggf(_record: &GameRecord, _moves: &[Self::Move]) -> Option<String> {
        None
    }
}
