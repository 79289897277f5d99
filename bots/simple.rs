//! SimplePlayer: any legal move, in any game.

use std::time::Duration;

use anyhow::Result;
use rand::seq::IndexedRandom;

use super::options::Options;
use super::{Bot, Random};
use crate::model::game::Game;

struct SimplePlayer(Random);

pub fn build<G: Game>(_: &mut Options, random: Random) -> Result<Box<dyn Bot<G>>> {
    Ok(Box::new(SimplePlayer(random)))
}

impl<G: Game> Bot<G> for SimplePlayer {
    fn choose(&mut self, position: &G, _: Option<Duration>) -> G::Move {
        *position.legal_moves().choose(&mut self.0).expect("the game is not over")
    }
}
