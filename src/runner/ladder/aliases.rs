//! Gives teams the names that they play under. Games are stored under these, so they never change.

use std::collections::HashSet;
use std::slice::from_ref;

use anyhow::Result;
use rand::seq::IndexedRandom;

use crate::entrants::Source;
use crate::entrants::read::recognise;
use crate::model::{Entrant, Ladder};
use crate::runner::enrol::enrolment::Enrolment;
use crate::runner::event::Reporter;
use crate::schedule::Schedule;
use crate::support::{quote, refuse};

const COLOURS: &str = "amber azure beige black blue bronze brown cobalt copper coral cream crimson cyan \
    golden green grey hazel indigo ivory jade khaki lemon lilac lime maroon mauve mint navy ochre olive \
    orange peach pearl pink plum purple red rose ruby russet sable saffron sage scarlet silver slate \
    tawny teal violet white";
const ANIMALS: &str = "badger beaver bison camel cheetah condor crane crow dingo dolphin eagle egret elk \
    falcon ferret finch fox gazelle gecko hare hawk heron ibex ibis jaguar jay kestrel koala lark lemur \
    leopard llama lynx marten mink moose narwhal newt ocelot orca oriole osprey otter owl panda panther \
    pelican penguin puffin puma quail raven robin salmon seal sparrow stoat swan tapir tiger toucan \
    turtle walrus wolf wombat wren yak zebra";

pub fn assign(enrolment: &mut Enrolment, ladder: &Ladder, reporter: &dyn Reporter) -> Result<()> {
    for change in &mut enrolment.read_again {
        let Some(known) = change.replaces.map(|at| &enrolment.entrants[at]) else { continue };
        if change.submission.alias.as_ref().is_some_and(|wanted| wanted != known.name()) {
            let (team, alias) = (quote(known.team()), quote(known.name()));
            reporter.warn(&format!(
                "{team} plays on as {alias}, since a ladder cannot change an alias"
            ));
        }
        change.submission.alias = known.real_name.as_ref().map(|_| known.name().into());
    }
    let teams = enrolment.entrants.iter().map(|entrant| entrant.team());
    let mut taken: HashSet<String> = enrolment.names().chain(teams).map(String::from).collect();
    let mut unnamed = Vec::new();
    for submission in enrolment.changes.iter_mut().map(|change| &mut change.submission) {
        // A team that could not be fetched has been shown under an alias already.
        let is_same_team = |one: &&Entrant| {
            one.real_name.is_some()
                && !enrolment.entrants.iter().any(|entered| entered.name() == one.name())
                && recognise(from_ref(*one), from_ref(submission))[0].is_some()
        };
        let shown = ladder.rejections().find(is_same_team);
        match submission.alias.clone().or(shown.map(|one| one.name().into())) {
            Some(alias) => {
                let is_free = alias == submission.name || taken.insert(alias.clone());
                if !is_free {
                    refuse!(
                        "{} cannot go by {}, which is another team's; give it another alias",
                        quote(&submission.name),
                        quote(alias)
                    );
                }
                submission.alias = Some(alias);
            }
            None if ladder.aliases && !matches!(submission.source, Source::Builtin(_)) => {
                unnamed.push(submission);
            }
            None => {}
        }
    }
    for submission in unnamed {
        submission.alias =
            std::iter::repeat_with(random_alias).find(|alias| taken.insert(alias.clone()));
    }
    Ok(())
}

/// Puts the new teams in the order of the names that they play under. A class is read in the order
/// of its real names, which would otherwise show in the order of the games and in who moves first.
pub fn hide_order(enrolment: &mut Enrolment, schedule: Schedule) {
    if enrolment.changes.iter().all(|change| change.submission.alias.is_none()) {
        return;
    }
    let challengers = schedule.kind().challengers().saturating_sub(enrolment.entrants.len());
    let challengers = challengers.min(enrolment.changes.len());
    let (first, others) = enrolment.changes.split_at_mut(challengers);
    for teams in [first, others] {
        teams
            .sort_by_key(|one| one.submission.alias.clone().unwrap_or(one.submission.name.clone()));
    }
}

/// The alias does not depend on the seed, so that nobody can work out whose it is.
fn random_alias() -> String {
    let pick = |words: &'static str| {
        let words: Vec<_> = words.split(' ').collect();
        words.choose(&mut rand::rng()).copied().unwrap_or_default()
    };
    format!("{}-{}", pick(COLOURS), pick(ANIMALS))
}
