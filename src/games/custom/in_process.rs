//! The players of a custom game that have no process: the built-ins, and a person.
//!
//! They cannot speak a course's protocol, so they choose from the rules' list of legal moves.

use bots::Random;
use rand::seq::IndexedRandom;

use super::builtins::{self, CustomPlayer};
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
    fn choose(
        &mut self,
        wire: &mut dyn Wire,
        now: &Situation<CustomPosition>,
    ) -> Result<CustomReply, Stop> {
        let Legal { moves, cells, view } = now.position.legal(now.seat, true)?;
        let rows = &now.position.step.rows;
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let cell = |at: usize| {
            let [row, column] = cells.get(at).copied().flatten()?;
            (row < rows.len() && column < width).then_some(row * width + column)
        };
        let shown: Vec<_> = moves.iter().map(|name| printable(name)).collect();
        let choice =
            |(at, name): (usize, &String)| Choice { notation: name.clone(), cell: cell(at) };
        let choices = shown.iter().enumerate().map(choice).collect();
        wire.notify(Notice::Choices { moves: choices, view: printable_lines(&view) });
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
