//! The settings that can change a result. Each is declared here once, with its default.

use std::collections::BTreeMap;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::units::{Bytes, Millis};
use crate::schedule::Schedule;
use crate::support::files::stable_hash;
use crate::support::{list, quote};

/// A game's own settings, such as `stones=200`.
pub type Rules = BTreeMap<String, String>;

/// Declares a struct of settings, and a second struct in which each is optional and holds the
/// user's choice. A setting's key, in TOML and as a flag, is its field's name with dashes.
macro_rules! settings {
    (
        $(#[$about:meta])*
        $group:ident, $choices:ident {
            $($(#[$attribute:meta])* $field:ident: $type:ty = $default:expr,)*
        }
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        pub struct $group {
            $($(#[$attribute])* pub $field: $type,)*
        }

        #[derive(Clone, Copy)]
        pub struct $choices {
            $(pub $field: Option<$type>,)*
        }

        impl $group {
            pub const DEFAULT: $group = $group { $($field: $default,)* };

            /// Each setting's key and value, for telling the user what differs.
            fn listed(&self) -> Vec<(String, String)> {
                vec![$((stringify!($field).replace('_', "-"), self.$field.as_typed()),)*]
            }
        }

        impl $choices {
            /// Takes whatever was not chosen from `base`.
            pub fn over(self, base: $group) -> $group {
                $group { $($field: self.$field.unwrap_or(base.$field),)* }
            }
        }
    };
}

settings! {
    /// What each bot may use in one game.
    Limits, LimitChoices {
        /// The time for all of a bot's moves together. Null if there is no clock.
        #[serde(rename = "clock_ms")]
        clock: Option<Millis> = None,
        /// The time for a single move. Null if there is no such limit.
        #[serde(rename = "move_limit_ms")]
        move_limit: Option<Millis> = None,
        /// The time that is added to the clock after each move.
        #[serde(default, rename = "increment_ms")]
        increment: Option<Millis> = None,
        /// The clock that bots are told they have, so that they play faster. It is not enforced.
        #[serde(default, rename = "pace_ms", skip_serializing_if = "Option::is_none")]
        pace: Option<Millis> = None,
        #[serde(default)]
        charge: Charge = Charge::Wall,
        #[serde(rename = "init_limit_ms")]
        init_limit: Millis = Millis::seconds(30),
        #[serde(rename = "memory_bytes")]
        memory: Bytes = Bytes::mebibytes(768),
        /// The most processes and threads that a bot may have at one time.
        processes: u32 = 1024,
        #[serde(rename = "disk_bytes")]
        disk: Bytes = Bytes::mebibytes(1024),
    }
}

/// What a bot's clock counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Charge {
    /// Elapsed time, less the time for which other programs kept the bot off its core.
    #[default]
    Wall,
    /// The processor time of all the bot's processes.
    Cpu,
}

impl FromStr for Charge {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Charge, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "wall" => Ok(Charge::Wall),
            "cpu" => Ok(Charge::Cpu),
            _ => Err("write wall or cpu"),
        }
    }
}

impl Limits {
    /// Under [`Charge::Cpu`], how much longer than its clock a bot may stay idle.
    pub const IDLE_MARGIN: Millis = Millis::seconds(10);

    /// All the time that a side has been given once it has made this many moves.
    pub fn clock_after(&self, moves: usize) -> Option<Millis> {
        let gained = self.increment.map_or(0, |increment| increment.0 * moves as u64);
        self.clock.map(|clock| Millis(clock.0 + gained))
    }

    /// The longest that one side can take over this many moves on a quiet machine.
    pub fn longest_thinking(&self, moves: u64) -> Option<Millis> {
        let with_idling = |limit: Millis| match self.charge {
            Charge::Wall => limit.0,
            Charge::Cpu => 2 * limit.0 + Limits::IDLE_MARGIN.0,
        };
        let by_clock = self.clock_after(moves as usize).map(with_idling);
        let by_moves = self.move_limit.map(|limit| with_idling(limit) * moves);
        by_clock.into_iter().chain(by_moves).min().map(Millis)
    }
}

settings! {
    /// How bots are kept from each other and from the machine.
    Isolation, IsolationChoices {
        isolate: bool = true,
        ponder: bool = false,
        cores_per_game: usize = 1,
        keep_files: bool = false,
    }
}

/// All the settings that can change a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub game: String,
    /// The version and the kind of a custom game. Absent for a built-in game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<CustomSettings>,
    pub rules: Rules,
    #[serde(flatten)]
    pub limits: Limits,
    pub seed: u64,
    pub schedule: Schedule,
    pub games_per_pair: u32,
    /// The forced openings, in the order of play. Each is a list of moves separated by spaces.
    pub openings: Vec<String>,
    #[serde(flatten)]
    pub isolation: Isolation,
}

impl Settings {
    /// Describes each setting in which `chosen` differs from `self`.
    pub fn changes_in(&self, chosen: &Settings) -> String {
        let pairs =
            self.listed().into_iter().zip(chosen.listed()).filter(|(then, now)| then != now);
        list(pairs.map(|((key, then), (_, now))| format!("--{key} was {then} and is now {now}")))
    }

    fn listed(&self) -> Vec<(String, String)> {
        let game = match &self.course {
            Some(custom) => format!("{} (version {})", self.game, custom.hash),
            None => self.game.clone(),
        };
        let openings = match &self.openings[..] {
            [] => "none".into(),
            [only] => quote(only),
            many => {
                format!("a list of {} ({:08x})", many.len(), stable_hash(&[&many.join("\n")]) >> 32)
            }
        };
        let one = |key: &str, value: String| vec![(key.to_owned(), value)];
        [
            one("game", game),
            one("rule", format!("{:?}", self.rules)),
            self.limits.listed(),
            one("seed", self.seed.to_string()),
            one("schedule", self.schedule.describe()),
            one("games-per-pair", self.games_per_pair.to_string()),
            one("openings", openings),
            self.isolation.listed(),
        ]
        .concat()
    }
}

/// Which version of a custom game is played, and what kind of game it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CourseSettings")]
pub struct CustomSettings {
    /// A hash of the files in the game's folder.
    pub hash: String,
    /// Whether the game has dice or cards. Each pair then plays each seed from both seats.
    pub chance: bool,
    /// Whether a player has information that the opponent and spectators must not see.
    pub hidden: bool,
}

impl CustomSettings {
    /// Whether a bot that knew a game's seed could cheat.
    pub fn needs_secret_seed(&self) -> bool {
        self.chance || self.hidden
    }
}

/// A setting's value as a user would write it.
trait AsTyped {
    fn as_typed(&self) -> String;
}

impl AsTyped for bool {
    fn as_typed(&self) -> String {
        if *self { "on" } else { "off" }.into()
    }
}

impl AsTyped for Charge {
    fn as_typed(&self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl<T: AsTyped> AsTyped for Option<T> {
    fn as_typed(&self) -> String {
        self.as_ref().map_or("none".into(), T::as_typed)
    }
}

macro_rules! typed_as_displayed {
    ($($type:ty),*) => {
        $(impl AsTyped for $type {
            fn as_typed(&self) -> String {
                self.to_string()
            }
        })*
    };
}

typed_as_displayed!(Millis, Bytes, u32, usize);
