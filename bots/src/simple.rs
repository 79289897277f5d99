//! SimplePlayer: any legal move, in any game.

use std::time::Duration;

use rand::seq::IndexedRandom;

use crate::game::Game;
use crate::{Bot, Random};

struct SimplePlayer(Random);

pub fn player<G: Game>(random: Random) -> Box<dyn Bot<G>> {
    Box::new(SimplePlayer(random))
}

impl<G: Game> Bot<G> for SimplePlayer {
    fn choose(&mut self, position: &G, _: Option<Duration>) -> G::Move {
        *position.legal_moves().choose(&mut self.0).expect("the game is not over")
    }
}
