//! Expanding Nim's rules: one pile, and a cap on each take that grows with the largest take so far.
//! A reset lowers the cap for the next move.

use std::fmt;

use crate::game::{Game, Outcome, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub take: i32,
    pub reset: bool,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.take, if self.reset { "r" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Nim {
    pub stones_at_start: u16,
    pub pile: u16,
    pub init_max: u16,
    pub largest_take: u16,
    /// Whether the last move carried a reset.
    pub is_reset: bool,
    pub resets: [u16; 2],
    pub to_move: Seat,
}

impl Nim {
    pub fn new(stones: u16, resets: u16, init_max: u16) -> Nim {
        Nim {
            stones_at_start: stones,
            pile: stones,
            init_max,
            largest_take: 0,
            is_reset: false,
            resets: [resets; 2],
            to_move: Seat::First,
        }
    }

    /// The cap when there is no reset.
    pub(crate) fn grown_cap(&self) -> u16 {
        self.init_max.max(self.largest_take + 1)
    }

    pub fn cap(&self) -> u16 {
        if self.is_reset { self.init_max } else { self.grown_cap() }
    }
}

impl Game for Nim {
    type Move = Move;

    fn to_move(&self) -> Seat {
        self.to_move
    }

    /// Leaves out takes larger than the pile, which are legal but equal to taking all of it.
    fn legal_moves(&self) -> Vec<Move> {
        let resets = &[false, true][..=usize::from(self.resets[self.to_move] > 0)];
        let takes = 1..=i32::from(self.cap().min(self.pile));
        takes.flat_map(|take| resets.iter().map(move |&reset| Move { take, reset })).collect()
    }

    fn is_legal(&self, Move { take, reset }: Move) -> bool {
        self.pile > 0
            && (1..=self.cap().into()).contains(&take)
            && (!reset || self.resets[self.to_move] > 0)
    }

    fn play(&mut self, Move { take, reset }: Move) {
        self.pile = self.pile.saturating_sub(take as u16);
        self.largest_take = self.largest_take.max(take as u16);
        self.is_reset = reset;
        self.resets[self.to_move] -= u16::from(reset);
        self.to_move = self.to_move.other();
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.pile == 0).then_some(Outcome::Won(self.to_move.other()))
    }

    fn scores(&self) -> [i32; 2] {
        [0, 0]
    }

    fn parse_move(text: &str) -> Option<Move> {
        let number = text.strip_suffix(['r', 'R']);
        Some(Move { take: number.unwrap_or(text).parse().ok()?, reset: number.is_some() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_move_is_legal_exactly_when_the_moves_before_it_allow(
            stones in 1..60u16, resets in 0..3u16, init_max in 1..5u16,
            tries in prop::collection::vec((-1..9, any::<bool>()), 80),
        ) {
            let (mut position, mut history) = (Nim::new(stones, resets, init_max), Vec::<Move>::new());
            for (take, reset) in tries {
                let largest = history.iter().map(|played| played.take).max().unwrap_or(0);
                let is_reset = history.last().is_some_and(|last| last.reset);
                let cap = i32::from(init_max).max(if is_reset { 0 } else { largest + 1 });
                let spent = history.iter().rev().skip(1).step_by(2).filter(|own| own.reset).count();
                let is_on = history.iter().map(|played| played.take).sum::<i32>() < stones.into();
                let allowed = is_on && take >= 1 && take <= cap && (!reset || spent < resets.into());
                prop_assert_eq!(position.try_play(Move { take, reset }), allowed);
                history.extend(allowed.then_some(Move { take, reset }));
            }
        }
    }
}
