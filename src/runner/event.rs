//! What the runner tells the person who started it.
//!
//! A plain sentence is written where it arises, as a note or a warning. An [`Event`] is for news
//! that the reporter lays out itself, or that depends on what it has already said.

use std::path::Path;

use super::check::findings::Checkup;
use super::compare::tally::Comparison;
use crate::entrants::read::Account;
use crate::model::{Entrant, GameRecord, Limits};

pub trait Reporter: Sync {
    /// Shows one line above any progress bar, with its control codes escaped.
    fn note(&self, line: &str);
    /// Like [`Reporter::note`], with `warning:` in front.
    fn warn(&self, line: &str);
    fn report(&self, event: Event);
}

pub enum Event<'a> {
    /// The entrants have been read. That is routine if a ladder or an autograder has no new team.
    Read {
        account: &'a Account,
        is_routine: bool,
    },
    /// An entrant of the tournament in `results` is ready, or has a problem.
    Built {
        entrant: &'a Entrant,
        results: &'a Path,
    },
    /// A team has handed in a version that cannot play. An earlier version may play on.
    Rejected {
        entrant: &'a Entrant,
        plays_on: Option<&'a Entrant>,
        results: &'a Path,
    },
    /// Every entrant is built. `fresh` has the positions of those that this command built.
    Entered {
        entrants: &'a [Entrant],
        fresh: &'a [usize],
    },
    /// `check` has finished with one entrant.
    Checked {
        checkup: &'a Checkup,
        limits: &'a Limits,
    },
    /// `compare` has played another round, and has no answer yet.
    Compared(&'a Comparison),
    /// This machine cannot keep these promises of isolation.
    NotEnforced(&'a [&'a str]),
    Progress {
        played: u64,
        scheduled: u64,
    },
    /// A game has been played, and is about to be added to the journal.
    Stored(&'a GameRecord),
    /// The host failed during a game, so the game counts against nobody.
    Void {
        game: &'a str,
        cause: &'a anyhow::Error,
    },
    /// No more `Progress` follows.
    Ended,
}
