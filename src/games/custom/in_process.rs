//! The players of a custom game that have no process: the built-ins, and a person.
//!
//! They cannot speak a course's protocol, so they choose from the rules' list of legal moves.

use bots::Random;
use rand::seq::IndexedRandom;

use super::builtins::{self, CustomPlayer};
use super::layout;
use super::position::CustomPosition;
use super::protocol::{CustomReply, Legal, RulesRequest};
use crate::referee::fault::Fault;
use crate::referee::player::{Player, Situation, Stop, Wire};
use crate::referee::{Choice, Human, Notice};
use crate::support::{printable, printable_lines};

pub struct Builtin {
    pub player: CustomPlayer,
    pub random: Random,
}

impl Player<CustomPosition> for Builtin {
    fn is_launched(&self) -> bool {
        false
    }

    fn choose(
        &mut self,
        _: &mut dyn Wire,
        now: &Situation<CustomPosition>,
    ) -> Result<CustomReply, Stop> {
        let (legal, seat) = (now.position.legal(now.seat, false)?.moves, now.seat as usize);
        Ok(CustomReply::Move(match self.player {
            CustomPlayer::Simple => legal.choose(&mut self.random).cloned().unwrap_or_default(),
            CustomPlayer::Mcts { playouts } => {
                let play_out = |moves: &[&str], seed| {
                    now.position.ask(&RulesRequest::Playout { seat, moves, seed })
                };
                builtins::search(legal, playouts, now.time_left, &mut self.random, play_out)?
            }
        }))
    }
}

impl Player<CustomPosition> for Human {
    fn follow(&mut self, wire: &mut dyn Wire, now: &Situation<CustomPosition>) -> Result<(), Stop> {
        if let Some(view) = &now.position.step.views[now.seat] {
            wire.notify(Notice::View { seat: now.seat, view: printable_lines(view) });
        }
        Ok(())
    }

    fn choose(
        &mut self,
        wire: &mut dyn Wire,
        now: &Situation<CustomPosition>,
    ) -> Result<CustomReply, Stop> {
        let Legal { moves, cells, view } = now.position.legal(now.seat, true)?;
        let rows = &now.position.step.rows;
        let (height, width) = (rows.len(), layout::width(rows));
        // A move that has a cell off the board gets no cells, and so gets a button.
        let clicks = |at: usize| -> Option<Vec<usize>> {
            let number = |&[row, column]: &[usize; 2]| {
                (row < height && column < width).then(|| row * width + column)
            };
            cells.get(at)?.as_ref()?.cells().iter().map(number).collect()
        };
        let shown: Vec<_> = moves.iter().map(|name| printable(name)).collect();
        let choice = |(at, name): (usize, &String)| Choice {
            notation: name.clone(),
            cells: clicks(at).unwrap_or_default(),
        };
        let (choices, view) =
            (shown.iter().enumerate().map(choice).collect(), printable_lines(&view));
        wire.notify(Notice::Choices { seat: now.seat, moves: choices, view });
        let read = |answer: &str| find_move(&shown, answer);
        Ok(CustomReply::Move(moves[self.ask(wire, &shown, read)?].clone()))
    }

    fn advice(&self, _: &Fault) -> Option<String> {
        self.why_it_resigned()
    }
}

/// The index of the move that a person typed. Case matters only where it tells two moves apart.
pub fn find_move(legal: &[String], typed: &str) -> Option<usize> {
    let exact = legal.iter().position(|name| name == typed);
    exact.or_else(|| legal.iter().position(|name| name.eq_ignore_ascii_case(typed)))
}
