//! Round-robin groups, whose best go on to a knockout.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kind::{Parameter, ScheduleKind};
use super::plan::{Field, Plan};
use super::tally::{Tally, rank};
use super::{first_moves, group_mates, knockout, round_robin};
use crate::support::{Refusal, refuse};

/// Round-robin groups, whose best go on to a knockout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Groups {
    pub groups: usize,
    pub advance: usize,
}

impl ScheduleKind for Groups {
    fn usual(entrants: usize) -> Self {
        Groups { groups: entrants.div_ceil(6).max(2), advance: 2.min(entrants / 2) }
    }

    fn name(&self) -> Option<&'static str> {
        Some("groups")
    }

    fn about(&self) -> Option<&'static str> {
        Some("Round-robin groups that lead to a knockout")
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let groups = "How many groups there are [default: one for every six entrants]";
        let advance = "How many of each group go on to the knockout [default: 2]";
        vec![
            Parameter { key: "groups", about: groups, value: &mut self.groups },
            Parameter { key: "advance", about: advance, value: &mut self.advance },
        ]
    }

    fn check(&self, entrants: usize) -> Result<(), Refusal> {
        let Groups { groups, advance } = *self;
        if groups * advance.max(2) > entrants || groups * advance < 2 {
            refuse!(
                "{entrants} entrants cannot make {groups} groups of two or more that send {advance} each to a knockout; change --groups or --advance"
            );
        }
        Ok(())
    }

    fn rounds(&self, entrants: usize) -> u64 {
        u64::from(entrants.ilog2()) + 2
    }

    fn has_group_stage(&self) -> bool {
        true
    }

    fn plan(&self, field: &Field) -> Plan {
        let (seeds, count, advance) = (field.everyone(), self.groups, self.advance);
        let mut groups = vec![Vec::new(); count];
        for (place, &entrant) in seeds.iter().enumerate() {
            // Dealing back and forth spreads the strong seeds evenly.
            let (pass, offset) = (place / count, place % count);
            groups[if pass % 2 == 0 { offset } else { count - 1 - offset }].push(entrant);
        }
        let mut matches: Vec<_> =
            groups.iter().flat_map(|group| round_robin::every_pair(field, group)).collect();
        first_moves::alternate(field, &groups, &mut matches);
        let mut plan = Plan { matches, ..Plan::default() };

        let tallies = Tally::of(seeds.len(), plan.played(field.results));
        let still_in = |entrant| i64::from(!field.withdrawn.contains(&entrant));
        let in_order = |group: &Vec<usize>| -> Vec<usize> {
            let ranked = rank(group, &tallies, still_in, plan.played(field.results));
            ranked.into_iter().map(|(entrant, _)| entrant).collect()
        };
        plan.groups = groups.iter().map(in_order).collect();

        if field.are_over(&plan.matches) {
            let qualified = if field.rules.is_plain() {
                group_mates::apart_in_first_round(&plan.groups, advance)
            } else {
                group_mates::far_apart(&plan.groups, advance)
            };
            let finals = knockout::bracket(field, &qualified, &plan.matches);
            plan.matches.extend(finals.matches);
            plan.bracket = finals.bracket;
            plan.later_games = finals.later_games;
        } else {
            let qualified: usize = groups.iter().map(|group| group.len().min(advance)).sum();
            plan.later_games = (qualified as u64 - 1) * u64::from(field.games_per_pair);
        }
        plan
    }
}
