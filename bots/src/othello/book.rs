//! The opening book. Each line of its file is a transcript, and then the best replies to it.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::board::{Board, Square, squares};
use super::rules::Othello;
use crate::game::Game;

/// Maps a position to those that its best moves lead to. All are canonical, so one line of the file
/// serves every rotation and reflection.
pub struct Book(HashMap<Board, Vec<Board>>);

pub static BOOK: LazyLock<Book> =
    LazyLock::new(|| Book::parse(include_str!("../../data/book.txt")));

impl Book {
    fn parse(text: &str) -> Book {
        let reached = |line: &str| {
            let mut position = Othello::START;
            // No line of the book is long enough to have a pass in it.
            for at in (0..line.len()).step_by(2) {
                let played = Othello::parse_move(&line[at..at + 2]);
                assert!(played.is_some_and(|played| position.try_play(played)), "{line}");
            }
            position.board.canonical()
        };
        let entries = text.lines().filter_map(|line| {
            let (opening, replies) = line.split_once(':')?;
            let replies = replies.split_whitespace();
            Some((reached(opening), replies.map(|r| reached(&format!("{opening}{r}"))).collect()))
        });
        Book(entries.collect())
    }

    /// The book's moves for this position. The list is empty if the position is not in the book.
    pub fn moves(&self, board: Board) -> Vec<Square> {
        let Some(good) = self.0.get(&board.canonical()) else { return Vec::new() };
        squares(board.moves()).filter(|&at| good.contains(&board.played(at).canonical())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_book_always_has_an_answer_to_its_own_first_moves() {
        let mut boards = vec![Board::START];
        for _ in 0..6 {
            assert!(boards.iter().all(|&board| !BOOK.moves(board).is_empty()));
            let followed = |board| BOOK.moves(board).into_iter().map(move |at| board.played(at));
            boards = boards.into_iter().flat_map(followed).collect();
        }
    }

    #[test]
    fn one_line_serves_every_reflection() {
        let book = Book::parse("f5: d6\n");
        let replies = squares(Board::START.moves())
            .map(|first| format!("{first}{}", book.moves(Board::START.played(first))[0]));
        assert_eq!(replies.collect::<Vec<_>>(), ["d3c5", "c4e3", "f5d6", "e6f4"]);
    }
}
