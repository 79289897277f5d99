//! The players of Gomoku.

mod shapes;
mod study;

use super::roster::Roster;
use super::{alpha_beta, lines, mcts, simple};
use crate::games::gomoku::rules::Gomoku;

pub const ROSTER: Roster<Gomoku> = Roster {
    game: "gomoku",
    players: &[
        ("SimplePlayer", simple::build),
        ("MctsPlayer", mcts::build),
        ("SearchPlayer", alpha_beta::build::<study::Threats>),
    ],
    protocol: lines::serve,
    balanced_openings: None,
};
