//! The conditions that a tournament's games are played under, and whether its bots can meet them.

use std::path::Path;
use std::sync::{Arc, Once};

use anyhow::Result;

use super::in_parallel;
use crate::entrants;
use crate::games::AnyGame;
use crate::model::spec::{Contestant, GameSpec, Launch};
use crate::model::tournament::{Entrant, Settings};
use crate::process::Mechanisms;
use crate::referee::fault::Fault;
use crate::referee::{Conditions, Launcher, Unobserved};
use crate::support::error::refuse;
use crate::support::output::warn;
use crate::support::text::{list, quote};

/// The isolation to use. It says once what this machine cannot enforce.
pub fn isolation(wanted: bool) -> Result<Mechanisms> {
    static SAID: Once = Once::new();
    if !wanted {
        return Ok(Mechanisms::NONE);
    }
    let mechanisms = Mechanisms::available()?;
    let open = mechanisms.not_enforced();
    if !open.is_empty() {
        SAID.call_once(|| {
            warn(&format!("not enforced on this machine: {} (see docs/isolation.md)", list(open)))
        });
    }
    Ok(mechanisms)
}

pub fn conditions(root: &Path, settings: &Settings, entrants: &[Entrant]) -> Result<Conditions> {
    Ok(Conditions {
        mechanisms: isolation(settings.isolate)?,
        freeze: !settings.ponder,
        hidden: Arc::new(entrants::hidden_paths(
            root,
            entrants.iter().map(|entrant| &entrant.origin),
        )),
        root: root.to_owned(),
        keep_files: settings.keep_files,
        ..Conditions::default()
    })
}

/// Starts each program once, because only its ready line tells whether it accepts openings.
pub fn refuse_openings_unless_accepted(
    game: &dyn AnyGame,
    settings: &Settings,
    conditions: &Conditions,
    entrants: &[&Entrant],
    jobs: usize,
) -> Result<()> {
    let mut openings =
        settings.openings.iter().map(|opening| game.read_moves(&settings.rules, opening));
    let is_unfinished = |moves: &Vec<String>| {
        game.movers(&settings.rules, moves).is_ok_and(|movers| movers.len() > moves.len())
    };
    let Some(opening) = openings.by_ref().flatten().find(is_unfinished) else { return Ok(()) };
    let programs =
        entrants.iter().filter(|entrant| matches!(entrant.contestant.launch, Launch::Program(_)));
    let refusals = in_parallel(programs.collect(), jobs, |_, entrant| {
        let nobody =
            Contestant { name: String::new(), build: String::new(), launch: Launch::Human };
        let spec = GameSpec {
            id: String::new(),
            rules: settings.rules.clone(),
            limits: settings.limits,
            seed: settings.seed,
            opening: opening.clone(),
            players: [entrant.contestant.clone(), nobody],
        };
        let mut launcher = Launcher::new(Conditions {
            stop_when_ready: true,
            keep_files: false,
            ..conditions.clone()
        });
        Ok(match game.play(&spec, &mut launcher, &Unobserved)?.faults {
            [Some(Fault::NoOpenings { how_to_opt_in }), _] => {
                Some((quote(entrant.name()), how_to_opt_in))
            }
            _ => None,
        })
    })?;
    let refusals: Vec<_> = refusals.into_iter().flatten().collect();
    if let Some((_, how_to_opt_in)) = refusals.first() {
        let names = list(refusals.iter().map(|(name, _)| name));
        refuse!(
            "openings were asked for, but {names} cannot start from one; leave them out or, {how_to_opt_in}"
        );
    }
    Ok(())
}
