//! Shares out the extra first move that one of a pair gets when they play an odd number of games.

use std::cmp::Ordering;

use super::fixture::Match;
use super::plan::{Field, PairingRules};
use crate::support::files::stable_hash;

/// Shares out first moves in a schedule with fixed pairs. The members of each set are numbered from
/// 0, and the parity of a pair's numbers decides who gets the extra first move. So an entrant gets
/// it against every second member of a set, and nobody's joining or leaving changes another pair's
/// games.
pub fn alternate(field: &Field, sets: &[Vec<usize>], matches: &mut [Match]) {
    let PairingRules::Balanced { founders } = field.rules else { return };
    if !field.shares_first_moves() {
        return;
    }
    let mut numbers = vec![(0, 0); field.names.len()];
    for (set, members) in sets.iter().enumerate() {
        let mut members = members.clone();
        // Sort by name, so that the order of the arguments does not matter. Late entrants follow.
        members.sort_by_key(|&entrant| (entrant.max(founders - 1), field.names[entrant]));
        for (number, entrant) in members.into_iter().enumerate() {
            numbers[entrant] = (set, number);
        }
    }
    for Match { pair, .. } in matches {
        pair.sort_by_key(|&entrant| numbers[entrant]);
        if (numbers[pair[0]].1 + numbers[pair[1]].1).is_multiple_of(2) {
            pair.reverse();
        }
    }
}

/// Each entrant's *lead* in a schedule with rounds: its first moves minus its second moves.
pub struct Leads(Vec<i32>);

impl Leads {
    /// The leads after `matches`. They are all zero where first moves are not shared out.
    pub fn after(field: &Field, matches: &[Match]) -> Leads {
        let mut leads = Leads(vec![0; field.names.len()]);
        if field.shares_first_moves() {
            for one in matches {
                leads.add(one);
            }
        }
        leads
    }

    fn add(&mut self, one: &Match) {
        self.0[one.pair[0]] += 1;
        self.0[one.pair[1]] -= 1;
    }

    /// Whether two entrants can meet with both of their leads staying between -2 and 2.
    pub fn stay_balanced(&self, one: usize, other: usize) -> bool {
        let (one, other) = (self.0[one], self.0[other]);
        one.min(other) < 2 && one.max(other) > -2
    }

    /// Makes the pair's next match. The smaller lead moves first, and a hash decides between
    /// equals.
    pub fn pairing(&mut self, field: &Field, round: u32, pair: [usize; 2]) -> Match {
        let mut next = field.pairing(round, pair);
        if field.shares_first_moves() {
            let [one, other] = next.pair;
            let lot = || stable_hash(&[field.names[one], field.names[other], &round.to_string()]);
            match self.0[one].cmp(&self.0[other]) {
                Ordering::Less => {}
                Ordering::Equal if lot().is_multiple_of(2) => {}
                _ => next.pair.reverse(),
            }
            self.add(&next);
        }
        next
    }
}
