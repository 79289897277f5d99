//! What makes a tournament a ladder: rounds, aliases, and versions that take over only if they
//! build.
//!
//! A ladder is an ordinary results folder that is enrolled again for each round, so only the games
//! of changed teams are missing. Start at the `enrol` method of [`LadderRound`].

mod aliases;
mod versions;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::enrol::contest::{Contest, Run};
use super::enrol::enrolment::Enrolment;
use super::enrol::renewal::Built;
use super::event::Reporter;
use super::signals;
use crate::entrants::read::EntrantReader;
use crate::model::{ClassSettings, Policy, Round, Settings, Tournament, now_ms};
use crate::store::{Folder, Ledger};
use crate::support::interrupt::Interrupted;
use crate::support::{refuse, without_credentials};

/// The contest of one round of `testgame ladder`.
pub struct LadderRound {
    /// Whether teams get aliases. `None` if the user did not say.
    pub aliases: Option<bool>,
}

impl Contest for LadderRound {
    fn policy(&self) -> Policy {
        Policy::LADDER
    }

    /// Reads every team, and begins a new round if the last one is over. An unfinished round goes
    /// on instead, and takes in what has changed since it began.
    fn enrol(
        &self,
        run: Run,
        _: &ClassSettings,
        reader: &mut EntrantReader,
        reporter: &dyn Reporter,
    ) -> Result<Enrolment> {
        let Run { arguments, out, stored, .. } = run;
        if stored.is_some_and(|stored| stored.ladder.is_none()) {
            refuse!(
                "{} holds a tournament, and a ladder needs a folder of its own; give another --out",
                out.display()
            );
        }
        let mut ladder = stored.and_then(|stored| stored.ladder.clone()).unwrap_or_default();
        if stored.is_some() && self.aliases.is_some_and(|on| on != ladder.aliases) {
            refuse!(
                "--aliases is chosen when a ladder begins, since games are stored by name; leave it out, or give another --out"
            );
        }
        ladder.aliases |= self.aliases == Some(true);
        let known = stored.into_iter().flat_map(|stored| &stored.entrants);
        reader.known_teams = known.map(|entrant| entrant.team().into()).collect();
        if !arguments.is_empty() {
            ladder.sources = sources(arguments, ladder.sources, reader)?;
        }
        let entrants = stored.map(|stored| stored.entrants.clone()).unwrap_or_default();
        let mut enrolment = Enrolment::renew(reader.read_sources(&ladder.sources)?, entrants, out)?;
        for (argument, _) in &mut ladder.sources {
            *argument = without_credentials(argument);
        }
        aliases::assign(&mut enrolment, &ladder, reporter)?;
        ladder.rounds.extend(match stored {
            None => Some(Round { began_at_ms: now_ms(), game_reruns: 0 }),
            Some(_) => Ledger::open(out)?.next_round(),
        });
        Ok(Enrolment { ladder: Some(ladder), ..enrolment })
    }

    fn accept_settings(&self, settings: &Settings, enrolment: &mut Enrolment) -> Result<()> {
        if !settings.schedule.kind().has_fixed_pairs() {
            refuse!(
                "a ladder keeps the games of teams that have not changed, which this schedule cannot; use round-robin or gauntlet"
            );
        }
        aliases::hide_order(enrolment, settings.schedule);
        Ok(())
    }

    fn enter(
        &self,
        tournament: &mut Tournament,
        built: Vec<Built>,
        _: bool,
        folder: &Folder,
        reporter: &dyn Reporter,
    ) -> Result<Vec<usize>> {
        versions::enter(tournament, built, folder, reporter)
    }

    fn tidy(&self, tournament: &Tournament, folder: &Folder) {
        versions::remove_old_builds(tournament, folder);
    }
}

/// Gives the sources to read from now on: the typed `arguments`, and each `earlier` source that can
/// still be read and shares no team with them. Each comes with the folder that it was typed in.
fn sources(
    arguments: &[String],
    mut earlier: Vec<(String, PathBuf)>,
    reader: &mut EntrantReader,
) -> Result<Vec<(String, PathBuf)>> {
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let typed: Vec<_> = arguments.iter().map(|argument| (argument.clone(), here.clone())).collect();
    earlier.retain(|source| !typed.contains(source));
    if !earlier.is_empty() {
        let named: Vec<_> = typed.iter().filter_map(|one| reader.names_in(one)).flatten().collect();
        let is_apart = |teams: Vec<String>| teams.iter().all(|team| !named.contains(team));
        earlier.retain(|source| reader.names_in(source).is_some_and(is_apart));
    }
    Ok([typed, earlier].concat())
}

/// Waits between rounds. Fails if the user stops the ladder meanwhile.
pub fn wait_until(next: Instant) -> Result<(), Interrupted> {
    while !signals::is_stopping() {
        match next.checked_duration_since(Instant::now()) {
            Some(left) => std::thread::sleep(left.min(Duration::from_millis(100))),
            None => return Ok(()),
        }
    }
    Err(Interrupted)
}
