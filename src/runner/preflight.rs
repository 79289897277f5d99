//! Starts an entrant without playing, to tell a host that cannot run it from a bot that is broken.
//!
//! The evidence is that the bot has started before: where it was entered, or in a stored game.

use anyhow::{Result, bail};

use super::parallel::in_parallel;
use super::setup::Setup;
use crate::entrants::ProgramFiles;
use crate::model::entrant::Entrant;
use crate::model::game::Seat;
use crate::model::spec::{Contestant, Launch};
use crate::process::{Cores, host_name, tools};
use crate::referee::fault::Fault;
use crate::referee::{Played, Purpose, Unobserved};
use crate::store::Ledger;
use crate::support::text::{printable, quote};

/// A bot that fails to start only now and then must not pass for a broken host.
const TRIES: usize = 5;

/// What a first start showed.
pub enum Start {
    Ready,
    RefusesOpenings { how_to_opt_in: &'static str },
    Failed,
}

fn files<'a>(setup: &'a Setup, entrant: &'a Entrant) -> ProgramFiles<'a> {
    ProgramFiles { entrant, root: &setup.root }
}

fn is_program(entrant: &Entrant) -> bool {
    matches!(entrant.contestant.launch, Launch::Program(_))
}

fn start_once(setup: &Setup, entrant: &Entrant, opening: &[String]) -> Result<Played> {
    let nobody = Contestant { name: String::new(), build: String::new(), launch: Launch::Human };
    let spec = setup.game_spec(
        String::new(),
        [files(setup, entrant).contestant(), nobody],
        opening.into(),
    );
    setup.settings.game.play(
        &spec,
        &mut setup.launcher(Vec::new(), Purpose::StartOnly),
        &Unobserved,
    )
}

/// Starts a new entrant. `None` if it is not a program. An error is the host's.
pub fn first_start(setup: &Setup, entrant: &Entrant, opening: &[String]) -> Result<Option<Start>> {
    if !is_program(entrant) {
        return Ok(None);
    }
    let interpreters = files(setup, entrant).require_runnable()?;
    Ok(Some(match start_once(setup, entrant, opening)?.faults[Seat::First] {
        None => Start::Ready,
        Some(Fault::NoOpenings { how_to_opt_in }) => Start::RefusesOpenings { how_to_opt_in },
        Some(_) => {
            interpreters
                .iter()
                .try_for_each(|tool| tools::require_working(tool, setup.mechanisms))?;
            Start::Failed
        }
    }))
}

/// For each entrant, whether it is known to have started on some host.
pub fn have_started(ledger: &Ledger) -> Vec<bool> {
    let entrants = &ledger.tournament.entrants;
    let mut started: Vec<_> = entrants.iter().map(|entrant| entrant.starts == Some(true)).collect();
    for game in ledger.summaries.values().filter(|game| !game.is_derived()) {
        for (entrant, forfeited) in game.fixture.seats().into_iter().zip(game.score.forfeited) {
            started[entrant] |= !forfeited;
        }
    }
    started
}

/// Fails unless this host can start every entrant that has games left. Those in `proved` are passed over.
pub fn require_all(setup: &Setup, ledger: &Ledger, proved: &[usize]) -> Result<()> {
    let (plan, started) = (ledger.plan(), have_started(ledger));
    let mut has_games = vec![plan.later_games > 0; started.len()];
    for one in plan.matches.iter().filter(|one| one.fixtures().any(|game| ledger.is_missing(game)))
    {
        one.pair.into_iter().for_each(|entrant| has_games[entrant] = true);
    }
    let is_due =
        |&at: &usize| has_games[at] && !proved.contains(&at) && ledger.withdrawal(at).is_none();
    let due = (0..started.len()).filter(is_due).collect();
    let require = |_, at: usize| require_one(setup, &ledger.tournament.entrants[at], started[at]);
    in_parallel(due, Cores::capacity(), require).map(drop)
}

/// Fails if the entrant's files are not as they were, or if it `has_started` but does not now.
pub fn require_one(setup: &Setup, entrant: &Entrant, has_started: bool) -> Result<()> {
    let files = files(setup, entrant);
    if !setup.settings.isolation.keep_files {
        files.require_as_built()?;
    } else if files.is_there() && !files.is_as_built() {
        // It has written to its folder, and may have broken itself.
        return Ok(());
    }
    files.require_runnable()?;
    if !has_started || !is_program(entrant) {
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
    // Without a sandbox it reads whatever it likes, so a wrong answer shows no change to the host.
    let is_confined = setup.settings.isolation.isolate;
    if !is_confined && matches!(played.faults[Seat::First], Some(Fault::BadReply { .. })) {
        return Ok(());
    }
    let last_words = played.logs[Seat::First].trim_end().lines().last();
    bail!(
        "{} has started before, but does not on {}: {}{}; mend the host or, if the bot is at fault, {}",
        quote(entrant.name()),
        host_name(),
        fault.detail.trim_end_matches('.'),
        last_words.map(|line| format!(" ({})", printable(line))).unwrap_or_default(),
        files.rebuild()
    )
}
