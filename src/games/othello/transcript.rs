//! Reads and writes transcripts: a game's squares, run together or spaced, as in `f5d6C3`.

use bots::game::{Game, Seat};
use bots::othello::rules::{Move, Othello};

use crate::support::{list, quote};

/// The moves of a game from the start, with any passes that were left out between them.
pub fn parse(line: &str) -> Result<Vec<Move>, String> {
    let mut checker = MoveChecker::from(Othello::START);
    play(line, &mut checker)?;
    Ok(checker.moves)
}

/// Plays the moves in `line` on the checker's position.
pub fn play(line: &str, checker: &mut MoveChecker) -> Result<(), String> {
    let lowered = line.to_ascii_lowercase();
    let mut rest = skip_separators(&lowered);
    while !rest.is_empty() {
        let length = if rest.starts_with("pass") { 4 } else { 2 };
        let Some(written) = rest.get(..length).and_then(Othello::parse_move) else {
            let stray = quote(&line[line.len() - rest.len()..]);
            return Err(format!("{stray} does not start with a move; write squares as in f5d6c3"));
        };
        checker.push(written)?;
        rest = skip_separators(&rest[length..]);
    }
    Ok(())
}

/// Whether a line was meant as a transcript, whatever mistakes follow its first square.
pub fn starts_like_one(line: &str) -> bool {
    matches!(skip_separators(line).as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..])
}

/// The squares run together, without the passes.
pub fn write(moves: &[Move]) -> String {
    moves.iter().filter(|&&played| played != Move::Pass).map(Move::to_string).collect()
}

/// Skips spaces, punctuation, and move numbers such as `12.`.
fn skip_separators(text: &str) -> &str {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;-\"".contains(c));
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        match after_digits.strip_prefix('.') {
            Some(after_number) => rest = after_number,
            None => return rest,
        }
    }
}

/// A position, with the moves that were played from it if it starts a game.
#[derive(Debug, PartialEq)]
pub struct CollectionItem {
    /// The line of the file that the item starts on, counted from 1.
    pub line: usize,
    pub start: Othello,
    pub moves: Vec<Move>,
    pub names: [String; 2],
    /// The file gives a result, so the game is over even if moves are left.
    pub has_result: bool,
    /// The file does not say whose turn it is, so that was worked out from the discs.
    pub turn_inferred: bool,
}

impl CollectionItem {
    pub fn at(line: usize, start: Othello) -> CollectionItem {
        let names = Default::default();
        CollectionItem {
            line,
            start,
            moves: Vec::new(),
            names,
            has_result: false,
            turn_inferred: false,
        }
    }

    pub fn end(&self) -> Othello {
        let mut position = self.start;
        for &played in &self.moves {
            position.play(played);
        }
        position
    }
}

/// What is wrong, and the text from that place onwards, which tells the caller the line.
pub type SyntaxError<'a> = (String, &'a str);

/// Checks written moves against the rules, one by one.
pub struct MoveChecker {
    pub position: Othello,
    pub moves: Vec<Move>,
}

impl From<Othello> for MoveChecker {
    fn from(position: Othello) -> MoveChecker {
        MoveChecker { position, moves: Vec::new() }
    }
}

impl MoveChecker {
    /// Makes the move, after a forced pass if the writer left that out.
    pub fn push(&mut self, written: Move) -> Result<(), String> {
        if written != Move::Pass && self.position.try_play(Move::Pass) {
            self.moves.push(Move::Pass);
        }
        if self.position.try_play(written) {
            self.moves.push(written);
            return Ok(());
        }
        let number = self.moves.iter().filter(|&&played| played != Move::Pass).count() + 1;
        let side = if self.position.to_move == Seat::First { "Black" } else { "White" };
        let cause = match self.position.legal_moves() {
            legal if legal.is_empty() => "comes after the end of the game; remove it".into(),
            legal => format!("is not legal; {side} can play {}", list(legal)),
        };
        Err(format!("move {number}, {written}, {cause}"))
    }
}
