//! Iterative deepening. Each iteration orders the moves for the next, and there is always a move to
//! play when time runs out.

use super::limits::SearchLimits;
use super::searcher::Searcher;
use super::task::{BestMove, Confidence, Draft, INFINITY, Stopped, Task};
use crate::othello::board::{Board, Square};
use crate::othello::eval::{DISC, Node};
use crate::othello::simd::{Cpu, tuned};

/// Once the depth is within this many plies of the end, the next iteration goes to the end.
const SOLVE_WITHIN_PLIES: u32 = 10;

/// With each iteration, an earlier change of the best move keeps this share of its weight.
const FADING: f64 = 2.0 / 3.0;

/// Selective searches to the end that precede the exact one, each with the fewest empty squares at
/// which it saves time.
const SELECTIVE_SOLVES: [(Confidence, u32); 3] =
    [(Confidence::PLAY, 15), (Confidence(1), 18), (Confidence(2), 22)];

#[derive(Clone, Copy, Debug)]
pub struct SearchResult {
    /// `None` if the side to move has no move.
    pub best: Option<Square>,
    /// The score for the side to move, in [`DISC`]s.
    pub score: i32,
    pub depth: u32,
    /// The score is the final margin with perfect play.
    pub exact: bool,
    pub nodes: u64,
}

/// The drafts to search in turn: ever deeper, and then to the end with ever more confidence.
fn drafts(empties: u32, limits: SearchLimits) -> Vec<Draft> {
    let confidence = if limits.selective { Confidence::PLAY } else { Confidence::CERTAIN };
    let solving = limits.depth >= empties;
    let deepest =
        if solving { empties.saturating_sub(SOLVE_WITHIN_PLIES) } else { limits.depth.max(1) };
    let mut drafts: Vec<_> = (1..=deepest).map(|depth| Draft { depth, confidence }).collect();
    if solving {
        let selective_solves =
            SELECTIVE_SOLVES.iter().filter(|(_, from)| limits.selective && empties >= *from);
        drafts
            .extend(selective_solves.map(|&(confidence, _)| Draft { depth: empties, confidence }));
        drafts.push(Draft::exact(empties));
    }
    drafts
}

impl<C: Cpu> Searcher<'_, C> {
    /// Returns the last draft that this thread finished, and its result. There must be a move.
    pub(super) fn deepen(&mut self, board: Board, limits: SearchLimits) -> (Draft, SearchResult) {
        let node = Node::new(board);
        let mut best_move = BestMove { square: Square::first_of(board.moves()), score: 0 };
        let mut finished = Draft { depth: 0, confidence: Confidence::PLAY };
        let mut changes = 0.0;
        for draft in drafts(board.empties(), limits) {
            // The first iteration ignores the clock, so that the move is never chosen without a
            // search.
            let is_first = finished.depth == 0;
            self.next_check = if is_first { u64::MAX } else { self.nodes };
            let in_time = is_first || self.coordinator.has_time_to_deepen(changes);
            let earlier_best = best_move.square;
            if !in_time || self.aspiration_search(&node, draft, &mut best_move).is_err() {
                break;
            }
            finished = draft;
            changes = changes * FADING + f64::from(best_move.square != earlier_best);
        }
        self.coordinator.finish();
        let exact = finished == Draft::exact(board.empties());
        let (best, score) = (Some(best_move.square), best_move.score);
        (finished, SearchResult { best, score, depth: finished.depth, exact, nodes: self.nodes })
    }

    /// Searches a narrow window around the last score, and moves it until the new score is inside.
    fn aspiration_search(
        &mut self,
        node: &Node,
        draft: Draft,
        best_move: &mut BestMove,
    ) -> Result<(), Stopped> {
        let (mut guess, mut reach) = match draft.depth {
            // Final margins are even, so this window holds just one.
            depth if depth == node.board.empties() => {
                ((best_move.score + DISC) & -(2 * DISC), DISC)
            }
            ..4 => (0, INFINITY),
            _ => (best_move.score, 3 * DISC / 2),
        };
        for attempt in 0.. {
            let (alpha, beta) = ((guess - reach).max(-INFINITY), (guess + reach).min(INFINITY));
            let task = Task { node, draft, alpha, beta };
            let mut found = BestMove { square: best_move.square, score: -INFINITY };
            let (moves, hint) = (node.board.moves(), best_move.square.bit());
            let outcome = tuned!(self.cpu, self.try_moves(&task, moves, hint, &mut found));
            // Even an unfinished search may have shown that another move is better.
            if found.score > alpha {
                *best_move = found;
            }
            outcome?;
            if alpha < found.score && found.score < beta {
                break;
            }
            // ProbCut can contradict itself, so the window must grow sooner or later.
            guess = found.score;
            if !task.is_to_the_end() || attempt >= 2 {
                reach = 2 * reach + DISC;
            }
        }
        Ok(())
    }
}
