//! Schedules whose pairs are known from the start: round robin, gauntlet and groups.

use super::{Field, Match, Plan, Tally, knockout, rank};

/// Goes round the circle of entrants in steps of 1, then 2, and so on. Everyone's count of games
/// then stays level as the run goes, and each match shares an entrant, and a cell, with the last.
pub fn round_robin(field: &Field, entrants: &[usize]) -> Vec<Match> {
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

pub fn gauntlet(field: &Field, entrants: &[usize], challengers: usize) -> Plan {
    let (challengers, others): (Vec<usize>, Vec<usize>) =
        entrants.iter().partition(|&&entrant| entrant < challengers);
    let pairs = others.iter().flat_map(|&other| challengers.iter().map(move |&one| [one, other]));
    Plan { matches: pairs.map(|pair| field.pairing(0, pair)).collect(), ..Plan::default() }
}

pub fn groups(field: &Field, seeds: &[usize], count: usize, advance: usize) -> Plan {
    let mut groups = vec![Vec::new(); count];
    for (place, &entrant) in seeds.iter().enumerate() {
        // Dealing back and forth spreads the strong seeds evenly.
        let (pass, offset) = (place / count, place % count);
        groups[if pass % 2 == 0 { offset } else { count - 1 - offset }].push(entrant);
    }
    let matches = groups.iter().flat_map(|group| round_robin(field, group)).collect();
    let mut plan = Plan { matches, ..Plan::default() };

    let tallies = Tally::of(seeds.len(), plan.played(field.results));
    let still_in = |entrant| i64::from(!field.withdrawn.contains(&entrant));
    let in_order = |group: &Vec<usize>| -> Vec<usize> {
        let ranked = rank(group, &tallies, still_in, plan.played(field.results));
        ranked.into_iter().map(|(entrant, _)| entrant).collect()
    };
    plan.groups = groups.iter().map(in_order).collect();

    let qualified = qualifiers(&plan.groups, advance);
    if field.are_over(&plan.matches) {
        let finals = knockout::plan(field, &qualified);
        plan.matches.extend(finals.matches);
        (plan.bracket, plan.later_games) = (finals.bracket, finals.later_games);
    } else {
        plan.later_games = (qualified.len() as u64 - 1) * u64::from(field.games_per_pair());
    }
    plan
}

/// Winners first, then runners-up, so arranged that group mates do not meet again at once.
fn qualifiers(groups: &[Vec<usize>], advance: usize) -> Vec<usize> {
    let places =
        (0..advance).flat_map(|place| groups.iter().filter_map(move |group| group.get(place)));
    let mut seeds: Vec<usize> = places.copied().collect();
    let group_of = |entrant: usize| groups.iter().position(|group| group.contains(&entrant));
    let last = seeds.len().next_power_of_two() - 1;
    for lower in last.div_ceil(2)..seeds.len() {
        if group_of(seeds[lower]) == group_of(seeds[last - lower]) && groups.len() > 1 {
            let neighbour = if lower + 1 < seeds.len() { lower + 1 } else { lower - 1 };
            seeds.swap(lower, neighbour);
        }
    }
    seeds
}
