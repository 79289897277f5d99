//! Plays one game of the evaluation against itself, and labels its positions as training examples.
//!
//! The search here is plain alpha-beta, whose answers depend only on the evaluation. Tuning
//! SearchPlayer therefore never changes the weights that a seed gives.

use bots::Random;
use bots::othello::board::{Board, Square, squares};
use bots::othello::eval::{DISC, Learnt, Node};
use bots::othello::search::last_squares::LastSquares;
use bots::othello::simd::{Cpu, tuned};
use rand::RngExt;

/// From this many empty squares, the search is exact and so are the labels.
const SOLVED_EMPTIES: u32 = 11;

/// Nothing is learnt from fewer empty squares: SearchPlayer solves such positions.
const FEWEST_EMPTIES: u32 = 4;

/// A game starts with up to this many random moves.
const RANDOM_OPENING: u32 = 12;

/// One later move in this many is random too, as a search meets more bad moves than good ones.
const BLUNDER_ODDS: u32 = 24;

/// How much of a label comes from later in the game rather than from the position's own search.
const LAMBDA: f32 = 0.85;

const INFINITY: i32 = 65 * DISC;

/// A position, and what it turned out to be worth to the side to move, in discs.
#[derive(Clone, Copy)]
pub struct Example {
    pub board: Board,
    pub label: f32,
}

struct Turn {
    board: Board,
    searched: f32,
    /// The label is the search's score alone: it is exact, or the move played was not the best.
    settled: bool,
    /// The same side moved again.
    then_pass: bool,
}

pub fn examples(
    cpu: impl Cpu,
    evaluation: &impl Learnt,
    depth: u32,
    random: &mut Random,
) -> Vec<Example> {
    let mut player = SelfPlayer { cpu, evaluation, killers: [0; 64] };
    let opening_ends = 60 - random.random_range(2..=RANDOM_OPENING);
    let mut board = Board::START;
    let mut turns = Vec::new();
    while board.empties() >= FEWEST_EMPTIES && cpu.moves(board) != 0 {
        let solved = board.empties() <= SOLVED_EMPTIES;
        let (best, score) = player.best_move(board, if solved { board.empties() } else { depth });
        let plays_at_random =
            board.empties() > opening_ends || random.random_ratio(1, BLUNDER_ODDS);
        let chosen = if plays_at_random { random_move(board, random) } else { best };
        let next = cpu.played(board, chosen);
        let then_pass = cpu.moves(next) == 0;
        let searched = score as f32 / DISC as f32;
        turns.push(Turn { board, searched, settled: solved || chosen != best, then_pass });
        board = if then_pass { next.passed() } else { next };
    }
    label(&turns)
}

pub fn random_move(board: Board, random: &mut Random) -> Square {
    let place = random.random_range(0..board.moves().count_ones());
    squares(board.moves()).nth(place as usize).expect("there are that many moves")
}

/// TD(lambda): going backwards, each label blends the position's search with the next label.
fn label(turns: &[Turn]) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::with_capacity(turns.len());
    for turn in turns.iter().rev() {
        let label = match examples.last() {
            Some(next) if !turn.settled => {
                let later = if turn.then_pass { next.label } else { -next.label };
                LAMBDA * later + (1.0 - LAMBDA) * turn.searched
            }
            _ => turn.searched,
        };
        examples.push(Example { board: turn.board, label });
    }
    examples
}

struct SelfPlayer<'a, C, E> {
    cpu: C,
    evaluation: &'a E,
    /// The move that last refuted a position with this many empty squares.
    killers: [u64; 64],
}

impl<C: Cpu, E: Learnt> SelfPlayer<'_, C, E> {
    fn best_move(&mut self, board: Board, depth: u32) -> (Square, i32) {
        tuned!(self.cpu, {
            let node = Node::new(board);
            let mut ranked = [0; 64];
            let ranked = self.rank(&node, &mut ranked);
            let mut best = (square_of(ranked[0]), -INFINITY);
            for square in ranked.iter().copied().map(square_of) {
                // Of equal moves the lowest square wins, whatever the order of the search.
                let alpha = best.1 - i32::from(square.index() < best.0.index());
                let next = node.played(self.cpu, square);
                if best.1 == -INFINITY || -self.search(&next, depth - 1, -alpha - 1, -alpha) > alpha
                {
                    best = (square, -self.search(&next, depth - 1, -INFINITY, -alpha));
                }
            }
            best
        })
    }

    fn search(&mut self, node: &Node, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        tuned!(self.cpu, {
            let empties = node.board.empties();
            if depth == empties && empties <= 6 {
                return self.solve(node.board, alpha, beta);
            }
            if depth == 0 {
                return self.evaluation.score(self.cpu, node);
            }
            let moves = self.cpu.moves(node.board);
            if moves == 0 {
                return match self.cpu.moves(node.board.passed()) {
                    0 => node.board.final_margin() * DISC,
                    _ => -self.search(&node.passed(), depth, -beta, -alpha),
                };
            }
            if depth == 1 {
                let killer = &mut self.killers[empties as usize];
                for square in squares(moves & *killer).chain(squares(moves & !*killer)) {
                    let score = -self.evaluation.score(self.cpu, &node.played(self.cpu, square));
                    if score >= beta {
                        *killer = square.bit();
                        return score;
                    }
                    alpha = alpha.max(score);
                }
                return alpha;
            }
            let killer = moves & self.killers[empties as usize];
            if killer != 0 && depth == 2 {
                let next = node.played(self.cpu, Square::first_of(killer));
                alpha = alpha.max(-self.search(&next, 1, -beta, -alpha));
                if alpha >= beta {
                    return alpha;
                }
            }
            for square in self.rank(node, &mut [0; 64]).iter().copied().map(square_of) {
                if depth == 2 && square.bit() == killer {
                    continue;
                }
                let next = node.played(self.cpu, square);
                alpha = alpha.max(-self.search(&next, depth - 1, -beta, -alpha));
                if alpha >= beta {
                    self.killers[empties as usize] = square.bit();
                    break;
                }
            }
            alpha
        })
    }

    /// Bisects the window with null-window searches until the margin is known, or outside it.
    fn solve(&mut self, board: Board, alpha: i32, beta: i32) -> i32 {
        let mut solver = LastSquares { cpu: self.cpu, nodes: 0 };
        let (mut low, mut high) = (alpha.div_euclid(DISC), (beta + DISC - 1).div_euclid(DISC));
        while low < high {
            let asked = (low + high).div_euclid(2);
            match solver.solve(board, asked) {
                bound if bound > asked => low = bound,
                bound => high = bound.max(low),
            }
        }
        low * DISC
    }

    /// The moves from best-looking to worst, each packed as the reply's score above the square's
    /// index.
    #[inline(always)]
    fn rank<'r>(&self, node: &Node, room: &'r mut [i32; 64]) -> &'r [i32] {
        let moves = self.cpu.moves(node.board);
        for (key, square) in room.iter_mut().zip(squares(moves)) {
            let reply = self.evaluation.score(self.cpu, &node.played(self.cpu, square));
            *key = reply << 6 | square.index() as i32;
        }
        let ranked = &mut room[..moves.count_ones() as usize];
        ranked.sort_unstable();
        ranked
    }
}

fn square_of(key: i32) -> Square {
    Square::first_of(1 << (key & 63))
}
