//! Finds the longest clock that a student's bot can be told while its games stay within the pace.
//!
//! A pace makes an autograder quick, and must not cost points. Yet many bots fall back on a quick,
//! weak move when told that only seconds are left, although the course gives them minutes.

use std::time::Instant;

use anyhow::Result;
use bots::game::Seat;

use super::rehearsal::{play_practice, practice_game};
use crate::entrants::ProgramFiles;
use crate::model::{Entrant, Habits, Millis};
use crate::runner::setup::Setup;
use crate::support::interrupt;

/// Stands for the whole clock in a game that has none.
const LONGEST: Millis = Millis::seconds(3600);

/// Finds the longest clock that the bot can be told while it still plays within the pace, and
/// stores it in the bot's habits if it is longer than the pace.
pub fn learn(setup: &Setup, entrant: &mut Entrant) -> Result<()> {
    let (limits, habits) = (setup.settings.limits, entrant.contestant.launch.habits());
    let whole = limits.clock.unwrap_or(LONGEST);
    let pace = limits.pace.filter(|pace| *pace < whole && entrant.starts == Some(true));
    let Some((pace, habits)) = pace.zip(habits) else { return Ok(()) };
    let is_quick_when_told = |told: Millis| -> Result<bool> {
        let mut bot = ProgramFiles { entrant, root: &setup.root }.contestant();
        bot.launch.set_habits(Some(Habits { pace: Some(told), ..habits }));
        let play = || play_practice(setup, &practice_game(setup, bot)?);
        let played = interrupt::until(Some(Instant::now() + pace.duration()), play);
        interrupt::check()?;
        // The real games will report a host's failure. Half the pace leaves room for longer games.
        Ok(played.ok().flatten().is_some_and(|played| {
            played.faults[Seat::First].is_none()
                && played.record.players[0].time_ms <= pace.0 as f64 / 2.0
        }))
    };
    // Most bots never look at the clock, and one game shows that they can be told the truth.
    let mut longest = if is_quick_when_told(whole)? { whole } else { pace };
    while 2 * longest.0 < whole.0 && is_quick_when_told(Millis(2 * longest.0))? {
        longest = Millis(2 * longest.0);
    }
    let pace = Some(longest).filter(|longest| *longest > pace);
    entrant.contestant.launch.set_habits(Some(Habits { pace, ..habits }));
    Ok(())
}
