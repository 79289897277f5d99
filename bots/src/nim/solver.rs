//! SearchPlayer for Nim, which solves every reachable position by dynamic programming.

use std::time::Duration;

use rand::seq::SliceRandom;

use super::rules::{Move, Nim};
use crate::game::Game;
use crate::{Bot, Random};

struct SearchPlayer {
    random: Random,
    solution: Option<Solution>,
}

pub fn search_player(random: Random) -> Box<dyn Bot<Nim>> {
    Box::new(SearchPlayer { random, solution: None })
}

impl Bot<Nim> for SearchPlayer {
    fn choose(&mut self, position: &Nim, _: Option<Duration>) -> Move {
        self.solution.take_if(|solution| !solution.covers(position));
        let solution = self.solution.get_or_insert_with(|| Solution::from(position));
        let mut moves = position.legal_moves();
        moves.shuffle(&mut self.random);
        let wins = |from: &Nim, legal| solution.is_lost(&after(from, legal));
        // In a lost position, leave the opponent the smallest share of winning replies.
        let right_answers = |&legal: &Move| {
            let next = after(position, legal);
            let answers = next.legal_moves();
            1000 * answers.iter().filter(|&&answer| wins(&next, answer)).count() / answers.len()
        };
        let winning = moves.iter().copied().find(|&legal| wins(position, legal));
        let best = winning.or_else(|| moves.iter().copied().min_by_key(right_answers));
        best.expect("the game is not over")
    }
}

fn after(position: &Nim, legal: Move) -> Nim {
    let mut next = *position;
    next.play(legal);
    next
}

/// The cap and the resets: everything about a position except its pile.
#[derive(Clone, Copy)]
struct CapState {
    /// How far the cap has grown beyond the root's.
    growth: usize,
    own_resets: usize,
    other_resets: usize,
    is_reset: bool,
}

struct Solution {
    root: Nim,
    /// For each growth of the cap, the largest possible pile. Growing the cap takes stones.
    largest_piles: Vec<usize>,
    reset_counts: usize,
    /// A bit for each pile and state: whether the side to move loses.
    lost: Vec<u64>,
}

impl Solution {
    fn from(root: &Nim) -> Solution {
        let mut caps = usize::from(root.grown_cap())..;
        let grow = |pile: &usize| pile.checked_sub(caps.next()?);
        let largest_piles = std::iter::successors(Some(root.pile.into()), grow).collect();
        let reset_counts = usize::from(root.resets[0].max(root.resets[1])) + 1;
        let mut solution = Solution { root: *root, largest_piles, reset_counts, lost: Vec::new() };
        let all_states = solution.all_states();
        solution.lost = vec![0; (all_states.len() * (usize::from(root.pile) + 1)).div_ceil(64)];

        // For each state, the largest pile so far at which the mover loses. A winning take exists
        // if it can reach that pile.
        let mut last_lost = vec![0; all_states.len()];
        let mut newly_lost = Vec::new();
        for pile in 1..=usize::from(root.pile) {
            let reachable =
                all_states.iter().take_while(|state| pile <= solution.largest_piles[state.growth]);
            newly_lost
                .extend(reachable.filter(|&&state| !solution.can_win(pile, state, &last_lost)));
            for state in newly_lost.drain(..) {
                last_lost[solution.number(state)] = pile;
                let bit = solution.bit(pile, state);
                solution.lost[bit / 64] |= 1 << (bit % 64);
            }
        }
        solution
    }

    /// Every state, in the order of [`Solution::number`].
    fn all_states(&self) -> Vec<CapState> {
        let counts = self.reset_counts;
        let numbered = |number: usize| CapState {
            growth: number / 2 / counts / counts,
            own_resets: number / 2 / counts % counts,
            other_resets: number / 2 % counts,
            is_reset: number % 2 == 1,
        };
        (0..self.largest_piles.len() * counts * counts * 2).map(numbered).collect()
    }

    fn number(&self, state: CapState) -> usize {
        let counts = self.reset_counts;
        ((state.growth * counts + state.own_resets) * counts + state.other_resets) * 2
            + usize::from(state.is_reset)
    }

    fn bit(&self, pile: usize, state: CapState) -> usize {
        self.number(state) * (usize::from(self.root.pile) + 1) + pile
    }

    fn loses(&self, pile: usize, state: CapState) -> bool {
        let bit = self.bit(pile, state);
        self.lost[bit / 64] >> (bit % 64) & 1 != 0
    }

    fn can_win(&self, pile: usize, state: CapState, last_lost: &[usize]) -> bool {
        let grown_cap = usize::from(self.root.grown_cap()) + state.growth;
        let cap = if state.is_reset { self.root.init_max.into() } else { grown_cap };
        let wins_with = |spent: usize| {
            let (own_resets, other_resets) = (state.other_resets, state.own_resets - spent);
            let next = CapState { own_resets, other_resets, is_reset: spent == 1, ..state };
            // Only taking all of the grown cap makes it grow.
            pile - last_lost[self.number(next)] <= cap.min(grown_cap - 1)
                || cap == grown_cap
                    && self.loses(pile - cap, CapState { growth: state.growth + 1, ..next })
        };
        pile <= cap || wins_with(0) || state.own_resets > 0 && wins_with(1)
    }

    fn covers(&self, position: &Nim) -> bool {
        let growth = position.grown_cap().checked_sub(self.root.grown_cap());
        let largest_pile = growth.and_then(|growth| self.largest_piles.get(usize::from(growth)));
        position.init_max == self.root.init_max
            && largest_pile.is_some_and(|&largest| usize::from(position.pile) <= largest)
            && position.resets.iter().all(|&resets| usize::from(resets) < self.reset_counts)
    }

    fn is_lost(&self, position: &Nim) -> bool {
        let state = CapState {
            growth: (position.grown_cap() - self.root.grown_cap()).into(),
            own_resets: position.resets[position.to_move].into(),
            other_resets: position.resets[position.to_move.other()].into(),
            is_reset: position.is_reset,
        };
        position.pile == 0 || self.loses(position.pile.into(), state)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;
    use rand::SeedableRng;

    use super::*;

    fn is_won(position: &Nim, known: &mut HashMap<Nim, bool>) -> bool {
        if let Some(&won) = known.get(position) {
            return won;
        }
        let won =
            position.legal_moves().into_iter().any(|legal| !is_won(&after(position, legal), known));
        known.insert(*position, won);
        won
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn it_never_lets_a_win_slip(
            stones in 1..70u16, resets in 0..3u16, init_max in 1..6u16,
            picks in prop::collection::vec(any::<usize>(), 70),
        ) {
            let (mut position, mut known) = (Nim::new(stones, resets, init_max), HashMap::new());
            let mut player = SearchPlayer { random: Random::seed_from_u64(1), solution: None };
            for pick in picks {
                let legal = position.legal_moves();
                let Some(&random) = legal.get(pick % legal.len().max(1)) else { break };
                let chosen = player.choose(&position, None);
                prop_assert!(position.is_legal(chosen));
                prop_assert_eq!(is_won(&position, &mut known), !is_won(&after(&position, chosen), &mut known));
                position.play(random);
            }
        }
    }
}
