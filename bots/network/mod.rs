//! The players of Network.

mod study;

use super::roster::Roster;
use super::{alpha_beta, lines, mcts, simple};
use crate::games::network::rules::Network;

pub const ROSTER: Roster<Network> = Roster {
    game: "network",
    players: &[
        ("SimplePlayer", simple::build),
        ("MctsPlayer", mcts::build),
        ("SearchPlayer", alpha_beta::build::<study::Paths>),
    ],
    protocol: lines::serve,
    balanced_openings: None,
};
