//! Single elimination. The best seeds get the byes, and the best two can meet only in the final.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::first_moves::Leads;
use super::fixture::Match;
use super::kind::ScheduleKind;
use super::plan::{Field, Plan, Tie};
use super::tally::Tally;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Knockout {}

impl ScheduleKind for Knockout {
    fn usual(_: usize) -> Self {
        Knockout {}
    }

    fn name(&self) -> Option<&'static str> {
        Some("knockout")
    }

    fn rounds(&self, entrants: usize) -> u64 {
        u64::from(entrants.ilog2()) + 2
    }

    fn plan(&self, field: &Field) -> Plan {
        bracket(field, &field.everyone(), &[])
    }
}

/// A knockout among `seeds`, of which the first is the best, after the `earlier` matches.
pub fn bracket(field: &Field, seeds: &[usize], earlier: &[Match]) -> Plan {
    let mut leads = Leads::after(field, earlier);
    let mut plan = Plan::default();
    let mut places: Vec<_> =
        seeding(seeds.len()).into_iter().map(|seed| seeds.get(seed).copied()).collect();
    let mut round_is_open = true;
    for round in 1..=places.len().ilog2() {
        let mut matches = Vec::new();
        let mut tie = |entrants: [Option<usize>; 2]| match entrants {
            [Some(one), Some(other)] if round_is_open => {
                matches.push(leads.pairing(field, round, [one, other]));
                decide(field, matches[matches.len() - 1], [one, other], seeds)
            }
            [lone, None] if round == 1 => Tie { entrants, winner: lone, ..Tie::default() },
            _ => Tie { entrants, ..Tie::default() },
        };
        let ties: Vec<Tie> = places.chunks(2).map(|pair| tie([pair[0], pair[1]])).collect();
        places = ties.iter().map(|tie| tie.winner).collect();
        round_is_open = places.iter().all(Option::is_some);
        plan.matches.extend(matches);
        plan.bracket.push(ties);
    }
    let unpaired = seeds.len() - 1 - plan.matches.len();
    plan.later_games = unpaired as u64 * u64::from(field.games_per_pair);
    plan
}

/// The seeds, counted from 0, in bracket order. For eight entrants that is 0 7 3 4 1 6 2 5.
pub fn seeding(entrants: usize) -> Vec<usize> {
    let mut order = vec![0];
    while order.len() < entrants {
        let last = order.len() * 2 - 1;
        order = order.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    order
}

/// Decides a tie by points, then by score difference, and then by seed.
fn decide(field: &Field, played: Match, entrants: [usize; 2], seeds: &[usize]) -> Tie {
    let tallies = Tally::of_match(played, field.results);
    let tally = |entrant| tallies[usize::from(entrant == played.pair[1])];
    let claim = |&entrant: &usize| {
        let seed = seeds.iter().position(|&seed| seed == entrant);
        (tally(entrant).half_points, tally(entrant).score_diff, Reverse(seed))
    };
    Tie {
        entrants: entrants.map(Some),
        points: entrants.map(|entrant| tally(entrant).points()),
        winner: entrants.into_iter().max_by_key(claim).filter(|_| field.are_over(&[played])),
    }
}
