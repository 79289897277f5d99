use std::collections::{BTreeSet, HashSet};

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::groups::Groups;
use super::knockout::Knockout;
use super::round_robin::RoundRobin;
use super::swiss::{Swiss, most_rounds};
use super::*;

struct Tournament {
    names: Vec<String>,
    schedule: Schedule,
    games_per_pair: u32,
}

fn tournament(entrants: usize, schedule: Schedule, games_per_pair: u32) -> Tournament {
    let names = (0..entrants).map(|number| format!("team {number}")).collect();
    Tournament { names, schedule, games_per_pair }
}

/// Plays to the end, checking that a plan only ever grows and that its total never changes.
fn play_out(tournament: &Tournament, mut first_seat_wins: impl FnMut([usize; 2]) -> bool) -> Plan {
    let (mut results, mut before) = (Results::new(), None::<Plan>);
    loop {
        let plan = tournament.schedule.plan(&Field {
            names: tournament.names.iter().map(String::as_str).collect(),
            games_per_pair: tournament.games_per_pair,
            results: &results,
            withdrawn: BTreeSet::new(),
        });
        if let Some(before) = before.filter(|_| plan.sprt.is_none()) {
            assert!(plan.matches.starts_with(&before.matches));
            assert_eq!(plan.games(), before.games());
        }
        let missing: Vec<_> =
            plan.fixtures().filter(|fixture| !results.contains_key(fixture)).collect();
        if missing.is_empty() {
            assert_eq!(plan.later_games, 0);
            return plan;
        }
        for fixture in missing {
            let half_points = if first_seat_wins(fixture.seats()) { [2, 0] } else { [0, 2] };
            let moves_hash = results.len() as u64;
            results.insert(
                fixture,
                Score { half_points, forfeited: [false; 2], margin: 0, moves_hash },
            );
        }
        before = Some(plan);
    }
}

fn distinct_pairs(plan: &Plan) -> usize {
    plan.matches.iter().map(|one| one.pair).collect::<HashSet<_>>().len()
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn a_round_robin_has_every_pair_once(count in 2..40usize) {
        let plan = play_out(&tournament(count, Schedule::RoundRobin(RoundRobin {}), 1), |_| true);
        prop_assert_eq!(plan.matches.len(), count * (count - 1) / 2);
        prop_assert_eq!(distinct_pairs(&plan), plan.matches.len());
    }

    #[test]
    fn swiss_has_no_rematch_and_no_second_bye(count in 2..30usize, seed: u64) {
        let (rounds, mut random) = (most_rounds(count), ChaCha8Rng::seed_from_u64(seed));
        let plan = play_out(&tournament(count, Schedule::Swiss(Swiss { rounds }), 1), |_| random.random());
        prop_assert_eq!(distinct_pairs(&plan), count / 2 * rounds);
        prop_assert_eq!(plan.byes.iter().collect::<HashSet<_>>().len(), count % 2 * rounds);
    }

    #[test]
    fn the_top_seeds_meet_in_the_final_and_the_better_wins_a_level_tie(count in 2..70usize) {
        let plan = play_out(&tournament(count, Schedule::Knockout(Knockout {}), 2), |_| true);
        let last = plan.bracket.last().unwrap()[0];
        prop_assert_eq!((last.entrants, last.winner), ([Some(0), Some(1)], Some(0)));
        prop_assert_eq!(plan.matches.len(), count - 1);
    }

    #[test]
    fn group_mates_do_not_meet_again_in_the_first_knockout_round(groups in 2..9usize, spare in 0..9usize) {
        let schedule = Schedule::Groups(Groups { groups, advance: 2 });
        let plan = play_out(&tournament(groups * 3 + spare, schedule, 2), |[one, other]| one < other);
        for first in plan.matches.iter().filter(|one| one.round == 1) {
            prop_assert!(!plan.groups.iter().any(|group| first.pair.iter().all(|one| group.contains(one))));
        }
        prop_assert_eq!(plan.bracket.last().unwrap()[0].winner, Some(0));
    }
}

#[test]
fn the_sequential_test_errs_no_more_than_it_says() {
    let test = tournament(2, Schedule::Sprt(Sprt { elo0: 0.0, elo1: 100.0 }), 2000);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (win_rate, wrong) in [(0.5, SprtAnswer::Better), (0.64, SprtAnswer::NotBetter)] {
        let mut answer = || {
            let plan = play_out(&test, |seats| random.random_bool(win_rate) == (seats[0] == 0));
            plan.sprt.unwrap().answer.unwrap()
        };
        let errors = (0..1000).filter(|_| answer() == wrong).count();
        assert!((15..=65).contains(&errors), "{errors} wrong answers in 1000");
    }
}
