//! Hides a game's type, so that the layers above handle every game alike, with moves as text.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use bots::game::Seat;

use super::builtins::AnyBuiltins;
use super::custom::Runtime;
use super::definition::Info;
use super::package::Package;
use super::picture::{Frame, Scenery};
use crate::model::{GameRecord, GameSoFar, GameSpec, Protocol, Rules};
use crate::process::Channel;
use crate::referee::{Launcher, Observer, Played};
use crate::support::Refusal;

pub type SharedGame = Arc<dyn AnyGame>;

/// A game and its built-in players, without the game's type.
pub trait AnyGame: Send + Sync {
    fn info(&self) -> &Info;
    fn builtins(&self) -> &dyn AnyBuiltins;
    /// How a pass is written, in a game that has one.
    fn pass(&self) -> Option<String> {
        None
    }
    fn check_rules(&self, rules: &Rules) -> Result<()>;
    fn check_protocol(&self, protocol: &Protocol, rules: &Rules) -> Result<(), Refusal>;
    /// Fails unless a guest, which someone else starts, can play by connecting to `address`.
    fn check_guest(&self, address: SocketAddr, rules: &Rules) -> Result<()>;
    /// How the referee talks to a bot under the game's default protocol.
    fn channel(&self, rules: &Rules) -> Result<Channel>;
    /// Reads a line of moves. Returns them in standard spelling, with any omitted passes put back.
    fn read_moves(&self, rules: &Rules, line: &str) -> Result<Vec<String>>;
    fn play(
        &self,
        spec: &GameSpec,
        launcher: &mut Launcher,
        observer: &dyn Observer,
    ) -> Result<Played>;
    /// The board after these moves.
    fn draw(&self, game: GameSoFar, mark_legal: bool) -> Result<String>;
    fn scenery(&self, rules: &Rules) -> Result<Scenery>;
    /// A frame before each move and one after the last, without the first `skip` frames.
    fn frames(&self, game: GameSoFar, skip: usize) -> Result<Vec<Frame>>;
    /// Who made each move, and then who is to move, if anyone.
    fn movers(&self, game: GameSoFar) -> Result<Vec<Seat>>;
    fn transcript(&self, record: &GameRecord) -> Result<String>;
    fn ggf(&self, record: &GameRecord) -> Result<String>;

    /// The files of a custom game. `None` for a game that is compiled in.
    fn package(&self) -> Option<&Package> {
        None
    }

    /// What the game gives to builds and bots. If its packages have yet to be installed, that is
    /// done now, and `note` is told first.
    fn prepare_runtime(&self, _note: &dyn Fn(&str)) -> Result<Arc<Runtime>> {
        Ok(Arc::default())
    }

    fn runtime(&self) -> Result<Arc<Runtime>> {
        self.prepare_runtime(&|_| ())
    }

    /// Fails unless this host can run the rules.
    fn require_runnable(&self) -> Result<()> {
        Ok(())
    }

    /// Why this built-in or Human cannot play the game, if so. Asking may start the rules.
    fn why_cannot_play(&self, _player: &str) -> Result<Option<&'static str>> {
        Ok(None)
    }

    /// Whether a bot that knew a game's seed could foresee its dice or work out its cards.
    fn needs_secret_seed(&self) -> bool {
        self.package().is_some_and(|package| package.settings.needs_secret_seed())
    }

    /// Whether a seat knows things that others must not.
    fn has_hidden_information(&self) -> bool {
        self.package().is_some_and(|package| package.settings.hidden)
    }
}
