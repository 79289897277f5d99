//! Decides whose moves spectators may see, where several games have the same cards or dice.
//!
//! The moves of one game give its deal away. So they are public only once every other game of that
//! deal is over, including those that have not begun.

use std::collections::{HashMap, HashSet};

use crate::store::Ledger;

/// Shown in place of a game's moves, and the error for a request of its record.
#[derive(Debug, thiserror::Error)]
#[error("The moves are shown once the other games with this deal are over.")]
pub struct DealInPlay;

#[derive(PartialEq, Eq)]
pub enum PublicGames {
    /// No game gives anything of another away.
    All,
    /// The ids of the games whose moves may be shown. A game that the ledger has not yet heard of
    /// is not among them.
    Only(HashSet<String>),
}

impl PublicGames {
    pub fn of(ledger: &Ledger) -> PublicGames {
        let (tournament, game) = (ledger.tournament(), ledger.game());
        // Dice that have been seen help only a student who can still hand in a bot for them.
        let has_lasting_dice = game.needs_secret_seed() && !tournament.policy().students_meet;
        if !game.has_hidden_information() && !has_lasting_dice {
            return PublicGames::All;
        }
        let plan = ledger.plan();
        // All of an autograder's students get the same deals, and it is not known beforehand how
        // many of them each student will need.
        if !tournament.policy().students_meet && plan.later_games > 0 {
            return PublicGames::Only(HashSet::new());
        }
        let missing = plan.fixtures().filter(|&fixture| ledger.is_missing(fixture));
        let mut unfinished = HashMap::<u64, Vec<String>>::new();
        for spec in missing.map(|fixture| tournament.game_spec(fixture)) {
            unfinished.entry(spec.seed).or_default().push(spec.id);
        }
        let finished = ledger.summaries().values().map(|game| tournament.game_spec(game.fixture));
        let finished = finished.filter(|spec| !unfinished.contains_key(&spec.seed));
        let last_of_their_deals = unfinished.values().filter(|ids| ids.len() == 1).flatten();
        PublicGames::Only(
            finished.map(|spec| spec.id).chain(last_of_their_deals.cloned()).collect(),
        )
    }

    pub fn has(&self, id: &str) -> bool {
        match self {
            PublicGames::All => true,
            PublicGames::Only(ids) => ids.contains(id),
        }
    }
}
