//! MctsPlayer: Monte Carlo tree search with UCB1. It knows only the rules, so it plays any game.
//!
//! Each round selects a path through the tree, expands its end, rolls the game out with random
//! moves, and backs the result up the path.

use std::ops::Range;
use std::time::{Duration, Instant};

use rand::seq::{IndexedRandom, SliceRandom};

use crate::game::{Game, Seat};
use crate::{Bot, Random, clock};

/// UCB1's exploration constant: how much it favours moves with few visits.
const EXPLORATION: f32 = 0.7;

/// The tree stops growing at this size, which is well inside the memory limit.
const MOST_NODES: usize = 4_000_000;

/// Each win adds 1 and each draw a half, and an `f32` holds such sums exactly up to this many.
pub const MOST_PLAYOUTS: u32 = 8_000_000;

struct MctsPlayer {
    random: Random,
    playouts: Option<u32>,
}

pub(crate) fn player<G: Game>(playouts: Option<u32>, random: Random) -> Box<dyn Bot<G>> {
    Box::new(MctsPlayer { random, playouts })
}

impl<G: Game> Bot<G> for MctsPlayer {
    fn choose(&mut self, position: &G, time_left: Option<Duration>) -> G::Move {
        let started = Instant::now();
        let mut tree = Tree { nodes: Vec::new(), path: Vec::new(), random: &mut self.random };
        let moves = tree.expand(position);
        let mut plies = 0;
        for playouts in 1..=self.playouts.unwrap_or(MOST_PLAYOUTS) {
            plies += tree.play_out(position.clone(), moves.clone(), playouts);
            // The mean length of the playouts estimates how many moves are left.
            let moves_left = (plies / u64::from(playouts) / 2 + 1) as u32;
            let allowed = match time_left {
                Some(time_left) => clock::spendable(time_left, moves_left) / moves_left,
                None if self.playouts.is_some() => Duration::MAX,
                None => clock::UNTIMED_MOVE,
            };
            if moves.len() == 1 || started.elapsed() >= allowed {
                break;
            }
        }
        let most_visited = tree.nodes[moves].iter().max_by_key(|node| node.visits);
        most_visited.expect("the game is not over").played
    }
}

/// UCB1: the average reward, plus a bonus that shrinks as a move is tried.
pub fn priority(reward: f32, visits: u32, log_of_parents_visits: f32) -> f32 {
    match visits as f32 {
        0.0 => f32::INFINITY,
        visits => reward / visits + EXPLORATION * (log_of_parents_visits / visits).sqrt(),
    }
}

/// A node holds no position. The search rebuilds it by playing the moves on the way down.
struct TreeNode<M> {
    played: M,
    visits: u32,
    /// For the side that played the move: 1 for each win, and a half for each draw.
    reward: f32,
    children: Range<usize>,
}

struct Tree<'a, G: Game> {
    nodes: Vec<TreeNode<G::Move>>,
    /// The nodes of this round, each with the side that played its move.
    path: Vec<(usize, Seat)>,
    random: &'a mut Random,
}

impl<G: Game> Tree<'_, G> {
    /// Plays one round from the root, whose moves are `children`. Returns its length in moves.
    fn play_out(&mut self, mut position: G, mut children: Range<usize>, mut visits: u32) -> u64 {
        while let Some(chosen) = self.select(children, visits) {
            self.path.push((chosen, position.to_move()));
            position.play(self.nodes[chosen].played);
            visits = self.nodes[chosen].visits;
            // Most nodes are visited only once, so children wait for the second visit.
            if visits == 1 && self.nodes.len() < MOST_NODES {
                self.nodes[chosen].children = self.expand(&position);
            }
            children = self.nodes[chosen].children.clone();
        }
        let plies = self.path.len() as u64 + self.roll_out(&mut position);
        self.back_up(position.outcome().and_then(|outcome| outcome.winner()));
        plies
    }

    fn select(&self, children: Range<usize>, parent_visits: u32) -> Option<usize> {
        let log_visits = (parent_visits as f32).ln();
        let rated = children
            .map(|at| (at, priority(self.nodes[at].reward, self.nodes[at].visits, log_visits)));
        rated.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(child, _)| child)
    }

    fn expand(&mut self, position: &G) -> Range<usize> {
        let mut moves = position.legal_moves();
        moves.shuffle(self.random);
        let first = self.nodes.len();
        let unvisited = |played| TreeNode { played, visits: 0, reward: 0.0, children: 0..0 };
        self.nodes.extend(moves.into_iter().map(unvisited));
        first..self.nodes.len()
    }

    fn roll_out(&mut self, position: &mut G) -> u64 {
        let mut plies = 0;
        while let Some(&chosen) = position.legal_moves().choose(self.random) {
            position.play(chosen);
            plies += 1;
        }
        plies
    }

    fn back_up(&mut self, winner: Option<Seat>) {
        for (visited, mover) in self.path.drain(..) {
            let node = &mut self.nodes[visited];
            node.visits += 1;
            node.reward += winner.map_or(0.5, |winner| f32::from(winner == mover));
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::game::Outcome;

    /// Take one or two stones; the last one wins. Whoever leaves exactly three moves again.
    #[derive(Clone)]
    struct Stones {
        left: u8,
        to_move: Seat,
    }

    impl Game for Stones {
        type Move = u8;

        fn to_move(&self) -> Seat {
            self.to_move
        }

        fn legal_moves(&self) -> Vec<u8> {
            (1..=self.left.min(2)).collect()
        }

        fn play(&mut self, taken: u8) {
            self.left -= taken;
            if self.left != 3 {
                self.to_move = self.to_move.other();
            }
        }

        fn outcome(&self) -> Option<Outcome> {
            (self.left == 0).then(|| Outcome::Won(self.to_move.other()))
        }

        fn scores(&self) -> [i32; 2] {
            [0, 0]
        }

        fn parse_move(text: &str) -> Option<u8> {
            text.parse().ok()
        }
    }

    #[test]
    fn it_finds_the_win_in_a_game_whose_turns_do_not_alternate() {
        let mut player = MctsPlayer { random: Random::seed_from_u64(1), playouts: Some(2000) };
        // The player to move loses with 3, 4 or 7 stones left. Each pair is a pile and its winning
        // take.
        for (left, winning) in [(2, 2), (5, 1), (6, 2), (8, 1), (9, 2)] {
            assert_eq!(player.choose(&Stones { left, to_move: Seat::First }, None), winning);
        }
    }
}
