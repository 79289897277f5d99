//! The staff's decisions: rulings on games, and withdrawals of teams.

use anyhow::Result;

use super::event::{Event, Reporter};
use super::standings_writer::publish_unless_running;
use crate::model::record::{GameRecord, now_ms};
use crate::store::{Decision, Entry, Journal, Ledger, Ruling, Withdrawal};
use crate::support::error::refuse;
use crate::support::text::{quote, suggest};

/// A result as the staff give it.
pub enum RuledResult {
    /// A team's name or a seat's.
    Winner(String),
    Draw,
    BothLose,
}

/// Sets the result of the game with this id, and gives the game as it now counts.
pub fn rule(
    ledger: &mut Ledger,
    id: &str,
    result: RuledResult,
    reason: String,
    reporter: &dyn Reporter,
) -> Result<GameRecord> {
    let game = ledger.find(id)?.clone();
    let decision = match result {
        RuledResult::Draw => Decision::Draw,
        RuledResult::BothLose => Decision::BothLose,
        RuledResult::Winner(winner) => {
            let names =
                game.fixture.seats().map(|entrant| ledger.tournament.entrants[entrant].name());
            let by_seat = || {
                ledger.game.info().seats.iter().position(|seat| seat.eq_ignore_ascii_case(&winner))
            };
            let Some(seat) = names.iter().position(|name| *name == winner).or_else(by_seat) else {
                refuse!(
                    "{} did not play in {}; {}",
                    quote(&winner),
                    game.id,
                    suggest(&winner, &names)
                );
            };
            [Decision::FirstWins, Decision::SecondWins][seat]
        }
    };
    let ruling = Ruling {
        game: game.id.clone(),
        revisions: game.revisions,
        decision,
        reason,
        at_ms: now_ms(),
    };
    record(ledger, Entry::Ruling(ruling), reporter)?;
    Ok(ledger.load(&game)?.record)
}

/// Takes a team out, or with `withdrawn` false puts it back.
pub fn set_withdrawn(
    ledger: &mut Ledger,
    name: &str,
    withdrawn: bool,
    reason: String,
    reporter: &dyn Reporter,
) -> Result<()> {
    let team = ledger.tournament.find(name)?;
    if !withdrawn && ledger.withdrawal(team).is_none() {
        refuse!("{} is not withdrawn, so there is nothing to undo", quote(name));
    }
    let withdrawal = Withdrawal { name: name.into(), withdrawn, reason, at_ms: now_ms() };
    record(ledger, Entry::Withdrawal(withdrawal), reporter)
}

fn record(ledger: &mut Ledger, decision: Entry, reporter: &dyn Reporter) -> Result<()> {
    Journal::new(&ledger.folder).append(&[decision])?;
    ledger.refresh()?;
    let plan = ledger.plan();
    if let games @ 1.. = plan.games() - plan.played(&ledger.results).count() as u64 {
        reporter.report(Event::GamesMissing { games, results: &ledger.folder.shown });
    }
    publish_unless_running(ledger)
}
