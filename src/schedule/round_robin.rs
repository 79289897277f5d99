//! Every pair meets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::first_moves;
use super::fixture::Match;
use super::kind::ScheduleKind;
use super::plan::{Field, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct RoundRobin {}

impl ScheduleKind for RoundRobin {
    fn usual(_: usize) -> Self {
        RoundRobin {}
    }

    fn name(&self) -> Option<&'static str> {
        Some("round-robin")
    }

    fn has_fixed_pairs(&self) -> bool {
        true
    }

    fn has_every_pair(&self) -> bool {
        true
    }

    fn treats_students_alike(&self) -> bool {
        true
    }

    fn plan(&self, field: &Field) -> Plan {
        let mut matches = every_pair(field, &field.remaining());
        first_moves::alternate(field, &[field.everyone()], &mut matches);
        Plan { matches, ..Plan::default() }
    }
}

/// Pairs each entrant with the one 1 step further round a circle, then 2 steps, and so on.
/// Everyone's count of games stays level during the run, and a match can reuse a sandbox of the one
/// before.
pub fn every_pair(field: &Field, entrants: &[usize]) -> Vec<Match> {
    let count = entrants.len();
    let mut matches = Vec::new();
    for step in 1..=count / 2 {
        let mut visited = vec![false; count];
        for mut at in 0..count {
            while !std::mem::replace(&mut visited[at], true) {
                let next = (at + step) % count;
                // Halfway round, the way there and the way back are the same pair.
                if step * 2 < count || at < next {
                    matches.push(field.pairing(0, [entrants[at], entrants[next]]));
                }
                at = next;
            }
        }
    }
    matches
}
