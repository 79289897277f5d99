//! The staff's decisions: rulings on games, and withdrawals of teams.

use anyhow::Result;

use super::event::Reporter;
use super::play::standings_writer::publish_unless_running;
use crate::model::GameRecord;
use crate::store::{Decision, Entry, Journal, Ledger, Ruling, Withdrawal, stamp_after};
use crate::support::{count, quote, refuse, shell_word, suggest};

/// A result as the staff give it.
pub enum RuledResult {
    /// A team's name or a seat's.
    Winner(String),
    Draw,
    BothLose,
}

/// Sets the result of the game with this id, and gives the game as it now counts.
///
/// Without `pair_again` no played game is set aside. The rounds that are paired stay as they are if
/// the schedule allows that, and otherwise a ruling that would change them is refused.
pub fn rule(
    ledger: &mut Ledger,
    id: &str,
    result: RuledResult,
    reason: String,
    pair_again: bool,
    reporter: &dyn Reporter,
) -> Result<GameRecord> {
    let game = ledger.find(id)?.clone();
    let decision = match result {
        RuledResult::Draw => Decision::Draw,
        RuledResult::BothLose => Decision::BothLose,
        RuledResult::Winner(winner) => {
            let (tournament, teams) = (ledger.tournament(), game.fixture.seats());
            let by_name = teams.iter().position(|&team| Some(team) == tournament.named(&winner));
            let seats = &ledger.game().info().seats;
            let by_seat = seats.iter().position(|seat| seat.eq_ignore_ascii_case(&winner));
            let Some(seat) = by_name.or(by_seat) else {
                let names = teams.map(|team| tournament.entrants[team].name());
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
    let mut ruling = Ruling {
        game: game.id.clone(),
        play: game.play,
        unplayed: game.is_derived(),
        paired_rounds: 0,
        decision,
        reason,
        at_ms: stamp_after(ledger.ruling(&game).map(|earlier| earlier.at_ms)),
    };
    let last_paired = ledger.plan().matches.last().map_or(0, |one| one.round);
    let can_stand = ledger.tournament().settings.schedule.kind().pairings_outlast_rulings();
    let mut spared = 0;
    if can_stand && !pair_again && last_paired > game.fixture.round {
        spared = ledger.games_set_aside_by(&Entry::Ruling(ruling.clone()))?;
        ruling.paired_rounds = last_paired;
        // An earlier release would pair those rounds again.
        ledger.folder().raise_format()?;
    }
    record(ledger, Entry::Ruling(ruling), pair_again, reporter)?;
    if spared > 0 {
        reporter.note(&format!(
            "The later rounds keep their pairings. To pair them by the new result, which sets aside {}, repeat this with --pair-again.",
            share_of_played(ledger, spared)
        ));
    }
    Ok(ledger.load(&game)?.record)
}

/// Withdraws a team, or puts it back if `withdrawn` is false. Without `pair_again` it refuses to
/// set aside the played games of later rounds.
pub fn set_withdrawn(
    ledger: &mut Ledger,
    name: &str,
    withdrawn: bool,
    reason: String,
    pair_again: bool,
    reporter: &dyn Reporter,
) -> Result<()> {
    let team = ledger.tournament().find(name)?;
    if !withdrawn && ledger.withdrawal(team).is_none() {
        refuse!("{} is not withdrawn, so there is nothing to undo", quote(name));
    }
    let last = ledger.last_withdrawal(team);
    let bracket_stands = match last {
        // Giving a withdrawal a new reason must not change what it did.
        Some(last) if last.withdrawn => withdrawn && last.bracket_stands,
        _ => has_left_the_groups(ledger),
    };
    let at_ms = stamp_after(last.map(|last| last.at_ms));
    let name = ledger.tournament().entrants[team].name().into();
    let withdrawal = Withdrawal { name, withdrawn, reason, bracket_stands, at_ms };
    record(ledger, Entry::Withdrawal(withdrawal), pair_again, reporter)
}

/// Whether a game has been played in a knockout that follows groups.
fn has_left_the_groups(ledger: &Ledger) -> bool {
    // Replaced plays count too, since a rerun in a group removes the bracket only for a while.
    ledger.tournament().settings.schedule.kind().has_group_stage()
        && ledger.on_record().any(|game| game.fixture.round > 0 && !game.is_derived())
}

pub(super) fn share_of_played(ledger: &Ledger, games: usize) -> String {
    let played = ledger.counted_of(None).iter().filter(|game| !game.is_derived()).count();
    format!("{games} of the {}", count(played, "played game"))
}

/// Every decision is written here, so that none can set games aside unless the user asked for it.
fn record(
    ledger: &mut Ledger,
    decision: Entry,
    pair_again: bool,
    reporter: &dyn Reporter,
) -> Result<()> {
    let set_aside = ledger.games_set_aside_by(&decision)?;
    let share = (set_aside > 0).then(|| share_of_played(ledger, set_aside));
    if let Some(share) = &share
        && !pair_again
    {
        refuse!(
            "later rounds would have to be paired again, which sets aside {share}, so nothing was changed; to go ahead, add --pair-again"
        );
    }
    Journal::new(ledger.folder()).append(&[decision])?;
    if let Some(share) = share {
        reporter
            .note(&format!("Set aside {share}. `testgame export --replaced` still gives them."));
    }
    ledger.refresh()?;
    let plan = ledger.plan();
    if let games @ 1.. = plan.games() - plan.played(ledger.results()).count() as u64 {
        reporter.note(&format!(
            "Still to play: {}. Go on with: testgame {} --out {}",
            count(games as usize, "game"),
            ledger.tournament().policy().command,
            shell_word(&ledger.folder().shown)
        ));
    }
    publish_unless_running(ledger)
}
