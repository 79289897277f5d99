//! Decides which void games are tried again, and when the machine is too broken to go on.

use std::collections::{BTreeMap, BTreeSet};

use crate::schedule::Fixture;

/// How often a void game is tried before it is left for the next run.
const ATTEMPTS: u32 = 3;
/// After this many void games in a row between two entrants, their other games are left too.
const VOIDS_OF_A_PAIR: u32 = 2 * ATTEMPTS;
/// The run stops once it would take this many teams, each with a trouble of its own, to explain the
/// void games since the last good one. Fewer than that can never stop the others.
const TEAMS_TO_GIVE_UP: usize = 9;

#[derive(Default)]
pub struct Voids {
    /// The students' positions. Only they can be suspects, since the staff's bots are in many
    /// games.
    students: BTreeSet<usize>,
    of_games: BTreeMap<Fixture, u32>,
    of_pairs: BTreeMap<[usize; 2], u32>,
    /// How many void games since the last good one had no suspect in them. The students of each
    /// such game become suspects.
    unrelated: usize,
    suspects: BTreeSet<usize>,
}

impl Voids {
    pub fn among(students: BTreeSet<usize>) -> Voids {
        Voids { students, ..Voids::default() }
    }

    pub fn note_void(&mut self, fixture: Fixture) {
        *self.of_games.entry(fixture).or_default() += 1;
        *self.of_pairs.entry(fixture.pair).or_default() += 1;
        if !fixture.pair.iter().any(|entrant| self.suspects.contains(entrant)) {
            self.unrelated += 1;
            self.suspects.extend(fixture.pair.iter().filter(|one| self.students.contains(one)));
        }
    }

    pub fn note_good_game(&mut self, fixture: Fixture) {
        self.of_pairs.remove(&fixture.pair);
        self.unrelated = 0;
        self.suspects.clear();
    }

    pub fn is_worth_trying(&self, fixture: &Fixture) -> bool {
        self.of_games.get(fixture).is_none_or(|&tries| tries < ATTEMPTS)
            && self.of_pairs.get(&fixture.pair).is_none_or(|&voids| voids < VOIDS_OF_A_PAIR)
    }

    pub fn machine_seems_broken(&self) -> bool {
        self.unrelated >= TEAMS_TO_GIVE_UP
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn game(pair: [usize; 2]) -> Fixture {
        Fixture { round: 0, pair, number: 0 }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_few_teams_never_stop_the_run(pairs in prop::collection::vec((0..8usize, 0..80usize), 0..400)) {
            let mut voids = Voids::among((0..79).collect());
            pairs.into_iter().for_each(|(troubled, other)| voids.note_void(game([troubled, other])));
            prop_assert!(!voids.machine_seems_broken());
        }
    }

    #[test]
    fn a_machine_that_voids_every_students_game_against_one_bot_stops_it() {
        let mut voids = Voids::among((1..80).collect());
        (1..10).for_each(|student| voids.note_void(game([student, 0])));
        assert!(voids.machine_seems_broken());
    }
}
