//! What every kind of schedule implements: its plan, and its answers to the questions that the
//! runner and the grader have about it. Most answers have a default.

use super::plan::{Field, Plan};
use crate::support::Refusal;

/// A number that the user can set for one kind of schedule.
pub struct Parameter<'a> {
    /// The parameter's name, both as a TOML key and as a flag.
    pub key: &'static str,
    pub about: &'static str,
    pub value: &'a mut usize,
}

pub trait ScheduleKind {
    /// The schedule with the defaults that suit this many entrants.
    fn usual(entrants: usize) -> Self
    where
        Self: Sized;

    /// The schedule's value for `--schedule`. `None` if another flag or a command chooses it.
    fn name(&self) -> Option<&'static str>;

    /// What messages call the schedule.
    fn label(&self) -> String {
        self.name().unwrap_or_default().into()
    }

    /// All the matches that can be known from the results so far. More results must only add matches
    /// at the end, because workers share out the games by their places in this order.
    fn plan(&self, field: &Field) -> Plan;

    /// A line of help, where the name does not say enough.
    fn about(&self) -> Option<&'static str> {
        None
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    /// Refuses parameters that do not suit this many entrants.
    fn check(&self, _entrants: usize) -> Result<(), Refusal> {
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

    /// Whether every pair meets. Points then rank the entrants only once all the games are played,
    /// so until then ranks are estimated, and the games are played in the order that serves that.
    fn has_every_pair(&self) -> bool {
        false
    }

    /// How many rounds there can be, each of which waits for the one before.
    fn rounds(&self, _entrants: usize) -> u64 {
        1
    }

    /// Whether all students meet the same opponents, so that their grades can be compared.
    fn treats_students_alike(&self) -> bool {
        false
    }

    /// Whether a rank in the standings means anything.
    fn ranks_entrants(&self) -> bool {
        true
    }

    /// How many of the first entrants are challengers. The other entrants play only the
    /// challengers.
    fn challengers(&self) -> usize {
        0
    }

    /// Whether round 0 is a group stage, whose results decide who is in the later rounds.
    fn has_group_stage(&self) -> bool {
        false
    }

    /// Whether the rounds that are already paired still make sense after a ruling changes an earlier
    /// result. Such a schedule pairs by [`Field::score_before`].
    fn pairings_outlast_rulings(&self) -> bool {
        false
    }

    /// Whether a result can end the tournament while games that were planned are still in play.
    fn can_end_early(&self) -> bool {
        false
    }
}
