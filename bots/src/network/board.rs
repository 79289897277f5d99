//! Network's bitboards, with bit `8 * y + x` for each square: legal targets, links and networks.

use crate::game::Seat;

const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;
const TOP: u64 = 0xff;
const BOTTOM: u64 = TOP << 56;
pub const CORNERS: u64 = (LEFT | RIGHT) & (TOP | BOTTOM);
/// The two goal areas of White, and then of Black.
pub(crate) const GOALS: [[u64; 2]; 2] =
    [[LEFT & !CORNERS, RIGHT & !CORNERS], [TOP & !CORNERS, BOTTOM & !CORNERS]];
pub(crate) const NETWORK_LENGTH: usize = 6;

/// The first four directions lead to squares with higher indices.
const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (-1, 1), (0, 1), (1, 1), (-1, 0), (1, -1), (0, -1), (-1, -1)];

/// From each square, the squares in each direction.
static RAYS: [[u64; 8]; 64] = {
    let mut rays = [[0; 8]; 64];
    let mut at = 0;
    while at < 64 * 8 {
        let (square, (right, down)) = (at / 8, DIRECTIONS[at % 8]);
        let (mut x, mut y) = (square as i32 % 8 + right, square as i32 / 8 + down);
        while 0 <= x && x < 8 && 0 <= y && y < 8 {
            rays[square][at % 8] |= 1 << (8 * y + x);
            (x, y) = (x + right, y + down);
        }
        at += 1;
    }
    rays
};

pub fn squares(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The squares that touch at least one of the chips, and those that touch at least two.
fn touching(chips: u64) -> (u64, u64) {
    let (left, right) = ((chips & !LEFT) >> 1, (chips & !RIGHT) << 1);
    let shifted =
        [left, right, chips << 8, chips >> 8, left << 8, left >> 8, right << 8, right >> 8];
    shifted.iter().fold((0, 0), |(once, twice), next| (once | next, twice | once & next))
}

#[derive(Clone, Copy)]
pub struct Side {
    pub seat: Seat,
    pub own: u64,
    pub others: u64,
}

impl Side {
    /// Where a chip may be put without making a group of three.
    pub(crate) fn targets(&self) -> u64 {
        let (once, twice) = touching(self.own);
        let [one_goal, other_goal] = GOALS[self.seat.other()];
        let crowded = twice | touching(self.own & once).0;
        !(self.own | self.others | crowded | CORNERS | one_goal | other_goal)
    }

    /// Each own chip in an unblocked line from this square, with its direction.
    pub(crate) fn links(&self, square: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..8).filter_map(move |direction| {
            let blockers = RAYS[square][direction] & (self.own | self.others);
            let nearest = match direction {
                ..4 => blockers & blockers.wrapping_neg(),
                _ => 1 << blockers.checked_ilog2()?,
            };
            (nearest & self.own != 0).then(|| (nearest.trailing_zeros() as usize, direction))
        })
    }

    /// The chips of a network, from one goal to the other.
    pub fn network(&self) -> Option<Vec<usize>> {
        let [start, end] = GOALS[self.seat].map(|goal| goal & self.own);
        let inner = self.own & !start & !end;
        if end == 0 || (inner.count_ones() as usize) < NETWORK_LENGTH - 2 {
            return None;
        }
        squares(start).find_map(|first| self.chain(first, None, 1, inner, end))
    }

    /// Completes a network whose chip number `length` is at `square`. Lists the last chip first.
    fn chain(
        &self,
        square: usize,
        came: Option<usize>,
        length: usize,
        unused: u64,
        end: u64,
    ) -> Option<Vec<usize>> {
        let mut turns = self.links(square).filter(|&(_, direction)| Some(direction) != came);
        let mut rest = turns.find_map(|(next, direction)| match 1 << next {
            chip if chip & end != 0 => (length + 1 >= NETWORK_LENGTH).then(|| vec![next]),
            chip if chip & unused != 0 => {
                self.chain(next, Some(direction), length + 1, unused & !chip, end)
            }
            _ => None,
        })?;
        rest.push(square);
        Some(rest)
    }
}
