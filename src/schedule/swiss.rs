//! Swiss rounds: like scores meet, nobody meets twice, and nobody sits out twice.

use std::cmp::Reverse;
use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::first_moves::Leads;
use super::kind::{Parameter, ScheduleKind};
use super::plan::{Field, Plan};
use super::tally::Tally;
use crate::support::{Refusal, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Swiss {
    pub rounds: usize,
}

impl ScheduleKind for Swiss {
    /// Enough rounds to find one winner.
    fn usual(entrants: usize) -> Self {
        Swiss { rounds: entrants.next_power_of_two().ilog2() as usize }
    }

    fn name(&self) -> Option<&'static str> {
        Some("swiss")
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let about = "The rounds of a Swiss [default: enough to find a winner]";
        vec![Parameter { key: "rounds", about, value: &mut self.rounds }]
    }

    fn check(&self, entrants: usize) -> Result<(), Refusal> {
        let most = most_rounds(entrants);
        if self.rounds > most {
            refuse!(
                "{entrants} entrants can be sure of only {most} Swiss rounds without a rematch; lower --rounds, or play a round robin"
            );
        }
        Ok(())
    }

    fn rounds(&self, _: usize) -> u64 {
        self.rounds as u64
    }

    fn pairings_outlast_rulings(&self) -> bool {
        true
    }

    fn plan(&self, field: &Field) -> Plan {
        let (count, rounds) = (field.names.len(), self.rounds as u32);
        // In an odd field, meeting this extra entrant is the bye.
        let nobody = count;
        let mut plan = Plan::default();
        let mut met = HashSet::new();
        let mut leads = Leads::after(field, &[]);
        for round in 1..=rounds {
            if !field.are_over(&plan.matches) {
                let unpaired = u64::from(rounds - round + 1) * (count / 2) as u64;
                plan.later_games = unpaired * u64::from(field.games_per_pair);
                break;
            }
            let mut order = pairing_order(field, &plan, round);
            if count % 2 == 1 {
                order.push(nobody);
            }
            let may_meet = |one, other| !met.contains(&[one, other]);
            let stay_balanced =
                |one: usize, other| one.max(other) == nobody || leads.stay_balanced(one, other);
            for [one, other] in pair_up(order, may_meet, stay_balanced) {
                met.extend([[one, other], [other, one]]);
                if one.max(other) == nobody {
                    plan.byes.push(one.min(other));
                } else {
                    plan.matches.push(leads.pairing(field, round, [one, other]));
                }
            }
        }
        plan
    }
}

/// The most rounds that are sure to need no rematch. Until then everyone still has half of the
/// field to meet, so by Dirac's theorem a pairing exists.
pub fn most_rounds(entrants: usize) -> usize {
    entrants.div_ceil(2)
}

/// Orders the entrants by score, and interleaves the top and bottom halves of each score group.
fn pairing_order(field: &Field, so_far: &Plan, round: u32) -> Vec<usize> {
    let scores = so_far.fixtures().map(|fixture| (fixture, field.score_before(round, fixture)));
    let mut tallies = Tally::of(field.names.len(), scores);
    for &entrant in &so_far.byes {
        tallies[entrant].half_points += 2 * u64::from(field.games_per_pair);
    }
    let mut by_score: Vec<usize> = (0..tallies.len()).collect();
    by_score.sort_by_key(|&entrant| Reverse(tallies[entrant].half_points));
    let mut order = Vec::new();
    for group in
        by_score.chunk_by(|&one, &other| tallies[one].half_points == tallies[other].half_points)
    {
        let (top, bottom) = group.split_at(group.len() / 2);
        order.extend(top.iter().zip(bottom).flat_map(|(&one, &other)| [one, other]));
        order.extend(bottom.get(top.len()));
    }
    order
}

/// Pairs each entrant with the nearest one that it may meet. An opponent with whom the first moves
/// stay balanced is preferred.
fn pair_up(
    mut waiting: Vec<usize>,
    may_meet: impl Fn(usize, usize) -> bool,
    stay_balanced: impl Fn(usize, usize) -> bool,
) -> Vec<[usize; 2]> {
    let (mut pairs, mut stranded) = (Vec::new(), Vec::new());
    while !waiting.is_empty() {
        let one = waiting.remove(0);
        let suited =
            waiting.iter().position(|&other| may_meet(one, other) && stay_balanced(one, other));
        match suited.or_else(|| waiting.iter().position(|&other| may_meet(one, other))) {
            Some(nearest) => pairs.push([one, waiting.remove(nearest)]),
            None => stranded.push(one),
        }
    }
    // The two left over have already met, so they swap partners with the lowest pair that allows
    // it. Within `most_rounds` there always is one.
    for two in stranded.chunks(2) {
        let mut both_ways =
            pairs.iter().enumerate().rev().flat_map(|(at, &[x, y])| [(at, x, y), (at, y, x)]);
        let split = both_ways.find(|&(_, x, y)| may_meet(two[0], x) && may_meet(two[1], y));
        if let Some((at, x, y)) = split {
            pairs[at] = [x, two[0]];
            pairs.push([y, two[1]]);
        }
    }
    pairs
}
