//! Gomoku's heuristic: what a stone of each side would be worth on every empty point.

use std::cmp::Reverse;

use super::rules::{CELLS, DIRECTIONS, Gomoku, Point};
use super::shapes::{LineShape, Neighbours, SHAPES, Shapes, bit};
use crate::alpha_beta::{Heuristic, scramble};
use crate::game::{Game, Seat};

/// The worth of each [`LineShape`].
const WORTH: [u16; 8] = [0, 2, 5, 7, 22, 26, 90, 300];
/// The bonus for a stone that makes two threats at once.
const FORK_WORTH: u16 = 80;
const MOST_CANDIDATES: usize = 14;
/// A first stone is worth taking over if it is at least this far from every edge.
const TAKEOVER_MARGIN: usize = 3;
const STEPS: [i64; 8] = [-4, -3, -2, -1, 1, 2, 3, 4];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Threat {
    None,
    /// A four, which must be blocked at once.
    Four,
    /// An open four or two fours, which cannot both be blocked.
    Unstoppable,
    Five,
}

/// What a stone of one side would achieve on one empty point.
#[derive(Clone, Copy)]
struct Prospect {
    worth: u16,
    threat: Threat,
}

impl Prospect {
    const NONE: Prospect = Prospect { worth: 0, threat: Threat::None };

    fn of(shapes: [LineShape; 4]) -> Prospect {
        let at_least = |least| shapes.iter().filter(|&&shape| shape >= least).count();
        let worth: u16 = shapes.iter().map(|&shape| WORTH[shape as usize]).sum();
        let threat = match at_least(LineShape::CappedFour) {
            0 => Threat::None,
            _ if at_least(LineShape::Five) > 0 => Threat::Five,
            1 if at_least(LineShape::OpenFour) == 0 => Threat::Four,
            _ => Threat::Unstoppable,
        };
        Prospect {
            worth: worth + FORK_WORTH * u16::from(at_least(LineShape::OpenThree) > 1),
            threat,
        }
    }
}

/// A position with the prospects of every empty point, which are updated move by move.
#[derive(Clone)]
pub struct Threats {
    position: Gomoku,
    shapes: &'static Shapes,
    /// The stones around each point, indexed by point, direction and seat.
    lines: [[[Neighbours; 2]; 4]; CELLS],
    prospects: [[Prospect; 2]; CELLS],
    total_worth: [i32; 2],
    /// For each seat, how many points hold each kind of threat.
    threats: [[i16; 4]; 2],
    key: u64,
}

impl Threats {
    fn set_prospect(&mut self, at: Point, seat: Seat, new: Prospect) {
        let old = std::mem::replace(&mut self.prospects[at.index()][seat], new);
        self.total_worth[seat] += i32::from(new.worth) - i32::from(old.worth);
        self.threats[seat][old.threat as usize] -= 1;
        self.threats[seat][new.threat as usize] += 1;
    }

    /// Updates the key and the nearby prospects for a stone that is already in the position.
    fn note_stone(&mut self, at: Point, owner: Seat) {
        self.key ^= scramble(2 * at.index() as u64 + owner as u64);
        Seat::BOTH.into_iter().for_each(|seat| self.set_prospect(at, seat, Prospect::NONE));
        for (way, direction) in DIRECTIONS.into_iter().enumerate() {
            for steps in STEPS {
                let near = self.position.step(at, direction, steps);
                let Some(near) = near.filter(|&near| self.position.stone(near).is_none()) else {
                    continue;
                };
                self.lines[near.index()][way][owner] |= bit(-steps);
                for seat in Seat::BOTH {
                    let shape =
                        |line: [Neighbours; 2]| self.shapes.get(line[seat], line[seat.other()]);
                    self.set_prospect(
                        near,
                        seat,
                        Prospect::of(self.lines[near.index()].map(shape)),
                    );
                }
            }
        }
    }

    fn has(&self, seat: Seat, threat: Threat) -> bool {
        self.threats[seat][threat as usize] > 0
    }

    /// A fixed choice for the first two moves, since the evaluation cannot judge a takeover.
    fn opening_move(&self) -> Option<Point> {
        let (position, size) = (&self.position, self.position.size());
        let diagonal = |at: usize| Point::at(at as i64, at as i64);
        let is_central = |at: &Point| {
            [at.column(), at.row()]
                .iter()
                .all(|line| (TAKEOVER_MARGIN..size - TAKEOVER_MARGIN).contains(line))
        };
        match (position.plies(), position.allows_takeover()) {
            (0, false) => diagonal(size / 2),
            (0, true) => diagonal(TAKEOVER_MARGIN - 1),
            (1, true) => {
                let stone = position.points().find(|&at| position.stone(at).is_some());
                stone.filter(is_central).or(diagonal(size / 2))
            }
            _ => None,
        }
    }
}

impl Heuristic for Threats {
    type Game = Gomoku;

    fn of(position: &Gomoku) -> Threats {
        let mut heuristic = Threats {
            position: position.clone(),
            shapes: &SHAPES,
            lines: [[[0; 2]; 4]; CELLS],
            prospects: [[Prospect::NONE; 2]; CELLS],
            total_worth: [0; 2],
            threats: [[0; 4]; 2],
            key: 0,
        };
        for at in position.points() {
            heuristic.lines[at.index()] = DIRECTIONS.map(|direction| {
                let beyond = STEPS
                    .into_iter()
                    .filter(|&steps| position.step(at, direction, steps).is_none());
                [beyond.map(bit).sum(); 2]
            });
        }
        for at in position.points() {
            position.stone(at).into_iter().for_each(|owner| heuristic.note_stone(at, owner));
        }
        heuristic
    }

    fn position(&self) -> &Gomoku {
        &self.position
    }

    fn play(&mut self, legal: Point) {
        let (mover, is_takeover) = (self.position.to_move(), self.position.stone(legal).is_some());
        self.position.play(legal);
        match is_takeover {
            true => *self = Threats::of(&self.position),
            false => self.note_stone(legal, mover),
        }
    }

    fn key(&self) -> u64 {
        self.key
    }

    fn forced_move(&self) -> Option<Point> {
        let mover = self.position.to_move();
        let urgent =
            [(mover, Threat::Five), (mover.other(), Threat::Five), (mover, Threat::Unstoppable)];
        match urgent.into_iter().find(|&(seat, threat)| self.has(seat, threat)) {
            Some((seat, threat)) => {
                self.position.points().find(|at| self.prospects[at.index()][seat].threat == threat)
            }
            None => self.opening_move(),
        }
    }

    /// A point with no stone on any of its lines is worth nothing, and is left out.
    fn candidates(&self, _: u32) -> Vec<Point> {
        let mover = self.position.to_move();
        // Against an open three, only a block or a four of one's own will do.
        let must_defend = self.has(mover.other(), Threat::Unstoppable);
        let mut rated = Vec::with_capacity(CELLS / 2);
        self.position.points().for_each(|at| {
            let prospects = self.prospects[at.index()];
            let priority = 3 * prospects[mover].worth + 2 * prospects[mover.other()].worth;
            if priority > 0
                && (!must_defend || prospects.iter().any(|one| one.threat >= Threat::Four))
            {
                rated.push((Reverse(priority), at.index(), at));
            }
        });
        if rated.is_empty() {
            return self.position.legal_moves();
        } else if rated.len() > MOST_CANDIDATES && !must_defend {
            rated.select_nth_unstable_by_key(MOST_CANDIDATES, |&(priority, index, _)| {
                (priority, index)
            });
            rated.truncate(MOST_CANDIDATES);
        }
        rated.sort_unstable_by_key(|&(priority, index, _)| (priority, index));
        rated.into_iter().map(|(.., at)| at).collect()
    }

    /// The mover's prospects count for more, since it plays first.
    fn estimate(&self) -> i32 {
        let mover = self.position.to_move();
        5 * self.total_worth[mover] - 4 * self.total_worth[mover.other()]
    }
}
