//! What a game defines besides its rules: names, default limits, settings and protocols.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;

use super::custom::python_entry::PythonEntry;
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
    pub hand_in: HandInForm,
    pub java: Option<JavaAdapter>,
    pub self_test: Option<SelfTest>,
}

/// What a course's own game declares about its submissions. A compiled game declares nothing.
#[derive(Default)]
pub struct HandInForm {
    /// The paths that the bot's file may have, from the best to the worst.
    pub files: Vec<PathBuf>,
    pub python: Option<PythonEntry>,
    /// Whether every bot is a class behind the game's [`JavaAdapter`].
    pub is_java: bool,
    /// The command that builds each submission, and the whole path of the files laid over each.
    pub build: Option<String>,
    pub overlay: Option<PathBuf>,
}

impl HandInForm {
    /// Whether every bot is a class or a function, and not a program.
    pub fn is_class(&self) -> bool {
        self.is_java || self.python.is_some()
    }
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
    /// The name of the bot's class, or of what that class implements or extends. A name without a
    /// package stands for that name in any package.
    pub entry: String,
    /// Whether a bot may lie in a package. One cannot if its interface is in none.
    pub has_packages: bool,
    /// Classes that came from the course, and so are not bots.
    pub handed_out: &'static [&'static str],
    /// The paths and sources of the classes that bots build on. A team's own copy wins.
    pub stand_ins: Vec<(String, String)>,
    /// The course's libraries.
    pub jars: Vec<PathBuf>,
}

impl JavaAdapter {
    /// The folder of a build that holds its compiled classes. The bot's go in `entry`, and ours in
    /// `adapter`.
    pub const CLASSES: &str = ".testgame-classes";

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
