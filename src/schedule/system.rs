//! What every kind of schedule implements.

use super::plan::{Field, Plan};
use crate::support::error::BadInput;

/// A number that the user can set for one kind of schedule.
pub struct Parameter<'a> {
    /// Its key in TOML and as a flag.
    pub key: &'static str,
    pub about: &'static str,
    pub value: &'a mut usize,
}

pub trait System {
    /// The schedule with the defaults that suit this many entrants.
    fn usual(entrants: usize) -> Self
    where
        Self: Sized;

    /// The name by which the user chooses it. `None` if it has a setting of its own for that.
    fn name(&self) -> Option<&'static str>;

    fn plan(&self, field: &Field) -> Plan;

    /// A line of help, where the name does not say enough.
    fn about(&self) -> Option<&'static str> {
        None
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    /// Refuses parameters that do not suit this many entrants.
    fn check(&self, _entrants: usize) -> Result<(), BadInput> {
        Ok(())
    }

    /// The default number of games in a meeting, if it does not follow from the openings.
    fn usual_games_per_pair(&self) -> Option<u32> {
        None
    }

    /// Whether an entrant can join or leave without changing anyone else's games.
    fn has_fixed_pairs(&self) -> bool {
        false
    }

    /// How many rounds there can be, each of which waits for the one before.
    fn rounds(&self, _entrants: usize) -> u64 {
        1
    }
}
