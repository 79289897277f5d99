//! The settings that can change a result. Each is declared here once, with its default.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::units::{Bytes, Millis};
use crate::schedule::Schedule;

/// A game's own settings, such as `stones=200`.
pub type Rules = BTreeMap<String, String>;

/// Declares a group of settings, and a twin in which each is optional, for what the user chose.
/// A setting's key, in TOML and as a flag, is its field's name with dashes.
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
            pub fn listed(&self) -> Vec<(String, String)> {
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
        /// For all of its moves together.
        #[serde(rename = "clock_ms")]
        clock: Option<Millis> = None,
        #[serde(rename = "move_limit_ms")]
        move_limit: Option<Millis> = None,
        #[serde(rename = "init_limit_ms")]
        init_limit: Millis = Millis::seconds(30),
        #[serde(rename = "memory_bytes")]
        memory: Bytes = Bytes::mebibytes(768),
        /// Processes and threads at one time.
        processes: u32 = 1024,
        #[serde(rename = "disk_bytes")]
        disk: Bytes = Bytes::mebibytes(1024),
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

/// All that can change a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub game: String,
    pub rules: Rules,
    #[serde(flatten)]
    pub limits: Limits,
    pub seed: u64,
    pub schedule: Schedule,
    pub games_per_pair: u32,
    /// In the order of play, each as moves between spaces.
    pub openings: Vec<String>,
    #[serde(flatten)]
    pub isolation: Isolation,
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
