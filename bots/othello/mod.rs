//! The players of Othello, from the weakest to the strongest.

mod course;
mod cs2;
mod search_player;

use super::roster::Roster;
use super::simple;
use crate::games::othello::rules::Othello;

pub const ROSTER: Roster<Othello> = Roster {
    game: "othello",
    players: &[
        ("SimplePlayer", simple::build),
        ("ConstantTimePlayer", course::constant_time),
        ("BetterPlayer", course::better),
        ("OogeePlayer", course::oogee),
        ("SearchPlayer", search_player::build),
    ],
    protocol: cs2::serve,
};

/// Distinct eight-move openings that leave the game even, one transcript a line.
pub fn balanced_openings() -> &'static str {
    include_str!("data/openings.txt")
}
