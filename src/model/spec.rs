//! Everything that decides one game, as plain data.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use bots::game::Seat;
use serde::{Deserialize, Serialize};

use super::settings::{Limits, Rules};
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
    /// Whether the move limit applies to a person too. It does only if the user asked for the
    /// limit, since a game's default is meant for bots.
    pub limits_a_persons_move: bool,
    /// A seat that is told its real clock in spite of any pace.
    pub unpaced_seat: Option<Seat>,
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
    /// A built-in player's name with its options, as in `SearchPlayer:depth=4`.
    Builtin(String),
    Program(Program),
    /// An entrant that cannot play. It forfeits every game, for the reason given.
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
    /// The program's files outside `folder`. Its own sandbox shows them, and no other does.
    #[serde(default)]
    pub shown: Vec<PathBuf>,
    /// `None` until the program has played its rehearsal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub habits: Option<Habits>,
}

/// What a build's rehearsal game showed about it. The findings apply to all of its games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// Whether the bot takes memory until an allocation fails, and so has to play under `ulimit
    /// -v`.
    pub limits_address_space: bool,
    /// Whether the bot failed, or looked for a path that it is not given. Its keeper then records
    /// every path that it looks for, so that a verdict can name the missing one.
    pub needs_watching: bool,
    /// A longer clock to tell the bot in place of an autograder's pace, because it is quick even
    /// so.
    #[serde(default, rename = "pace_ms", skip_serializing_if = "Option::is_none")]
    pub pace: Option<Millis>,
}

impl Launch {
    pub fn habits(&self) -> Option<Habits> {
        let Launch::Program(program) = self else { return None };
        program.habits
    }

    /// Does nothing unless this launches a program.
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
    /// The prefix that chose the protocol, such as `gtp`. Empty for the game's default protocol.
    pub name: String,
    #[serde(default)]
    pub options: BTreeMap<String, String>,
}

impl Protocol {
    /// The name of the protocol that built-in players speak.
    pub const BUILTIN: &str = "builtin";

    /// The name that marks a Java class which our own build has put behind its game's adapter.
    pub const ADAPTED_CLASS: &str = "class";

    pub fn named(name: &str) -> Protocol {
        Protocol { name: name.into(), options: BTreeMap::new() }
    }
}

/// What a program may do to its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    ReadOnly,
    /// The program may write, and its changes are discarded after the game.
    Private,
    Writable,
}
