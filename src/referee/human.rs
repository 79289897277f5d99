//! A person as a player, in any game.

use crate::model::game::Game;
use crate::referee::fault::Fault;
use crate::referee::player::{Player, Situation, Stop, Wire};
use crate::support::text::{list, quote};

#[derive(Default)]
pub struct Human {
    has_left: bool,
}

impl<G: Game> Player<G> for Human {
    fn start(&mut self, _: &mut dyn Wire, _: &Situation<G>) -> Result<(), Stop> {
        Ok(())
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<G>) -> Result<G::Move, Stop> {
        let legal = now.position.legal_moves();
        if let Some(pass) = G::PASS.filter(|&pass| legal == [pass]) {
            return Ok(pass);
        }
        let question = format!("Your move ({}, or resign)", list(&legal));
        let mut prompt = question.clone();
        loop {
            let answer = wire.ask_person(&prompt)?;
            self.has_left = answer.is_none();
            let answer = answer.ok_or(Fault::Resigned)?;
            let answer = answer.trim();
            if ["resign", "quit"].iter().any(|word| word.eq_ignore_ascii_case(answer)) {
                return Err(Fault::Resigned.into());
            }
            match G::parse_move(&answer.replace(' ', "")) {
                Some(chosen) if now.position.is_legal(chosen) => return Ok(chosen),
                _ if answer.is_empty() => prompt.clone_from(&question),
                _ => prompt = format!("{} is not a legal move. {question}", quote(answer)),
            }
        }
    }

    fn advice(&self, _: &Fault) -> Option<String> {
        self.has_left.then(|| "the input ended".into())
    }
}
