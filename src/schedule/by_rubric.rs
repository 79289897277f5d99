//! Each student plays the staff's bots, for as long as a mark depends on it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::by_fixture::Results;
use super::fixture::Match;
use super::kind::ScheduleKind;
use super::plan::{Field, Needs, Plan, RubricMatch};

/// The most games that are offered past the last one judged.
const LOOKAHEAD: u32 = 16;

/// An autograder's matches against the staff's bots, each until its mark is settled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct ByRubric {}

impl ScheduleKind for ByRubric {
    fn usual(_: usize) -> Self {
        ByRubric {}
    }

    fn name(&self) -> Option<&'static str> {
        None
    }

    fn has_fixed_pairs(&self) -> bool {
        true
    }

    fn label(&self) -> String {
        "a rubric's".into()
    }

    fn treats_students_alike(&self) -> bool {
        true
    }

    fn ranks_entrants(&self) -> bool {
        false
    }

    fn plan(&self, field: &Field) -> Plan {
        let mut students = field.remaining();
        students.retain(|entrant| !field.rubric_matches.staff.contains(entrant));
        // Objectives against the same bot share its games.
        let mut lengths: BTreeMap<[usize; 2], (u32, u32)> = BTreeMap::new();
        for wanted in
            field.rubric_matches.each.iter().filter(|one| !field.withdrawn.contains(&one.opponent))
        {
            for pair in students.iter().map(|&student| [student, wanted.opponent]) {
                let (certain, possible) = games_needed(wanted, pair, field.results);
                let longest = lengths.entry(pair).or_default();
                *longest = (longest.0.max(certain), longest.1.max(possible));
            }
        }
        let later = lengths.values().map(|(certain, possible)| u64::from(possible - certain)).sum();
        let with_most = |(pair, (games, most))| (Match { round: 0, pair, games }, most);
        let (matches, mut open_matches): (Vec<_>, Vec<_>) =
            lengths.into_iter().map(with_most).map(|open| (open.0, open)).unzip();
        open_matches.retain(|(one, most)| one.games < *most);
        Plan { matches, later_games: later, open_matches, ..Plan::default() }
    }
}

/// How many games the match is certain to take, and how many it can take at most. Games are judged
/// in order, so the same ones are played however many run at once.
fn games_needed(wanted: &RubricMatch, pair: [usize; 2], results: &Results) -> (u32, u32) {
    let whole = Match { round: 0, pair, games: wanted.games };
    let (mut played, mut half_points, mut has_forfeited) = (0, 0, false);
    // A game that only the staff's bot forfeited says nothing of the student, and may yet be ruled
    // either way, so it is played but not judged.
    let mut judged = 0;
    let is_settled = |half_points: u32, judged: u32| {
        let best = half_points + 2 * (wanted.games - judged);
        match &wanted.needs {
            Needs::NoForfeit => false,
            Needs::HalfPoints(marks) => {
                marks.iter().all(|&mark| mark <= half_points || mark > best)
            }
        }
    };
    while played < wanted.games && !is_settled(half_points, judged) && !has_forfeited {
        let Some(score) = results.get(&whole.fixture(played)) else {
            let may_settle = |&more: &u32| {
                wanted.needs == Needs::NoForfeit
                    || played + more == wanted.games
                    || (0..=2 * more).any(|gain| is_settled(half_points + gain, judged + more))
            };
            return (played + (1..LOOKAHEAD).find(may_settle).unwrap_or(LOOKAHEAD), wanted.games);
        };
        let seat = played as usize % 2;
        if score.forfeited[seat] || !score.forfeited[1 - seat] {
            half_points += u32::from(score.half_points[seat]);
            judged += 1;
        }
        has_forfeited = wanted.needs == Needs::NoForfeit && score.forfeited[seat];
        played += 1;
    }
    (played, played)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::schedule::Score;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_match_stops_at_the_first_game_that_settles_its_mark(
            scores in prop::collection::vec(0..=2u8, 1..60),
            marks in prop::collection::vec(1..80u32, 1..4),
        ) {
            let games = scores.len() as u32;
            let wanted = RubricMatch { opponent: 1, games, needs: Needs::HalfPoints(marks.clone()) };
            let mut results = Results::new();
            loop {
                let (certain, _) = games_needed(&wanted, [0, 1], &results);
                if certain as usize == results.len() {
                    break;
                }
                for game in (Match { round: 0, pair: [0, 1], games: certain }).fixtures() {
                    let own = scores[game.number as usize];
                    let half_points = game.seats().map(|who| if who == 0 { own } else { 2 - own });
                    results.insert(game, Score { half_points, forfeited: [false; 2], margin: 0, moves_hash: 0 });
                }
            }
            let band = |half_points: usize| marks.iter().filter(|&&mark| mark as usize <= half_points).count();
            let is_settled = |&played: &usize| {
                let so_far = scores[..played].iter().map(|&score| usize::from(score)).sum();
                band(so_far) == band(so_far + 2 * (scores.len() - played))
            };
            prop_assert_eq!(Some(results.len()), (0..).find(is_settled));
        }
    }
}
