//! The built-in players of one game, by name.

use anyhow::Result;
use rand::SeedableRng;

use super::options::{self, Options};
use super::{Bot, Random};
use crate::error::bad_input;
use crate::game::Game;
use crate::text::{quote, suggest};

/// Makes a player. It must be quick, as it also checks options: see [`Bot::prepare`].
pub type Build<G> = fn(&mut Options, Random) -> Result<Box<dyn Bot<G>>>;

pub struct Roster<G: Game> {
    pub game: &'static str,
    pub players: &'static [(&'static str, Build<G>)],
    /// The bot's side of the game's protocol, played from the named seat.
    pub protocol: fn(&mut dyn Bot<G>, &str) -> Result<()>,
    /// Lines of even first moves, if the game's search has made any.
    pub balanced_openings: Option<&'static str>,
}

impl<G: Game> Roster<G> {
    /// The player that `spec` describes, such as `SearchPlayer:depth=2`.
    pub fn build(&self, spec: &str, seed: u64) -> Result<Box<dyn Bot<G>>> {
        self.read(spec, seed).map(|(_, bot)| bot)
    }

    fn read(&self, spec: &str, seed: u64) -> Result<(Options, Box<dyn Bot<G>>)> {
        let (typed, settings) = options::split(spec);
        let found = self.players.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
        let (name, build) = found.ok_or_else(|| {
            let way_out = suggest(typed, &self.names());
            bad_input!("no built-in player {} for {}; {way_out}", quote(typed), self.game)
        })?;
        let mut options = Options::parse(name, settings)?;
        let bot = build(&mut options, Random::seed_from_u64(seed))?;
        options.refuse_unknown()?;
        Ok((options, bot))
    }
}

/// A roster with its game's type hidden, so that all of them fit in one list.
pub trait AnyRoster {
    fn game(&self) -> &'static str;
    fn names(&self) -> Vec<&'static str>;
    fn balanced_openings(&self) -> Option<&'static str>;
    fn canonical(&self, spec: &str) -> Result<String>;
    fn serve(&self, spec: &str, seat: &str, seed: u64) -> Result<()>;
}

impl<G: Game> AnyRoster for Roster<G> {
    fn game(&self) -> &'static str {
        self.game
    }

    fn names(&self) -> Vec<&'static str> {
        self.players.iter().map(|(name, _)| *name).collect()
    }

    fn balanced_openings(&self) -> Option<&'static str> {
        self.balanced_openings
    }

    fn canonical(&self, spec: &str) -> Result<String> {
        self.read(spec, 0).map(|(options, _)| options.to_string())
    }

    fn serve(&self, spec: &str, seat: &str, seed: u64) -> Result<()> {
        (self.protocol)(self.build(spec, seed)?.as_mut(), seat)
    }
}
