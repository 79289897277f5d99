//! Decides who is new to a tournament and who is built again. Any other change is refused.

use std::path::Path;

use anyhow::Result;

use crate::entrants::read::{
    EntrantReader, PendingBuild, check_unchanged, enrol, keep_moves, no_longer_listed,
};
use crate::entrants::{Source, Submission};
use crate::model::{
    ClassSettings, Entrant, Ladder, MAX_ENTRANTS, Origin, Rubric, Student, Tournament,
};
use crate::store::Ledger;
use crate::support::{Refusal, list, quote, refuse};

#[derive(Default)]
pub struct Enrolment {
    /// The entrants that the folder already has.
    pub entrants: Vec<Entrant>,
    /// The late entrants and the reruns.
    pub changes: Vec<PendingBuild>,
    /// Entrants that were read again, and are built again only if they have changed.
    pub read_again: Vec<PendingBuild>,
    /// Reruns that an earlier command began. They are built again only if this host cannot run
    /// them.
    pub under_way: Vec<PendingBuild>,
    /// Whether all of `read_again` is built even if unchanged, so that every game is played again.
    pub replays: bool,
    /// The teams that have left their roster or class, and have not been withdrawn.
    pub unlisted: Vec<String>,
    /// The ladder with this run's round in it, if the run is a ladder's.
    pub ladder: Option<Ladder>,
    /// The rubric to play by, if the run is an autograder's.
    pub rubric: Option<Rubric>,
}

impl Enrolment {
    /// Enrols for a plain tournament. Each of `reruns` is a name, or `NAME=PATH` for a team that
    /// has moved. The teams that are built keep `exception` in place of the class's settings.
    pub fn read(
        arguments: &[String],
        reruns: &[String],
        exception: &ClassSettings,
        out: &Path,
        stored: Option<&Tournament>,
        reader: &mut EntrantReader,
    ) -> Result<Enrolment> {
        let (mut arguments, mut rerun_names) = (arguments.to_vec(), Vec::new());
        for typed in reruns {
            let is_a_name = stored.is_some_and(|stored| stored.named(typed).is_some());
            match typed.split_once('=').filter(|_| !is_a_name) {
                Some((name, _)) => {
                    rerun_names.push(name);
                    arguments.push(typed.clone());
                }
                None => rerun_names.push(typed),
            }
        }
        let mut submissions = reader.read_all(&arguments)?;
        for submission in &mut submissions {
            submission.alias = None;
        }
        refuse_attended(&submissions)?;
        let Some(stored) = stored else {
            let changes = enrol(&mut [], submissions, &[], exception)?;
            return Ok(Enrolment { changes, ..Enrolment::default() });
        };

        let reruns: Vec<_> =
            rerun_names.iter().map(|name| stored.find(name)).collect::<Result<_, _>>()?;
        let unlisted = still_playing(no_longer_listed(&stored.entrants, &submissions), out)?;
        let unlisted = unlisted.iter().map(|&at| stored.entrants[at].name().into()).collect();
        let mut entrants = stored.entrants.clone();
        let submissions = keep_moves(&mut entrants, submissions, &reruns, &mut reader.account);
        let mut changes = enrol(&mut entrants, submissions, &reruns, exception)?;
        let is_replaced =
            |changes: &[PendingBuild], at| changes.iter().any(|change| change.replaces == Some(at));
        let mut enrol_again = |at, reruns: &[usize]| {
            let again = Submission { alias: None, ..reader.read_again(&stored.entrants, at)? };
            enrol(&mut entrants, vec![again], reruns, exception)
        };
        for &at in &reruns {
            if !is_replaced(&changes, at) {
                changes.extend(enrol_again(at, &reruns)?);
            }
        }
        // A team that waits for the staff is tried again unasked, if its work can still be read.
        for (at, team) in stored.entrants.iter().enumerate() {
            let is_due = team.waits_for_staff() && !stored.policy().keeps_last_good_build;
            if is_due && !is_replaced(&changes, at) {
                changes.extend(enrol_again(at, &[]).unwrap_or_default());
            }
        }
        let kept = stored.entrants.iter().enumerate().filter(|(at, _)| !is_replaced(&changes, *at));
        kept.map(|(_, entrant)| entrant).try_for_each(check_unchanged)?;
        let mut under_way = Vec::new();
        if !reruns.is_empty() {
            let ledger = Ledger::open(out)?;
            under_way.extend(changes.extract_if(.., |change| is_under_way(change, &ledger)));
        }
        Ok(Enrolment { entrants, changes, under_way, unlisted, ..Enrolment::default() })
    }

    /// Enrols for a ladder or an autograder, in which any team may hand in a new version unasked.
    /// `entrants` are those that the folder has.
    pub fn renew(
        submissions: Vec<Submission>,
        mut entrants: Vec<Entrant>,
        out: &Path,
    ) -> Result<Enrolment> {
        refuse_attended(&submissions)?;
        let everyone: Vec<_> = (0..entrants.len()).collect();
        let all = enrol(&mut entrants, submissions, &everyone, &ClassSettings::default())?;
        let (read_again, changes): (Vec<_>, _) =
            all.into_iter().partition(|one| one.replaces.is_some());
        let is_unread = |at: &usize| read_again.iter().all(|one| one.replaces != Some(*at));
        let unread = still_playing(everyone.into_iter().filter(is_unread).collect(), out)?;
        unread.iter().try_for_each(|&at| check_unchanged(&entrants[at]))?;
        let unlisted = unread.iter().map(|&at| entrants[at].team().into()).collect();
        Ok(Enrolment { entrants, changes, read_again, unlisted, ..Enrolment::default() })
    }

    /// The submissions that replace no entrant.
    fn newcomers(&self) -> impl Iterator<Item = &Submission> {
        let new = self.changes.iter().filter(|change| change.replaces.is_none());
        new.map(|change| &change.submission)
    }

    /// The names of all entrants, old and new.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(Entrant::name).chain(self.newcomers().map(|one| &*one.name))
    }

    /// Every team, old and new, by its real name and with its members.
    pub fn teams(&self) -> Vec<(&str, &[Student])> {
        let late = self.newcomers().map(|one| (&*one.name, &*one.members));
        self.entrants.iter().map(|one| (one.team(), &*one.members)).chain(late).collect()
    }

    /// The origins of the new entrants that are neither built in nor a rubric's opponents.
    pub fn new_students(&self, tournament: &Tournament) -> Vec<&Origin> {
        let programs = self.newcomers().filter(|one| !matches!(one.source, Source::Builtin(_)));
        programs.filter(|one| !tournament.is_staff(&one.name)).map(|one| &one.origin).collect()
    }

    /// Counts the entrants, old and new. Refuses too few, too many, and any that come too late.
    pub fn headcount(&self, out: &Path, stored: Option<&Tournament>) -> Result<usize, Refusal> {
        let late: Vec<_> = self.newcomers().map(|one| &one.name).collect();
        let is_closed =
            stored.is_some_and(|stored| !stored.settings.schedule.kind().has_fixed_pairs());
        match self.entrants.len() + late.len() {
            _ if is_closed && !late.is_empty() => refuse!(
                "{} cannot join, since that would change everyone's pairings; give another --out",
                list(late.iter().map(quote))
            ),
            0 => refuse!(
                "there are no entrants, and no tournament in {} to go on with; name the entrants",
                out.display()
            ),
            1 => refuse!(
                "{} is the only entrant, and a tournament needs two; add another, such as SimplePlayer",
                quote(late[0])
            ),
            entrants if entrants > MAX_ENTRANTS => refuse!(
                "there are more than {MAX_ENTRANTS} entrants, which is the limit; split the class"
            ),
            entrants => Ok(entrants),
        }
    }
}

fn refuse_attended(submissions: &[Submission]) -> Result<(), Refusal> {
    let attended = submissions.iter().find_map(|submission| submission.source.attended());
    if let Some(who) = attended {
        refuse!("{who} cannot enter a tournament; use `testgame play`");
    }
    Ok(())
}

/// Leaves out the entrants that are withdrawn.
pub(super) fn still_playing(mut entrants: Vec<usize>, out: &Path) -> Result<Vec<usize>> {
    if !entrants.is_empty() {
        let ledger = Ledger::open(out)?;
        entrants.retain(|&at| ledger.withdrawal(at).is_none());
    }
    Ok(entrants)
}

/// Whether this rerun was begun earlier and still has games missing. Repeating the command then
/// goes on with it, and does not begin another.
fn is_under_way(change: &PendingBuild, ledger: &Ledger) -> bool {
    let Some(at) = change.replaces else { return false };
    let entrant = &ledger.tournament().entrants[at];
    let is_same = entrant.problem().is_none()
        && entrant.origin.fingerprint == change.submission.origin.fingerprint;
    let plan = ledger.plan();
    is_same
        && ledger.tournament().reruns_of(at) > 0
        && plan.fixtures().any(|game| game.pair.contains(&at) && ledger.is_missing(game))
}
