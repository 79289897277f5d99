//! The course's benchmark opponents. Students are graded against them, so they keep every quirk of
//! the originals.

use std::cmp::Reverse;
use std::time::Duration;

use rand::seq::IndexedRandom;

use super::board::{Board, squares};
use super::eval::squares::{lead, sum};
use super::rules::{Move, Othello};
use crate::game::{Game, Seat};
use crate::{Bot, Random};

fn after(position: &Othello, chosen: Move) -> Board {
    let mut next = *position;
    next.play(chosen);
    next.board
}

/// Takes the best-looking move without looking ahead.
struct ConstantTimePlayer(Random);

pub fn constant_time(random: Random) -> Box<dyn Bot<Othello>> {
    Box::new(ConstantTimePlayer(random))
}

fn best_looking(position: &Othello) -> Vec<Move> {
    let worth = |candidate: &Move| -lead(after(position, *candidate));
    let mut moves = position.legal_moves();
    let best = moves.iter().map(worth).max();
    moves.retain(|candidate| Some(worth(candidate)) == best);
    moves
}

impl Bot<Othello> for ConstantTimePlayer {
    fn choose(&mut self, position: &Othello, _: Option<Duration>) -> Move {
        *best_looking(position).choose(&mut self.0).expect("the game is not over")
    }
}

/// Looks ahead, but is not minimax: it adds up discounted values along the line.
#[derive(Clone, Copy)]
struct Lookahead {
    levels: u32,
    discount: f32,
    /// The worth of a turn without a move.
    stuck: i32,
}

const BETTER: Lookahead = Lookahead { levels: 3, discount: 0.85, stuck: -35 };
/// The original OogeePlayer was never published. The course describes it as BetterPlayer one level
/// deeper with other parameters, so these parameters are our own.
const OOGEE: Lookahead = Lookahead { levels: 4, discount: 0.95, stuck: -50 };

pub fn better() -> Box<dyn Bot<Othello>> {
    Box::new(BETTER)
}

pub fn oogee() -> Box<dyn Bot<Othello>> {
    Box::new(OOGEE)
}

impl Lookahead {
    /// The worth of a move, which led to `board`, to the side that made it.
    fn worth(&self, board: Board, ours: bool, levels: u32) -> i32 {
        let reply = self.reply(board, !ours, levels);
        (value(board.passed(), ours) as f32 - self.discount * reply as f32) as i32
    }

    fn reply(&self, board: Board, ours: bool, levels: u32) -> i32 {
        if levels == 0 {
            return value(board, ours);
        }
        let worths =
            squares(board.moves()).map(|at| self.worth(board.played(at), ours, levels - 1));
        worths.max().unwrap_or(self.stuck)
    }
}

/// As in the original, the other side's discs are subtracted only on our own turns.
fn value(board: Board, ours: bool) -> i32 {
    if ours { lead(board) } else { sum(board.mover) }
}

impl Bot<Othello> for Lookahead {
    fn choose(&mut self, position: &Othello, _: Option<Duration>) -> Move {
        let worth = |candidate: &Move| self.worth(after(position, *candidate), true, self.levels);
        // Of equals, `min_by_key` keeps the first, as the original does; `max_by_key` would not.
        let best = position.legal_moves().into_iter().min_by_key(|m| Reverse(worth(m)));
        best.expect("the game is not over")
    }
}

/// Names the benchmarks that could have chosen every move of `seat` after the first `forced` moves
/// of the game. The list is empty if the moves are not legal.
pub fn lookalikes(moves: &[String], seat: Seat, forced: usize) -> Vec<&'static str> {
    type CouldChoose = fn(&Othello, Move) -> bool;
    let mut players: Vec<(&str, CouldChoose)> = vec![
        ("ConstantTimePlayer", |position, played| best_looking(position).contains(&played)),
        ("BetterPlayer", |position, played| { BETTER }.choose(position, None) == played),
        ("OogeePlayer", |position, played| { OOGEE }.choose(position, None) == played),
    ];
    let mut position = Othello::START;
    for (number, notation) in moves.iter().enumerate() {
        let before = position;
        let Some(played) = Othello::parse_move(notation).filter(|&read| position.try_play(read))
        else {
            return Vec::new();
        };
        if number >= forced && before.to_move == seat && played != Move::Pass {
            players.retain(|(_, could_choose)| could_choose(&before, played));
        }
    }
    players.into_iter().map(|(name, _)| name).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn recorded(jsonl: &str) -> impl Iterator<Item = Value> {
        jsonl.lines().map(|line| serde_json::from_str(line).unwrap())
    }

    fn names(moves: Vec<Move>) -> Value {
        moves.iter().map(Move::to_string).collect()
    }

    #[test]
    fn the_players_agree_with_the_originals_on_every_recorded_position() {
        let mut better = better();
        for record in recorded(include_str!("../../../tests/data/othello/positions.jsonl")) {
            let cells = record["board"].as_str().unwrap();
            let discs = |mark| cells.match_indices(mark).map(|(at, _)| 1 << at).sum();
            let black_first = Board { mover: discs('X'), opponent: discs('O') };
            let position = match record["to_move"].as_str() {
                Some("X") => Othello { board: black_first, to_move: Seat::First },
                _ => Othello { board: black_first.passed(), to_move: Seat::Second },
            };
            let mut placements = position.legal_moves();
            placements.retain(|&legal| legal != Move::Pass);
            assert_eq!(names(placements), record["legal"], "{record}");
            assert_eq!(names(best_looking(&position)), record["constant_time"], "{record}");
            assert_eq!(better.choose(&position, None).to_string(), record["better"], "{record}");
        }
    }

    #[test]
    fn every_recorded_game_is_played_out_as_the_original_did() {
        let mut better = better();
        for record in recorded(include_str!("../../../tests/data/othello/games.jsonl")) {
            let mut position = Othello::START;
            for (ply, word) in (0..).zip(record["moves"].as_str().unwrap().split(' ')) {
                let played = Othello::parse_move(word).unwrap();
                if record["better_from_ply"].as_u64().is_some_and(|from| ply >= from) {
                    assert_eq!(better.choose(&position, None), played, "ply {ply} of {record}");
                }
                assert!(position.try_play(played), "ply {ply} of {record}");
            }
            assert!(position.outcome().is_some(), "{record}");
            let [black, white] = position.scores();
            assert!(record["black"] == black && record["white"] == white, "{record}");
        }
    }
}
