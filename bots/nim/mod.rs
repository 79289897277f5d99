//! The players of Expanding Nim.

mod solver;

use super::roster::Roster;
use super::{lines, mcts, simple};
use crate::games::nim::rules::Nim;

pub const ROSTER: Roster<Nim> = Roster {
    game: "nim",
    players: &[
        ("SimplePlayer", simple::build),
        ("MctsPlayer", mcts::build),
        ("SearchPlayer", solver::build),
    ],
    protocol: lines::serve,
    balanced_openings: None,
};
