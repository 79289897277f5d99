//! Grows the opening book: the better a line is for both sides, the further it is followed.

use std::collections::HashMap;

use bots::othello::board::{Board, Square, squares};
use bots::othello::eval::{DISC, Evaluator};
use bots::othello::search::{Engine, SearchLimits};

/// A line ends when it has spent its allowance. Each move costs this, plus its loss against the
/// best move.
const COST_OF_A_MOVE: i32 = DISC / 2;

/// The book chooses at random among moves this close to the best.
const AS_GOOD: i32 = DISC / 2;

/// A move that a quick search puts this far beyond the allowance gets no deeper look.
const HOPELESS: i32 = 2 * DISC;

struct BookEntry {
    line: String,
    replies: Vec<Square>,
    score: i32,
    allowance: i32,
}

struct BookBuilder {
    engine: Engine,
    depth: u32,
    entries: HashMap<Board, BookEntry>,
}

/// The text of a book that follows the best line for `moves` moves.
pub fn grow(moves: u32, depth: u32) -> String {
    let engine = Engine::new(Evaluator::trained(), 256 << 20, 1);
    let mut builder = BookBuilder { engine, depth, entries: HashMap::new() };
    builder.write(Board::START, "", moves as i32 * COST_OF_A_MOVE);
    let mut entries: Vec<_> = builder.entries.into_values().collect();
    entries.sort_by(|a, b| a.line.cmp(&b.line));
    let text = entries.iter().map(|entry| {
        let replies: Vec<_> = entry.replies.iter().map(Square::to_string).collect();
        format!("{}: {}\n", entry.line, replies.join(" "))
    });
    text.collect()
}

impl BookBuilder {
    /// Adds a position and the lines from it. Returns its score, backed up from the lines' ends.
    fn write(&mut self, board: Board, line: &str, allowance: i32) -> i32 {
        let written = self.entries.get(&board.canonical());
        if let Some(entry) = written.filter(|entry| entry.allowance >= allowance) {
            return entry.score;
        }
        let mut rated = self.rate(board, squares(board.moves()), self.depth / 2);
        let bar = best(&rated) - allowance.min(4 * DISC) - HOPELESS;
        rated.retain(|&(_, score)| score >= bar);
        rated = self.rate(board, rated.iter().map(|&(square, _)| square), self.depth);

        let searched_best = best(&rated);
        for (square, score) in &mut rated {
            let left = allowance - COST_OF_A_MOVE - (searched_best - *score);
            let next = board.played(*square);
            if left > 0 && next.moves() != 0 {
                *score = -self.write(next, &format!("{line}{square}"), left);
            }
        }
        let score = best(&rated);
        let good = rated.iter().filter(|&&(_, its_score)| its_score >= score - AS_GOOD);
        let replies = good.map(|&(square, _)| square).collect();
        self.entries
            .insert(board.canonical(), BookEntry { line: line.into(), replies, score, allowance });
        score
    }

    fn rate(
        &mut self,
        board: Board,
        moves: impl Iterator<Item = Square>,
        depth: u32,
    ) -> Vec<(Square, i32)> {
        // Searching the canonical board gives mirror-image moves the same score from one search.
        let reply = |square| board.played(square).canonical();
        let limits = SearchLimits::to_depth(depth - 1);
        moves.map(|square| (square, -self.engine.search(reply(square), limits).score)).collect()
    }
}

fn best(rated: &[(Square, i32)]) -> i32 {
    rated.iter().map(|&(_, score)| score).max().expect("the position has a move")
}
