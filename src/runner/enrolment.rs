//! Decides who is new to a tournament and who is built again. Any other change is refused.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::refusal::Refusal;
use crate::entrants::read::{Change, Reader, check_unchanged, enrol, no_longer_listed};
use crate::model::tournament::{Entrant, MAX_ENTRANTS, Tournament};
use crate::store::Ledger;

pub struct Enrolment {
    /// The entrants that the folder already has.
    pub entrants: Vec<Entrant>,
    /// The late entrants and the reruns.
    pub changes: Vec<Change>,
    /// Reruns that an earlier command began. They only go on, as long as their builds can start.
    pub under_way: Vec<Change>,
    /// The teams that have left their roster or class, and have not been withdrawn.
    pub unlisted: Vec<String>,
}

impl Enrolment {
    /// Each of `reruns` is a name, or `NAME=PATH` for a team that has moved.
    pub fn read(
        arguments: &[String],
        reruns: &[String],
        out: &Path,
        stored: Option<&Tournament>,
        reader: &mut Reader,
    ) -> Result<Enrolment> {
        let (mut arguments, mut rerun_names) = (arguments.to_vec(), Vec::new());
        for typed in reruns {
            let is_a_name = stored.is_some_and(|stored| stored.position(typed).is_some());
            let moved = typed.split_once('=').filter(|_| !is_a_name);
            rerun_names.push(moved.map_or(typed.as_str(), |(name, _)| name));
            arguments.extend(moved.map(|_| typed.clone()));
        }
        let submissions = reader.read_all(&arguments)?;
        if let Some(who) = submissions.iter().find_map(|submission| submission.source.attended()) {
            bail!(Refusal::AttendedInTournament(who));
        }
        let Some(stored) = stored else {
            ensure!(reruns.is_empty(), Refusal::NothingToRerun(out.into()));
            return Ok(Enrolment {
                entrants: Vec::new(),
                changes: enrol(&mut [], submissions, &[])?,
                under_way: Vec::new(),
                unlisted: Vec::new(),
            });
        };

        let reruns: Vec<_> =
            rerun_names.iter().map(|name| stored.find(name)).collect::<Result<_, _>>()?;
        let mut unlisted = no_longer_listed(&stored.entrants, &submissions);
        if !unlisted.is_empty() {
            let ledger = Ledger::open(out)?;
            unlisted.retain(|&at| ledger.withdrawal(at).is_none());
        }
        let unlisted = unlisted.iter().map(|&at| stored.entrants[at].name().into()).collect();
        let mut entrants = stored.entrants.clone();
        let mut changes = enrol(&mut entrants, submissions, &reruns)?;
        let is_replaced =
            |changes: &[Change], at| changes.iter().any(|change| change.replaces == Some(at));
        for &at in &reruns {
            if !is_replaced(&changes, at) {
                let again = reader.read_again(&stored.entrants[at])?;
                changes.extend(enrol(&mut entrants, vec![again], &reruns)?);
            }
        }
        let kept = stored.entrants.iter().enumerate().filter(|(at, _)| !is_replaced(&changes, *at));
        kept.map(|(_, entrant)| entrant).try_for_each(check_unchanged)?;
        let mut under_way = Vec::new();
        if !reruns.is_empty() {
            let ledger = Ledger::open(out)?;
            under_way.extend(changes.extract_if(.., |change| is_under_way(change, &ledger)));
        }
        Ok(Enrolment { entrants, changes, under_way, unlisted })
    }

    /// How many entrants there will be, if that is a number that can play.
    pub fn headcount(&self, out: &Path, stored: Option<&Tournament>) -> Result<usize, Refusal> {
        let late = self.changes.iter().filter(|change| change.replaces.is_none());
        let mut late: Vec<_> = late.map(|change| change.submission.name.clone()).collect();
        let is_closed = stored.is_some_and(|stored| !stored.settings.schedule.has_fixed_pairs());
        match self.entrants.len() + late.len() {
            _ if is_closed && !late.is_empty() => Err(Refusal::CannotJoin(late)),
            0 => Err(Refusal::NoEntrants(out.into())),
            1 => Err(Refusal::OneEntrant(late.remove(0))),
            entrants if entrants > MAX_ENTRANTS => Err(Refusal::TooManyEntrants),
            entrants => Ok(entrants),
        }
    }
}

/// The same command goes on with a rerun that was interrupted, and does not begin another.
fn is_under_way(change: &Change, ledger: &Ledger) -> bool {
    let Some((at, entrant)) = change.replaces.map(|at| (at, &ledger.tournament.entrants[at]))
    else {
        return false;
    };
    let is_same = entrant.problem().is_none()
        && entrant.origin.fingerprint == change.submission.origin.fingerprint;
    let plan = ledger.plan();
    is_same
        && ledger.tournament.reruns_of(at) > 0
        && plan.fixtures().any(|game| game.pair.contains(&at) && ledger.is_missing(game))
}
