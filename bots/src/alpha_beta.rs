//! SearchPlayer for any game with alternating turns and a [`Heuristic`]: iterative-deepening
//! alpha-beta with a transposition table.

use std::marker::PhantomData;
use std::time::{Duration, Instant};

use rand::seq::SliceRandom;

use crate::game::{Game, Outcome};
use crate::{Bot, Random, clock};

pub const MOST_DEPTH: u32 = 60;
/// The score of a win, less one for each ply until it. Every estimate is far smaller.
const WIN: i32 = 1_000_000;
const TABLE_SIZE: usize = 1 << 17;
const NODES_BETWEEN_CLOCK_READINGS: u32 = 128;
/// A player is not told whether its time is for the move or the game. An eighth is safe for both.
const SHARE_OF_TIME: u32 = 8;
const MOVES_TO_RESERVE_FOR: u32 = 50;

pub(crate) type MoveOf<H> = <<H as Heuristic>::Game as Game>::Move;

/// What the search needs from a game: a position, with any state that its evaluation keeps.
pub(crate) trait Heuristic: Clone + 'static {
    type Game: Game;

    fn of(position: &Self::Game) -> Self;
    fn position(&self) -> &Self::Game;
    fn play(&mut self, legal: MoveOf<Self>);

    /// A hash of the position. It must differ from ply to ply, because a stored win's score depends
    /// on the ply.
    fn key(&self) -> u64;

    /// The only move worth making, if there is one. The search follows it without using up depth.
    fn forced_move(&self) -> Option<MoveOf<Self>> {
        None
    }

    /// At least one legal move, the most promising first.
    fn candidates(&self, depth: u32) -> Vec<MoveOf<Self>>;

    /// The static evaluation, for the side to move.
    fn estimate(&self) -> i32;
}

/// Spreads a number over all 64 bits, for [`Heuristic::key`].
pub(crate) fn scramble(number: u64) -> u64 {
    let product = u128::from(number ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    let folded = (product >> 64) as u64 ^ product as u64;
    (folded ^ folded >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

struct SearchPlayer<H> {
    random: Random,
    depth: Option<u32>,
    heuristic: PhantomData<H>,
}

pub(crate) fn player<H: Heuristic>(depth: Option<u32>, random: Random) -> Box<dyn Bot<H::Game>> {
    Box::new(SearchPlayer::<H> { random, depth, heuristic: PhantomData })
}

impl<H: Heuristic> Bot<H::Game> for SearchPlayer<H> {
    fn choose(&mut self, position: &H::Game, time_left: Option<Duration>) -> MoveOf<H> {
        let started = Instant::now();
        let root = H::of(position);
        let mut moves = root.forced_move().map_or_else(|| root.candidates(1), |only| vec![only]);
        if let [only] = moves[..] {
            return only;
        }
        // The first of equally good moves is played, so this varies the games.
        moves.shuffle(&mut self.random);
        let allowed = match time_left {
            Some(left) => Some(clock::spendable(left, MOVES_TO_RESERVE_FOR) / SHARE_OF_TIME),
            None => self.depth.is_none().then_some(clock::UNTIMED_MOVE),
        };
        let mut search = Search::<H> {
            table: vec![None; TABLE_SIZE],
            killers: Vec::new(),
            deadline: None,
            nodes: 0,
        };
        for depth in 1..=self.depth.unwrap_or(MOST_DEPTH) {
            match search.rank(&root, &mut moves, depth) {
                Some(score) if score.abs() < WIN / 2 => {}
                _ => break,
            }
            // The deadline applies only after depth 1, so that even with no time it looks one move
            // ahead.
            search.deadline = allowed.and_then(|allowed| started.checked_add(allowed));
        }
        moves[0]
    }
}

#[derive(Clone, Copy)]
struct StoredBounds<M> {
    key: u64,
    depth: u32,
    at_least: i32,
    at_most: i32,
    best: M,
}

struct Search<H: Heuristic> {
    table: Vec<Option<StoredBounds<MoveOf<H>>>>,
    /// For each ply, the last two moves that refuted a line there.
    killers: Vec<[Option<MoveOf<H>>; 2]>,
    deadline: Option<Instant>,
    nodes: u32,
}

/// Each method that searches returns `None` once time is up.
impl<H: Heuristic> Search<H> {
    /// Searches the root's moves, puts the best one first, and returns its score.
    fn rank(&mut self, root: &H, moves: &mut [MoveOf<H>], depth: u32) -> Option<i32> {
        let mut best = -WIN;
        for at in 0..moves.len() {
            let score = self.score_move(root, moves[at], at == 0, depth, 0, (best, WIN))?;
            if score > best {
                best = score;
                moves[..=at].rotate_right(1);
            }
        }
        Some(best)
    }

    /// Principal-variation search: a move after the first is tried with a null window first.
    fn score_move(
        &mut self,
        node: &H,
        tried: MoveOf<H>,
        is_first: bool,
        depth: u32,
        ply: usize,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        let mut child = node.clone();
        child.play(tried);
        if !is_first && depth > 1 && beta > alpha + 1 {
            let probe = -self.score(&child, depth - 1, ply + 1, (-alpha - 1, -alpha))?;
            if probe <= alpha || probe >= beta {
                return Some(probe);
            }
        }
        Some(-self.score(&child, depth - 1, ply + 1, (-beta, -alpha))?)
    }

    fn score(
        &mut self,
        node: &H,
        depth: u32,
        ply: usize,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes.is_multiple_of(NODES_BETWEEN_CLOCK_READINGS)
            && self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return None;
        }
        match node.position().outcome() {
            Some(Outcome::Won(seat)) if seat == node.position().to_move() => {
                return Some(WIN - ply as i32);
            }
            Some(Outcome::Won(_)) => return Some(ply as i32 - WIN),
            Some(Outcome::Drawn) => return Some(0),
            None => {}
        }
        if let Some(only) = node.forced_move() {
            return self.score_move(node, only, true, depth + 1, ply, (alpha, beta));
        } else if depth == 0 {
            return Some(node.estimate());
        }
        let key = node.key();
        let slot = (key >> 32) as usize % TABLE_SIZE;
        let known = self.table[slot].filter(|entry| entry.key == key);
        match known.filter(|entry| entry.depth >= depth) {
            Some(entry) if entry.at_least >= beta || entry.at_least == entry.at_most => {
                return Some(entry.at_least);
            }
            Some(entry) if entry.at_most <= alpha => return Some(entry.at_most),
            _ => {}
        }

        let moves = self.ordered(node.candidates(depth), known.map(|entry| entry.best), ply);
        let (mut best_score, mut best) = (-WIN, moves[0]);
        for (at, &tried) in moves.iter().enumerate() {
            let score =
                self.score_move(node, tried, at == 0, depth, ply, (alpha.max(best_score), beta))?;
            if score > best_score {
                (best_score, best) = (score, tried);
            }
            if score >= beta {
                if self.killers[ply][0] != Some(tried) {
                    self.killers[ply] = [Some(tried), self.killers[ply][0]];
                }
                break;
            }
        }
        let at_least = if best_score > alpha { best_score } else { -WIN };
        let at_most = if best_score < beta { best_score } else { WIN };
        self.table[slot] = Some(StoredBounds { key, depth, at_least, at_most, best });
        Some(best_score)
    }

    fn ordered(
        &mut self,
        mut moves: Vec<MoveOf<H>>,
        best_before: Option<MoveOf<H>>,
        ply: usize,
    ) -> Vec<MoveOf<H>> {
        self.killers.resize(self.killers.len().max(ply + 1), [None; 2]);
        let [newer, older] = self.killers[ply];
        for favourite in [older, newer, best_before].into_iter().flatten() {
            if let Some(at) = moves.iter().position(|&candidate| candidate == favourite) {
                moves[..=at].rotate_right(1);
            }
        }
        moves
    }
}
