//! Network's heuristic: how many links each side's chips have, and how long its paths are.

use super::board::{GOALS, NETWORK_LENGTH, Side, squares};
use super::rules::{Move, Network};
use crate::alpha_beta::{Heuristic, scramble};
use crate::game::{Game, Outcome};

/// The worth of a link, counted at each of its ends.
const LINK_WORTH: i32 = 3;
/// The worth of a goal, by the number of chips in it. A second is a spare, and more are wasted.
const GOAL_WORTH: [i32; 7] = [0, 24, 24, 8, -10, -30, -50];
/// The worth of the longest path from a goal, by its number of chips.
const PATH_WORTH: [i32; NETWORK_LENGTH] = [0, 0, 6, 14, 26, 44];
/// From this depth, moves are sorted by their estimates, so that the best is tried first.
const SORTING_DEPTH: u32 = 2;

#[derive(Clone)]
pub struct Paths(Network);

/// How many chips a path from a goal can have, up to one short of a network.
fn longest_path(
    side: &Side,
    square: usize,
    came: Option<usize>,
    length: usize,
    unused: u64,
) -> usize {
    let mut longest = length;
    for (next, direction) in side.links(square) {
        if longest == NETWORK_LENGTH - 1 {
            break;
        } else if unused >> next & 1 != 0 && Some(direction) != came {
            let unused = unused & !(1 << next);
            longest = longest.max(longest_path(side, next, Some(direction), length + 1, unused));
        }
    }
    longest
}

fn worth(side: Side) -> i32 {
    let goals = GOALS[side.seat].map(|goal| goal & side.own);
    let inner = side.own & !goals[0] & !goals[1];
    // Two chips in one goal can never follow each other in a network.
    let useful_links = |chip: usize| {
        let own_goal = goals.into_iter().find(|goal| goal >> chip & 1 != 0).unwrap_or(0);
        side.links(chip).filter(|(next, _)| own_goal >> next & 1 == 0).count() as i32
    };
    let goal_worth = |goal: u64| {
        let longest = squares(goal).map(|start| longest_path(&side, start, None, 1, inner)).max();
        GOAL_WORTH[goal.count_ones() as usize] + PATH_WORTH[longest.unwrap_or(0)]
    };
    LINK_WORTH * squares(side.own).map(useful_links).sum::<i32>()
        + goals.map(goal_worth).iter().sum::<i32>()
}

impl Heuristic for Paths {
    type Game = Network;

    fn of(position: &Network) -> Paths {
        Paths(*position)
    }

    fn position(&self) -> &Network {
        &self.0
    }

    fn play(&mut self, legal: Move) {
        self.0.play(legal);
    }

    fn key(&self) -> u64 {
        let [white, black] = self.0.chips;
        scramble(scramble(scramble(white) ^ black) ^ u64::from(self.0.plies))
    }

    fn candidates(&self, depth: u32) -> Vec<Move> {
        let mut moves = self.0.legal_moves();
        if depth >= SORTING_DEPTH {
            moves.sort_by_cached_key(|&legal| {
                let mut next = self.clone();
                next.play(legal);
                match next.0.outcome().and_then(Outcome::winner) {
                    Some(winner) if winner == self.0.to_move() => i32::MIN,
                    Some(_) => i32::MAX,
                    None => next.estimate(),
                }
            });
        }
        moves
    }

    fn estimate(&self) -> i32 {
        let mover = self.0.to_move();
        worth(self.0.side(mover)) - worth(self.0.side(mover.other()))
    }
}
