//! The properties that schedules keep, checked by playing whole tournaments with made-up results.

use std::collections::{BTreeSet, HashSet};

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::gauntlet::Gauntlet;
use super::groups::Groups;
use super::knockout::Knockout;
use super::round_robin::RoundRobin;
use super::swiss::{Swiss, most_rounds};
use super::*;

struct Scenario {
    names: Vec<String>,
    schedule: Schedule,
    games_per_pair: u32,
    rules: PairingRules,
    withdrawn: BTreeSet<usize>,
}

fn tournament(entrants: usize, schedule: Schedule, games_per_pair: u32) -> Scenario {
    let names = (0..entrants).map(|number| format!("team {number}")).collect();
    let rules = PairingRules::Balanced { founders: entrants };
    Scenario { names, schedule, games_per_pair, rules, withdrawn: BTreeSet::new() }
}

/// Plays to the end, checking that a plan only ever grows and that its total never changes.
fn play_out(tournament: &Scenario, mut first_seat_wins: impl FnMut([usize; 2]) -> bool) -> Plan {
    let (mut results, mut before) = (Results::new(), None::<Plan>);
    loop {
        let plan = tournament.schedule.kind().plan(&Field {
            names: tournament.names.iter().map(String::as_str).collect(),
            games_per_pair: tournament.games_per_pair,
            results: &results,
            pairing_scores: Default::default(),
            withdrawn: tournament.withdrawn.clone(),
            rules: tournament.rules,
            rubric_matches: Default::default(),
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
    plan.matches.iter().map(|one| BTreeSet::from(one.pair)).collect::<HashSet<_>>().len()
}

/// The most by which anyone's first moves and second moves differ.
fn widest_lead(plan: &Plan, entrants: usize) -> i32 {
    let mut leads = vec![0i32; entrants];
    for [first, second] in plan.fixtures().map(Fixture::seats) {
        leads[first] += 1;
        leads[second] -= 1;
    }
    leads.into_iter().map(i32::abs).max().unwrap()
}

fn with_fixed_pairs(challengers: usize) -> [Schedule; 2] {
    [Schedule::RoundRobin(RoundRobin {}), Schedule::Gauntlet(Gauntlet { challengers })]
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
    fn fixed_pairs_share_first_moves_to_within_one(founders in 4..30usize, late in 0..5usize, challengers in 1..4usize, half in 0..2u32) {
        for schedule in with_fixed_pairs(challengers) {
            let rules = PairingRules::Balanced { founders };
            let whole = Scenario { rules, ..tournament(founders + late, schedule, 2 * half + 1) };
            prop_assert!(widest_lead(&play_out(&whole, |_| true), founders + late) <= 1);
        }
    }

    #[test]
    fn joining_and_leaving_change_nobody_elses_games(founders in 4..20usize, late in 0..5usize, gone in 0..4usize) {
        for schedule in with_fixed_pairs(2) {
            let before = tournament(founders, schedule, 1);
            let (rules, withdrawn) = (before.rules, BTreeSet::from([gone]));
            let after = Scenario { rules, withdrawn, ..tournament(founders + late, schedule, 1) };
            let after = play_out(&after, |_| true).matches;
            for one in play_out(&before, |_| true).matches {
                prop_assert!(one.pair.contains(&gone) || after.contains(&one));
            }
        }
    }

    #[test]
    fn the_order_of_a_round_robins_entrants_does_not_decide_first_moves(count in 2..20usize, by in 0..20usize) {
        let mut field = tournament(count, Schedule::RoundRobin(RoundRobin {}), 1);
        let games = |field: &Scenario| -> BTreeSet<_> {
            let plan = play_out(field, |_| true);
            plan.matches.iter().map(|one| one.pair.map(|at| field.names[at].clone())).collect()
        };
        let before = games(&field);
        field.names.rotate_left(by % count);
        prop_assert_eq!(games(&field), before);
    }

    #[test]
    fn rounds_share_first_moves(count in 6..40usize, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for schedule in Schedule::all(count).into_iter().filter(|one| one.kind().rounds(count) > 1) {
            let plan = play_out(&tournament(count, schedule, 1), |_| random.random());
            // A knockout cannot choose who meets, so two with the same lead may have to.
            let most = if plan.bracket.is_empty() { 3 } else { 4 };
            prop_assert!(widest_lead(&plan, count) <= most, "{schedule:?}");
        }
    }

    #[test]
    fn the_pairing_rules_change_only_what_they_say(count in 6..20usize, games in 1..5u32) {
        let differs = |one: &Schedule| match one {
            Schedule::Sprt(_) => false,
            Schedule::Groups(_) => true,
            _ => games % 2 == 1,
        };
        let same = |one: &Schedule| !differs(one) && one.kind().check(count).is_ok();
        for schedule in Schedule::all(count).into_iter().filter(same) {
            let balanced = tournament(count, schedule, games);
            let plain = Scenario { rules: PairingRules::Plain, ..tournament(count, schedule, games) };
            let matches = |field| play_out(field, |[one, other]| one < other).matches;
            prop_assert_eq!(matches(&balanced), matches(&plain));
        }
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

#[test]
fn group_mates_meet_as_late_as_their_number_allows() {
    for (count, advance) in (1..=24).flat_map(|count| (2..=4).map(move |each| (count, each))) {
        let groups: Vec<Vec<usize>> = (0..count)
            .map(|group| (0..advance).map(|place| place * count + group).collect())
            .collect();
        let seeds = group_mates::far_apart(&groups, advance);
        assert!(seeds.iter().enumerate().all(|(seed, entrant)| seed / count == entrant / count));
        let lines = knockout::seeding(seeds.len());
        for section in lines.chunks(lines.len() / advance.next_power_of_two()) {
            let members: Vec<_> = section.iter().filter_map(|&seed| seeds.get(seed)).collect();
            let groups: HashSet<_> = members.iter().map(|&entrant| entrant % count).collect();
            assert_eq!(groups.len(), members.len(), "{count} groups send {advance} each");
        }
    }
}
