//! Shows whether a class's crash needed the team's code, by repeating its last requests without it.
//!
//! An adapter shares its process with the team's code, so nothing that it says about a failure can
//! be trusted. If it also fails alone, in the same sandbox, the game is void.

use anyhow::{Result, anyhow, bail};

use super::position::CustomPosition;
use super::protocol::CustomReply;
use crate::model::{GameSpec, Launch};
use crate::referee::fault::Fault;
use crate::referee::player::{Player, Situation, Stop, Wire};
use crate::referee::{Launcher, Lineup, Purpose, Unobserved, referee};
use crate::support::{printable_lines, set_off, tail};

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
        Err(anyhow!("an adapter with no bot was asked for a move").into())
    }
}

/// Starts `adapter` under the limits of the game in `spec`, and fails if it crashes. The lineup's
/// first player must be a [`Control`].
pub fn run(
    lineup: Lineup<CustomPosition>,
    adapter: Launch,
    spec: &GameSpec,
    launcher: &mut Launcher,
) -> Result<()> {
    let mut alone = GameSpec { opening: Vec::new(), ..spec.clone() };
    [alone.players[0].launch, alone.players[1].launch] = [adapter, Launch::Human];
    let purpose = std::mem::replace(&mut launcher.purpose, Purpose::StartOnly);
    let played = referee(lineup, &alone, launcher, &Unobserved);
    launcher.purpose = purpose;
    let played = played?;
    if let Some(Fault::Crash { .. }) = played.faults[0] {
        let printed = set_off(&printable_lines(&tail(&played.logs[0])));
        bail!(
            "what the rules sent to a bot fails before it reaches the team's code; send only what the classes in shared/ and the game's requirements can take{printed}"
        );
    }
    Ok(())
}
