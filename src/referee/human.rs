//! A person as a player, in any game.

use std::fmt::Display;

use bots::game::Game;

use super::fault::Fault;
use super::player::{Player, Situation, Stop, Wire};
use crate::support::{list, quote};

#[derive(Default)]
pub struct Human {
    has_left: bool,
}

impl Human {
    /// Asks the person again and again, until `read` accepts the answer as a legal move.
    pub fn ask<T>(
        &mut self,
        wire: &mut dyn Wire,
        legal: &[impl Display],
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T, Stop> {
        let question = format!("Your move ({}, or resign)", list(legal));
        let mut prompt = question.clone();
        loop {
            let answer = wire.ask_person(&prompt)?;
            self.has_left = answer.is_none();
            let answer = answer.ok_or(Fault::Resigned)?;
            let answer = answer.trim();
            match read(answer) {
                Some(chosen) => return Ok(chosen),
                _ if ["resign", "quit"].iter().any(|word| word.eq_ignore_ascii_case(answer)) => {
                    return Err(Fault::Resigned.into());
                }
                _ if answer.is_empty() => prompt.clone_from(&question),
                _ => prompt = format!("{} is not a legal move. {question}", quote(answer)),
            }
        }
    }

    pub fn why_it_resigned(&self) -> Option<String> {
        self.has_left.then(|| "the input ended".into())
    }
}

impl<G: Game> Player<G> for Human {
    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<G>) -> Result<G::Move, Stop> {
        let legal = now.position.legal_moves();
        if let Some(pass) = G::PASS.filter(|&pass| legal == [pass]) {
            return Ok(pass);
        }
        let read = |answer: &str| G::parse_move(&answer.replace(' ', ""));
        self.ask(wire, &legal, |answer| {
            read(answer).filter(|&chosen| now.position.is_legal(chosen))
        })
    }

    fn advice(&self, _: &Fault) -> Option<String> {
        self.why_it_resigned()
    }
}
