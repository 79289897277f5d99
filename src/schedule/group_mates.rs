//! Seeds the qualifiers of groups into a knockout, keeping those of one group apart.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::knockout::seeding;

#[derive(Clone, Copy)]
struct Qualifier {
    entrant: usize,
    group: usize,
    /// The qualifier's place in its group, counted from 0.
    place: usize,
}

/// A line of the bracket. `None` is a bye.
type BracketLine = Option<Qualifier>;

/// Lists the qualifiers: the groups' winners first, then the runners-up, and so on.
fn by_place(groups: &[Vec<usize>], advance: usize) -> Vec<Qualifier> {
    let placed = |place: usize| {
        let groups = groups.iter().enumerate();
        groups.filter_map(move |(group, members)| {
            Some(Qualifier { entrant: *members.get(place)?, group, place })
        })
    };
    (0..advance).flat_map(placed).collect()
}

/// The seeds, best first, arranged so that group mates meet as late as they can. Qualifiers trade
/// seeds only if they had the same place in their groups.
pub fn far_apart(groups: &[Vec<usize>], advance: usize) -> Vec<usize> {
    let qualifiers = by_place(groups, advance);
    let order = seeding(qualifiers.len());
    let mut lines: Vec<BracketLine> =
        order.iter().map(|&seed| qualifiers.get(seed).copied()).collect();
    separate(&mut lines);
    let mut seeded: Vec<_> = order.into_iter().zip(lines).collect();
    seeded.sort_by_key(|&(seed, _)| seed);
    seeded.into_iter().filter_map(|(_, line)| Some(line?.entrant)).collect()
}

/// The seeds under the plain pairing rules, which only avoid a rematch in the first round.
pub fn apart_in_first_round(groups: &[Vec<usize>], advance: usize) -> Vec<usize> {
    let mut seeds = by_place(groups, advance);
    let last = seeds.len().next_power_of_two() - 1;
    for lower in last.div_ceil(2)..seeds.len() {
        if seeds[lower].group == seeds[last - lower].group && groups.len() > 1 {
            let neighbour = if lower + 1 < seeds.len() { lower + 1 } else { lower - 1 };
            seeds.swap(lower, neighbour);
        }
    }
    seeds.into_iter().map(|seed| seed.entrant).collect()
}

/// Splits each group as evenly as can be between the two halves, and then does so within each half.
fn separate(lines: &mut [BracketLine]) {
    if lines.len() <= 2 {
        return;
    }
    let (top, bottom) = lines.split_at_mut(lines.len() / 2);
    // The groups' winners are moved only if nothing else will do.
    for best_movable in [1, 0] {
        while let Some(swaps) = improvement(top, bottom, best_movable) {
            for (upper, lower) in swaps {
                std::mem::swap(&mut top[upper], &mut bottom[lower]);
            }
        }
    }
    separate(top);
    separate(bottom);
}

/// Finds a chain of swaps between the halves that makes the split more even. The chain moves one
/// member of its first group down and one of its last group up. Each group between has one member
/// moved each way. Qualifiers that placed better than `best_movable` stay where they are.
fn improvement(
    top: &[BracketLine],
    bottom: &[BracketLine],
    best_movable: usize,
) -> Option<Vec<(usize, usize)>> {
    let mut surplus = BTreeMap::<usize, i32>::new();
    for (half, sign) in [(top, 1), (bottom, -1)] {
        for one in half.iter().flatten() {
            *surplus.entry(one.group).or_default() += sign;
        }
    }
    let least = *surplus.values().min()?;
    let movable = |half: &[BracketLine]| -> Vec<(usize, Qualifier)> {
        let taken = half.iter().enumerate().filter_map(|(line, one)| Some((line, (*one)?)));
        taken.filter(|(_, one)| one.place >= best_movable).collect()
    };
    let (top, bottom) = (movable(top), movable(bottom));
    surplus.iter().filter(|(_, most)| **most > least + 2).find_map(|(&first, &most)| {
        let (mut seen, mut chains) = (HashSet::from([first]), VecDeque::from([(first, vec![])]));
        while let Some((group, chain)) = chains.pop_front() {
            for (upper, down) in top.iter().filter(|(_, one)| one.group == group) {
                for (lower, up) in bottom.iter().filter(|(_, one)| one.place == down.place) {
                    if seen.insert(up.group) {
                        let longer = [&chain[..], &[(*upper, *lower)]].concat();
                        if most > surplus[&up.group] + 2 {
                            return Some(longer);
                        }
                        chains.push_back((up.group, longer));
                    }
                }
            }
        }
        None
    })
}
