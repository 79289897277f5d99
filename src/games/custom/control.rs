//! Shows whether a class's crash needed the team's code, by repeating its last requests without it.
//!
//! An adapter shares its process with the team's code, so nothing that it says about a failure can
//! be trusted. If it also fails alone, in the same sandbox, the game is void.

use super::position::CustomPosition;
use super::protocol::CustomReply;
use crate::referee::player::{Player, Situation, Stop, Wire};

/// A player that is ready once its adapter has read these requests.
pub struct Control {
    pub requests: Vec<String>,
    pub environment: Vec<(String, String)>,
}

impl Player<CustomPosition> for Control {
    fn environment(&self) -> Vec<(String, String)> {
        self.environment.clone()
    }

    fn start(&mut self, wire: &mut dyn Wire, _: &Situation<CustomPosition>) -> Result<(), Stop> {
        self.requests.iter().try_for_each(|request| wire.send(request))?;
        wire.send(r#"{"ready":true}"#)?;
        wire.read_reply().map(drop)
    }

    fn choose(
        &mut self,
        _: &mut dyn Wire,
        _: &Situation<CustomPosition>,
    ) -> Result<CustomReply, Stop> {
        Err(anyhow::anyhow!("an adapter with no bot was asked for a move").into())
    }
}
