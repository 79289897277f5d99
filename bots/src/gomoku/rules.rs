//! Gomoku's rules: five or more in a line win, and the second move may take over the first stone.

use std::fmt;

use crate::game::{Game, Outcome, Seat};

pub const LARGEST_SIZE: usize = 20;
pub(crate) const CELLS: usize = LARGEST_SIZE * LARGEST_SIZE;
pub(crate) const DIRECTIONS: [(i64, i64); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
const WINNING_RUN: usize = 5;

/// A point, counted from 0 at the top left. It fits the largest board, but may be off this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    column: u8,
    row: u8,
}

impl Point {
    pub fn at(column: i64, row: i64) -> Option<Point> {
        let fits = [column, row].iter().all(|at| (0..LARGEST_SIZE as i64).contains(at));
        fits.then_some(Point { column: column as u8, row: row as u8 })
    }

    pub fn column(self) -> usize {
        self.column.into()
    }

    pub fn row(self) -> usize {
        self.row.into()
    }

    pub fn letter(self) -> char {
        char::from(b'a' + self.column)
    }

    /// A unique index below [`CELLS`], whatever the size of the board.
    pub(crate) fn index(self) -> usize {
        self.row() * LARGEST_SIZE + self.column()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter(), self.row + 1)
    }
}

/// A position of Gomoku. White has the first seat.
#[derive(Clone, Debug)]
pub struct Gomoku {
    cells: [Option<Seat>; CELLS],
    size: u8,
    allows_takeover: bool,
    plies: u16,
    empties: u16,
    winner: Option<Seat>,
}

impl Gomoku {
    pub fn new(size: usize, allows_takeover: bool) -> Gomoku {
        let (empties, size) = ((size * size) as u16, size as u8);
        Gomoku { cells: [None; CELLS], size, allows_takeover, plies: 0, empties, winner: None }
    }

    pub fn size(&self) -> usize {
        self.size.into()
    }

    pub fn plies(&self) -> usize {
        self.plies.into()
    }

    pub(crate) fn allows_takeover(&self) -> bool {
        self.allows_takeover
    }

    pub fn stone(&self, at: Point) -> Option<Seat> {
        self.cells[at.index()]
    }

    /// Every point of the board, row by row.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let size = self.size;
        (0..size).flat_map(move |row| (0..size).map(move |column| Point { column, row }))
    }

    fn holds(&self, at: Point) -> bool {
        at.column < self.size && at.row < self.size
    }

    /// The point `steps` away in a direction, if it is on the board.
    pub(crate) fn step(&self, from: Point, (right, down): (i64, i64), steps: i64) -> Option<Point> {
        let (column, row) = (i64::from(from.column), i64::from(from.row));
        Point::at(column + right * steps, row + down * steps).filter(|&at| self.holds(at))
    }

    /// The stones of a winning line through this one, in order.
    pub fn winning_line(&self, through: Point) -> Option<Vec<Point>> {
        let owner = self.stone(through)?;
        DIRECTIONS.into_iter().find_map(|direction| {
            let own = |steps| {
                self.step(through, direction, steps).filter(|&at| self.stone(at) == Some(owner))
            };
            let reach = |sign: i64| (1..).map_while(|steps| own(sign * steps)).count();
            let (back, ahead) = (reach(-1), reach(1));
            let line = || (-(back as i64)..=ahead as i64).filter_map(own).collect();
            (back + 1 + ahead >= WINNING_RUN).then(line)
        })
    }

    fn is_open(&self, at: Point) -> bool {
        self.stone(at).is_none() || self.allows_takeover && self.plies == 1
    }
}

/// Whether the second of these moves took over the first.
pub fn has_takeover(history: &[Point]) -> bool {
    matches!(history, [first, second, ..] if first == second)
}

impl Game for Gomoku {
    type Move = Point;

    fn to_move(&self) -> Seat {
        Seat::BOTH[self.plies() % 2]
    }

    fn legal_moves(&self) -> Vec<Point> {
        let mut legal = Vec::with_capacity(usize::from(self.empties) + 1);
        if self.outcome().is_none() {
            self.points().filter(|&at| self.is_open(at)).for_each(|at| legal.push(at));
        }
        legal
    }

    fn is_legal(&self, candidate: Point) -> bool {
        self.outcome().is_none() && self.holds(candidate) && self.is_open(candidate)
    }

    fn objection(&self, illegal: Point) -> Option<&'static str> {
        Some(if self.holds(illegal) { "the point is taken" } else { "it is off the board" })
    }

    fn play(&mut self, legal: Point) {
        let mover = self.to_move();
        self.empties -= u16::from(self.cells[legal.index()].replace(mover).is_none());
        self.plies += 1;
        self.winner = self.winning_line(legal).map(|_| mover);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(Outcome::Won).or((self.empties == 0).then_some(Outcome::Drawn))
    }

    fn scores(&self) -> [i32; 2] {
        [0, 0]
    }

    fn parse_move(text: &str) -> Option<Point> {
        let (&letter, digits) = text.as_bytes().split_first()?;
        let row: u8 =
            text.get(1..).filter(|_| digits.iter().all(u8::is_ascii_digit))?.parse().ok()?;
        Point::at(i64::from(letter.to_ascii_lowercase()) - i64::from(b'a'), i64::from(row) - 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The rule as it is written, with no regard for speed.
    fn has_five(position: &Gomoku, seat: Seat) -> bool {
        let holds = |at: Option<Point>| at.is_some_and(|at| position.stone(at) == Some(seat));
        let starts_five = |from| {
            DIRECTIONS.iter().any(|&way| (0..5).all(|steps| holds(position.step(from, way, steps))))
        };
        position.points().any(starts_five)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn the_game_ends_exactly_at_a_five_or_a_full_board(
            size in 5..9usize, takeover: bool, picks in prop::collection::vec(any::<usize>(), 70),
        ) {
            let mut position = Gomoku::new(size, takeover);
            for pick in picks {
                let legal = position.legal_moves();
                let Some(&chosen) = legal.get(pick % legal.len().max(1)) else { break };
                position.play(chosen);
                let winner = Seat::BOTH.into_iter().find(|&seat| has_five(&position, seat));
                let is_full = position.points().all(|at| position.stone(at).is_some());
                let expected = winner.map(Outcome::Won).or(is_full.then_some(Outcome::Drawn));
                prop_assert_eq!(position.outcome(), expected);
            }
        }
    }
}
