//! Everything that decides one game, as plain data.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use bots::game::Seat;
use serde::{Deserialize, Serialize};

pub use super::settings::{Limits, Rules};
use super::units::Millis;

#[derive(Clone, Debug)]
pub struct GameSpec {
    pub id: String,
    pub rules: Rules,
    pub limits: Limits,
    pub seed: u64,
    /// Forced first moves.
    pub opening: Vec<String>,
    pub players: [Contestant; 2],
    /// Whether the limit on a move was asked for. The game's own is meant for bots.
    pub limits_a_persons_move: bool,
}

impl GameSpec {
    pub fn is_person(&self, seat: Seat) -> bool {
        self.players[seat].launch == Launch::Human
    }

    pub fn limits_on(&self, seat: Seat) -> Limits {
        let applies = self.limits_a_persons_move || !self.is_person(seat);
        Limits { move_limit: self.limits.move_limit.filter(|_| applies), ..self.limits }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    pub name: String,
    /// Identifies the program that plays: its SHA-256, and its commit if it has one.
    pub build: String,
    pub launch: Launch,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Launch {
    Human,
    /// A client that is started by hand, and connects to this address.
    Guest(SocketAddr),
    /// With its options, as in `SearchPlayer:depth=4`.
    Builtin(String),
    Program(Program),
    /// It forfeits every game, for this reason.
    Broken(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub protocol: Protocol,
    /// One command, or one for each seat with [`Program::OR`] between them.
    pub words: Vec<String>,
    /// The working directory. A relative one lies in the results folder.
    pub folder: PathBuf,
    pub access: Access,
    /// Its other files, which other bots cannot see.
    #[serde(default)]
    pub shown: Vec<PathBuf>,
    /// `None` until it has been rehearsed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub habits: Option<Habits>,
}

/// What a rehearsal showed of a build. It holds for all of its games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// Whether it takes memory until an allocation fails, and so has to play under `ulimit -v`.
    pub limits_address_space: bool,
    /// Whether it failed, or looked for a path that it is not given. Its keeper then notes all that
    /// it looks for, so that a verdict can name the path.
    pub needs_watching: bool,
    /// The clock that it is told in place of an autograder's pace, since it is quick even with this one.
    #[serde(default, rename = "pace_ms", skip_serializing_if = "Option::is_none")]
    pub pace: Option<Millis>,
}

impl Launch {
    pub fn habits(&self) -> Option<Habits> {
        let Launch::Program(program) = self else { return None };
        program.habits
    }

    /// Does nothing unless it is a program.
    pub fn set_habits(&mut self, habits: Option<Habits>) {
        if let Launch::Program(program) = self {
            program.habits = habits;
        }
    }

    pub fn limits_address_space(&self) -> bool {
        self.habits().is_some_and(|habits| habits.limits_address_space)
    }
}

impl Program {
    pub const OR: &str = "||";

    pub fn command(&self, seat: Seat) -> &[String] {
        let mut commands = self.words.split(|word| word == Program::OR);
        commands.nth(seat as usize).unwrap_or(&self.words)
    }
}

/// How to talk to a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Protocol {
    /// The prefix that chose it, such as `gtp`. Empty for the course's own protocol.
    pub name: String,
    #[serde(default)]
    pub options: BTreeMap<String, String>,
}

impl Protocol {
    /// What built-in players speak.
    pub const BUILTIN: &str = "builtin";

    pub fn named(name: &str) -> Protocol {
        Protocol { name: name.into(), options: BTreeMap::new() }
    }
}

/// What a program may do to its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    ReadOnly,
    /// It may write, and the writes vanish with the game.
    Private,
    Writable,
}
