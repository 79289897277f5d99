//! Parses a file of positions and games: position lines, diagrams, transcripts, GGF and PGN.

use bots::game::Seat;
use bots::othello::rules::Othello;

use super::diagram::{self, LEGEND};
pub use super::transcript::CollectionItem;
use super::transcript::{self, SyntaxError};
use super::{ggf, pgn};
use crate::support::{count, quote};

const MOST_ITEMS: usize = 100_000;

#[derive(Debug)]
pub struct Unreadable {
    pub line: usize,
    /// What is wrong, and the way out.
    pub cause: String,
}

pub fn parse(text: &str) -> Result<Vec<CollectionItem>, Unreadable> {
    let mut parser = CollectionParser { rest: text, line: 1 };
    let mut items = Vec::new();
    while let Some(item) = parser.next_item()? {
        if items.len() == MOST_ITEMS {
            let cause = format!("a file may hold {MOST_ITEMS} positions and games; split it here");
            return Err(Unreadable { line: item.line, cause });
        }
        items.push(item);
    }
    Ok(items)
}

struct CollectionParser<'a> {
    rest: &'a str,
    /// The number of the line that `rest` starts in.
    line: usize,
}

impl<'a> CollectionParser<'a> {
    /// Skips blank lines, comments and diagram frames, and returns the next line without consuming
    /// it.
    fn peek(&mut self) -> Option<&'a str> {
        loop {
            let line = self.rest.lines().next()?.trim();
            let blank = line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c));
            let comment = line.trim_start_matches('"').starts_with(['#', '%']);
            if !blank && !comment && !diagram::is_frame(line) {
                return Some(line);
            }
            self.next_line();
        }
    }

    fn next_line(&mut self) {
        self.skip_to(self.rest.split_once('\n').map_or("", |(_, after)| after));
    }

    fn skip_to(&mut self, rest: &'a str) {
        self.line += self.rest[..self.rest.len() - rest.len()].matches('\n').count();
        self.rest = rest;
    }

    fn unreadable(&self, cause: String) -> Unreadable {
        Unreadable { line: self.line, cause }
    }

    fn next_item(&mut self) -> Result<Option<CollectionItem>, Unreadable> {
        // Thousands of games may share a line, which must not be scanned again for each.
        if self.rest.trim_start().starts_with("(;") {
            self.skip_to(self.rest.trim_start());
            return self.ggf().map(Some);
        }
        if self.rest.trim_start().starts_with('[') {
            return self.pgn().map(Some);
        }
        self.peek().map(|line| self.item(line)).transpose()
    }

    fn item(&mut self, line: &str) -> Result<CollectionItem, Unreadable> {
        // Servers' archives put a count before each game.
        if line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with("(;") {
            return self.ggf();
        }
        if line.starts_with('[') {
            return self.pgn();
        }
        let cells = diagram::leading_cells(line, 64).0.len();
        // A typo early in a position line should not make it look like another form.
        let marks = line.chars().take(64).filter(|&mark| "XOxo-.*".contains(mark)).count();
        let item = if cells > 24 || marks > 48 {
            diagram::parse_line(line).map(|position| CollectionItem::at(self.line, position))
        } else if diagram::parse_row(line).0.len() > 2 || diagram::side_named(line).is_some() {
            return self.diagram();
        } else if transcript::starts_like_one(line) {
            transcript::parse(line).map(|moves| CollectionItem {
                moves,
                ..CollectionItem::at(self.line, Othello::START)
            })
        } else {
            Err(format!(
                "{} is not a position line, a diagram, a transcript, GGF or PGN; start a comment with #",
                quote(line)
            ))
        };
        let item = item.map_err(|cause| self.unreadable(cause))?;
        self.next_line();
        Ok(item)
    }

    fn ggf(&mut self) -> Result<CollectionItem, Unreadable> {
        self.take_game(ggf::parse(&self.rest[self.rest.find("(;").unwrap_or(0)..]))
    }

    fn pgn(&mut self) -> Result<CollectionItem, Unreadable> {
        self.skip_to(self.rest.trim_start());
        self.take_game(pgn::parse(self.rest))
    }

    /// Moves past a game that starts on the current line, or to the place of its error.
    fn take_game(
        &mut self,
        parsed: Result<(CollectionItem, &'a str), SyntaxError<'a>>,
    ) -> Result<CollectionItem, Unreadable> {
        let line = self.line;
        match parsed {
            Ok((game, after)) => {
                self.skip_to(after);
                Ok(CollectionItem { line, ..game })
            }
            Err((cause, from_error)) => {
                self.skip_to(from_error);
                Err(self.unreadable(cause))
            }
        }
    }

    /// Reads eight rows. The side to move may be named above them, beside one, or below them.
    fn diagram(&mut self) -> Result<CollectionItem, Unreadable> {
        let line = self.line;
        let mut to_move = self.side();
        let mut rows = Vec::new();
        while rows.len() < 8 {
            let Some(row) = self.peek().filter(|row| diagram::side_named(row).is_none()) else {
                let cause = format!("the diagram has {}; write all 8", count(rows.len(), "row"));
                return Err(Unreadable { line, cause });
            };
            let (cells, beside) = diagram::parse_row(row);
            let named = diagram::side_named(beside);
            let is_disc_count = beside.ends_with(|mark: char| mark.is_ascii_digit());
            // A ninth cell would pass for the name of a side.
            let is_side = named.is_some() && beside.chars().count() > 1;
            if cells.len() < 8 || !(beside.is_empty() || is_side || is_disc_count) {
                let row = quote(row);
                return Err(
                    self.unreadable(format!("{row} is not a row of 8 squares; write {LEGEND}"))
                );
            }
            to_move = to_move.or(named);
            rows.push(row);
            self.next_line();
        }
        let star = if rows.iter().any(|row| diagram::has_crosses(row)) { "-" } else { "*" };
        let cells: Vec<_> =
            rows.iter().flat_map(|row| diagram::parse_row(&row.replace('*', star)).0).collect();
        let to_move = to_move.or_else(|| self.side());
        // If nobody has passed, Black is to move when the number of discs is even.
        let inferred = Seat::BOTH[cells.iter().flatten().count() % 2];
        let start = diagram::position(&cells, to_move.unwrap_or(inferred));
        Ok(CollectionItem { turn_inferred: to_move.is_none(), ..CollectionItem::at(line, start) })
    }

    fn side(&mut self) -> Option<Seat> {
        let side = diagram::side_named(self.peek()?)?;
        self.next_line();
        Some(side)
    }
}

#[cfg(test)]
mod tests;
