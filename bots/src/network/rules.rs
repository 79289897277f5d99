//! Network's rules as in the course's handout, with a limit on the length of a game.

use std::fmt;

use super::board::{CORNERS, GOALS, Side, squares};
use crate::game::{Game, Outcome, Seat};

pub const CHIPS: u32 = 10;

/// A square, written `xy`. Each coordinate may be any digit, so a square can lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    x: u8,
    y: u8,
}

impl Square {
    pub(crate) fn numbered(index: usize) -> Square {
        Square { x: index as u8 % 8, y: index as u8 / 8 }
    }

    pub fn index(self) -> usize {
        usize::from(8 * self.y + self.x)
    }

    /// The square's bit, or 0 if it is off the board.
    fn bit(self) -> u64 {
        if self.x < 8 && self.y < 8 { 1 << self.index() } else { 0 }
    }

    fn parse(text: &str) -> Option<Square> {
        let &[x @ b'0'..=b'9', y @ b'0'..=b'9'] = text.as_bytes() else { return None };
        Some(Square { x: x - b'0', y: y - b'0' })
    }
}

/// Adds a chip, or moves one if there is a `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Option<Square>,
    pub to: Square,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(from) = self.from {
            write!(f, "{}{}-", from.x, from.y)?;
        }
        write!(f, "{}{}", self.to.x, self.to.y)
    }
}

/// A position of Network. White has the first seat.
#[derive(Clone, Copy, Debug)]
pub struct Network {
    pub chips: [u64; 2],
    pub plies: u16,
    pub max_plies: u16,
    outcome: Option<Outcome>,
}

impl Network {
    pub fn new(max_plies: u16) -> Network {
        Network { chips: [0; 2], plies: 0, max_plies, outcome: None }
    }

    pub fn side(&self, seat: Seat) -> Side {
        Side { seat, own: self.chips[seat], others: self.chips[seat.other()] }
    }

    /// Where a move may start: `None` while the mover has chips to add, and afterwards at any chip.
    fn origins(&self) -> impl Iterator<Item = Option<Square>> + use<> {
        let own = self.chips[self.to_move()];
        let is_adding = own.count_ones() < CHIPS;
        let lifted = squares(if is_adding { 0 } else { own }).map(Square::numbered);
        lifted.map(Some).chain(is_adding.then_some(None))
    }

    fn targets(&self, from: Option<Square>) -> u64 {
        let (side, lifted) = (self.side(self.to_move()), from.map_or(0, Square::bit));
        Side { own: side.own & !lifted, ..side }.targets() & !lifted
    }

    /// A move that gives both sides a network loses.
    fn judge(&self) -> Option<Outcome> {
        let (next, mover) = (self.to_move(), self.to_move().other());
        let winner = [next, mover].into_iter().find(|&seat| self.side(seat).network().is_some());
        let is_stuck = || self.origins().all(|from| self.targets(from) == 0);
        match winner {
            Some(winner) => Some(Outcome::Won(winner)),
            None if self.plies >= self.max_plies => Some(Outcome::Drawn),
            None => is_stuck().then_some(Outcome::Won(mover)),
        }
    }
}

impl Game for Network {
    type Move = Move;

    fn to_move(&self) -> Seat {
        Seat::BOTH[usize::from(self.plies % 2)]
    }

    fn legal_moves(&self) -> Vec<Move> {
        let mut legal = Vec::with_capacity(200);
        for from in self.origins().filter(|_| self.outcome.is_none()) {
            legal.extend(
                squares(self.targets(from)).map(|to| Move { from, to: Square::numbered(to) }),
            );
        }
        legal
    }

    fn is_legal(&self, Move { from, to }: Move) -> bool {
        self.outcome.is_none()
            && self.origins().any(|origin| origin == from)
            && self.targets(from) & to.bit() != 0
    }

    fn objection(&self, Move { from, to }: Move) -> Option<&'static str> {
        let [one_goal, other_goal] = GOALS[self.to_move().other()];
        let is_adding = self.chips[self.to_move()].count_ones() < CHIPS;
        Some(match from {
            Some(_) if is_adding => "it still has chips to add",
            None if !is_adding => "all its chips are down, so it must step",
            Some(from) if from.bit() & self.chips[self.to_move()] == 0 => {
                "it has no chip there to lift"
            }
            _ if to.bit() & !CORNERS == 0 => "the square is a corner or off the board",
            _ if to.bit() & (self.chips[0] | self.chips[1]) != 0 => "the square is taken",
            _ if to.bit() & (one_goal | other_goal) != 0 => "the square is in the opponent's goal",
            _ => "it makes a group of three",
        })
    }

    fn play(&mut self, Move { from, to }: Move) {
        let mover = self.to_move();
        self.chips[mover] ^= from.map_or(0, Square::bit) | to.bit();
        self.plies += 1;
        self.outcome = self.judge();
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn scores(&self) -> [i32; 2] {
        [0, 0]
    }

    fn parse_move(text: &str) -> Option<Move> {
        Some(match text.split_once('-') {
            Some((from, to)) => Move { from: Some(Square::parse(from)?), to: Square::parse(to)? },
            None => Move { from: None, to: Square::parse(text)? },
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn neighbours(chips: u64, of: usize) -> usize {
        let touches =
            |other: &usize| (other % 8).abs_diff(of % 8).max((other / 8).abs_diff(of / 8)) == 1;
        squares(chips).filter(touches).count()
    }

    #[test]
    fn each_broken_rule_is_named() {
        let mut position = Network::new(200);
        for played in ["22", "55", "23", "10"] {
            position.play(Network::parse_move(played).unwrap());
        }
        for (tried, rule) in [
            ("24", "three"),
            ("55", "taken"),
            ("30", "goal"),
            ("77", "corner"),
            ("22-44", "to add"),
        ] {
            let objection = position.objection(Network::parse_move(tried).unwrap());
            assert!(objection.unwrap().contains(rule), "{tried}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn play_never_makes_a_group_of_three_and_the_ply_limit_ends_it(
            max_plies in 1..50u16, picks in prop::collection::vec(any::<usize>(), 50),
        ) {
            let mut position = Network::new(max_plies);
            for pick in picks {
                let legal = position.legal_moves();
                let Some(&chosen) = legal.get(pick % legal.len().max(1)) else { break };
                position.play(chosen);
                for chips in position.chips {
                    prop_assert!(chips.count_ones() <= CHIPS);
                    prop_assert!(squares(chips).all(|chip| neighbours(chips, chip) <= 1));
                }
                prop_assert_eq!(position.chips[0] & position.chips[1], 0);
            }
            prop_assert!(position.outcome().is_some() && position.plies <= max_plies);
            prop_assert!(position.outcome() != Some(Outcome::Drawn) || position.plies == max_plies);
        }
    }
}
