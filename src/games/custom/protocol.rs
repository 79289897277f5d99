//! The messages between testgame and a rules program. Courses rely on them staying compatible.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::Rules;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum RulesRequest<'a> {
    Hello {
        protocol: u32,
        transport: &'a str,
        rules_limit_ms: u64,
    },
    New {
        seed: u64,
        settings: &'a Rules,
        time_left_ms: [Option<u64>; 2],
        /// The seats that people play in.
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        people: &'a [usize],
    },
    Replies {
        replies: Vec<SeatReply<'a>>,
        time_left_ms: [Option<u64>; 2],
    },
    Legal {
        seat: usize,
        for_person: bool,
    },
    Playout {
        seat: usize,
        moves: &'a [&'a str],
        seed: u64,
    },
}

#[derive(Serialize)]
pub struct SeatReply<'a> {
    pub seat: usize,
    #[serde(flatten)]
    pub reply: &'a CustomReply,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CustomReply {
    /// What a bot sent.
    Text(String),
    /// What a class's method returned.
    Value(Value),
    /// One of the legal moves, from a built-in player, a person or an opening.
    Move(String),
    /// The seat's fault is excused, and the rules move in its place.
    Excused(bool),
}

#[derive(Clone, Copy, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    #[serde(default)]
    pub legal: bool,
    #[serde(default)]
    pub playouts: bool,
}

/// The answer to `new` and to `replies`.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct RulesStep {
    /// Why the rules cannot play with the settings that they were given.
    pub refused: Option<String>,
    pub illegal: Vec<Illegal>,
    pub moves: Vec<NamedMove>,
    pub tell: Vec<Message>,
    pub ask: Vec<Message>,
    pub rows: Vec<String>,
    /// It is read by `layout.rs`, which can say what is wrong with it.
    pub layout: Option<Value>,
    pub caption: String,
    /// For each seat, what only a person in it may see.
    pub views: [Option<String>; 2],
    pub scores: [i32; 2],
    pub end: Option<End>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Illegal {
    pub seat: usize,
    pub why: Option<String>,
    /// What a reply should look like, if this one was no move at all.
    pub expected: Option<String>,
    #[serde(default)]
    pub legal: Vec<String>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct NamedMove {
    #[serde(rename = "move")]
    pub notation: String,
    pub private: Option<String>,
}

/// Something to send to one seat's bot.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Message {
    pub seat: usize,
    pub text: Option<String>,
    #[serde(default)]
    pub arguments: Vec<String>,
    pub call: Option<Value>,
    /// How many lines the reply has.
    pub lines: Option<usize>,
    #[serde(default)]
    pub warm_up: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct End {
    /// The key is required, so that a misspelt key is not read as a draw.
    #[serde(deserialize_with = "Option::deserialize")]
    pub winner: Option<usize>,
}

#[derive(Deserialize)]
pub struct Legal {
    pub moves: Vec<String>,
    /// The cells to click for each move that has any. This and `view` are sent only for a person.
    #[serde(default)]
    pub cells: Vec<Option<Clicks>>,
    #[serde(default)]
    pub view: String,
}

/// The cells that a person clicks for one move. A cell is a row and a column.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "give a move's cells as [row, column], as a list of those, or as null"
)]
pub enum Clicks {
    One([usize; 2]),
    InOrder(Vec<[usize; 2]>),
}

impl Clicks {
    pub fn cells(&self) -> &[[usize; 2]] {
        match self {
            Clicks::One(cell) => std::slice::from_ref(cell),
            Clicks::InOrder(cells) => cells,
        }
    }
}
