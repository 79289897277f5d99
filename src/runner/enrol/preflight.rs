//! Tells a host that cannot run an entrant from a bot that has stopped starting by itself.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use bots::game::Seat;

use super::host_record::HostRecord;
use crate::entrants::ProgramFiles;
use crate::model::{Contestant, Entrant, Launch};
use crate::process::{Cores, Exit, host_name};
use crate::referee::fault::Fault;
use crate::referee::{Played, Purpose, Unobserved};
use crate::runner::event::Reporter;
use crate::runner::setup::Setup;
use crate::store::Ledger;
use crate::support::threads::in_parallel;
use crate::support::{interrupt, printable, quote};

/// A bot that fails to start only now and then must not pass for a broken host.
const TRIES: usize = 5;

/// The entrants whose games this host cannot play, by position, each with the cause.
pub type Held = BTreeMap<usize, anyhow::Error>;

/// Starts an entrant in the first seat, and ends it once it is ready.
pub fn start_once(setup: &Setup, entrant: &Entrant, opening: &[String]) -> Result<Played> {
    let nobody = Contestant { name: String::new(), build: String::new(), launch: Launch::Human };
    let players = [ProgramFiles { entrant, root: &setup.root }.contestant(), nobody];
    setup.settings.game.play(
        &setup.game_spec(String::new(), players, opening.into()),
        &mut setup.launcher(Vec::new(), Purpose::StartOnly),
        &Unobserved,
    )
}

/// For each entrant, whether it is known to have started on some host.
pub fn have_started(ledger: &Ledger) -> Vec<bool> {
    let entrants = &ledger.tournament().entrants;
    let mut started: Vec<_> = entrants.iter().map(|entrant| entrant.starts == Some(true)).collect();
    for game in ledger.summaries().values().filter(|game| !game.is_derived()) {
        for (entrant, forfeited) in game.fixture.seats().into_iter().zip(game.score.forfeited) {
            started[entrant] |= !forfeited;
        }
    }
    started
}

/// Finds the entrants that this host cannot run, among those that have games left and are not
/// `skipped`.
pub fn find_held(
    setup: &Setup,
    ledger: &Ledger,
    skipped: &[usize],
    reporter: &dyn Reporter,
) -> Result<Held> {
    let (plan, started) = (ledger.plan(), have_started(ledger));
    let mut has_games = vec![plan.later_games > 0; started.len()];
    for one in plan.matches.iter().filter(|one| one.fixtures().any(|game| ledger.is_missing(game)))
    {
        for entrant in one.pair {
            has_games[entrant] = true;
        }
    }
    let is_due =
        |&at: &usize| has_games[at] && !skipped.contains(&at) && ledger.withdrawal(at).is_none();
    let due = (0..started.len()).filter(is_due).collect();
    let check = |_, at: usize| {
        let entrant = &ledger.tournament().entrants[at];
        let cause = require_working_host(setup, entrant, started[at]).err();
        interrupt::check()?;
        if let Some(cause) = &cause {
            reporter.warn(&format!("the games of {} have to wait: {cause:#}", entrant.team()));
        }
        Ok(cause.map(|cause| (at, cause)))
    };
    Ok(in_parallel(due, Cores::capacity(), check)?.into_iter().flatten().collect())
}

/// Fails if the entrant's files have changed, or if this host is to blame for its not starting. The
/// host is blamed only if the bot `has_started` before, and the host may differ in something it
/// used.
pub fn require_working_host(setup: &Setup, entrant: &Entrant, has_started: bool) -> Result<()> {
    let files = ProgramFiles { entrant, root: &setup.root };
    if !setup.settings.isolation.keep_files {
        files.require_as_built()?;
    } else if files.is_there() && !files.is_as_built() {
        // The bot has written to its folder, and may have broken itself.
        return Ok(());
    }
    files.require_runnable()?;
    if !has_started || !matches!(entrant.contestant.launch, Launch::Program(_)) {
        return Ok(());
    }
    let record = HostRecord::read(setup, entrant);
    let difference = record.as_ref().map(|record| record.difference(setup));
    let is_same_processor = record.is_some_and(|record| record.is_of_this_processor());
    if difference == Some(None) && is_same_processor && !files.has_been_moved() {
        return Ok(());
    }
    let mut played = start_once(setup, entrant, &[])?;
    for _ in 1..TRIES {
        if matches!(played.faults[Seat::First], None | Some(Fault::InitTimeout)) {
            break;
        }
        played = start_once(setup, entrant, &[])?;
    }
    let Some(fault) = &played.record.players[Seat::First].fault else { return Ok(()) };
    files.require_not_moved()?;
    let lacks_instruction =
        played.traces[Seat::First].exit.is_some_and(Exit::is_illegal_instruction);
    // Without a sandbox a bot can read anything, so a wrong answer shows no change to the host.
    let is_own_answer = !setup.settings.isolation.isolate
        && matches!(played.faults[Seat::First], Some(Fault::BadReply { .. }));
    let evidence = match difference {
        Some(Some(difference)) => format!(", where {difference}"),
        Some(None) if lacks_instruction && !is_same_processor => ", whose processor differs".into(),
        Some(None) => return Ok(()),
        None if is_own_answer => return Ok(()),
        // With no record of the host, the bot gets the benefit of the doubt.
        None => String::new(),
    };
    let last_words = played.logs[Seat::First].trim_end().lines().last();
    bail!(
        "{} has started before, but does not on {}{evidence}: {}{}; mend the host or, if the bot is at fault, {}",
        quote(entrant.name()),
        host_name(),
        fault.detail.trim_end_matches('.'),
        last_words.map(|line| format!(" ({})", printable(line))).unwrap_or_default(),
        files.rebuild()
    )
}
