use proptest::prelude::*;

use super::by_rating::{ByRating, Helping};
use super::simulation::{Model, Order, simulate};
use crate::schedule::{Fixture, Match};
use crate::standings::Rating;

const HELPINGS: [Helping; 3] = [Helping::OneGame, Helping::BothSeats, Helping::ManyGames];

fn round_robin(teams: usize, games: u32) -> Vec<Fixture> {
    let pairs = (0..teams).flat_map(|other| (0..other).map(move |one| [one, other]));
    pairs.flat_map(|pair| Match { round: 0, pair, games }.fixtures()).collect()
}

fn rated(elos: &[f64]) -> Vec<Option<Rating>> {
    elos.iter().map(|&elo| Some(Rating { elo, margin: 100.0 })).collect()
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn every_waiting_game_is_dealt_once_and_the_graded_ones_first(
        elos in prop::collection::vec(-900.0..900.0, 2..9),
        games in 1..25u32,
        helping in prop::sample::select(&HELPINGS[..]),
        begun_one_in in 2..9usize,
    ) {
        let all = round_robin(elos.len(), games);
        let begun: Vec<_> = all.iter().copied().step_by(begun_one_in).collect();
        let mut waiting: Vec<_> = all.into_iter().filter(|game| !begun.contains(game)).collect();
        let is_graded = |game: &Fixture| game.pair.contains(&1);
        let order = ByRating::new(&rated(&elos), begun.into_iter(), &waiting, is_graded, helping);
        let mut dealt: Vec<_> = order.collect();
        prop_assert!(dealt.is_sorted_by_key(|game| !is_graded(game)));
        dealt.sort();
        waiting.sort();
        prop_assert_eq!(dealt, waiting);
    }
}

#[test]
fn teams_get_about_as_many_games_and_first_seats_as_each_other_against_their_neighbours() {
    let elos: Vec<_> = (0..40).map(|team| f64::from(team) * 40.0).collect();
    let all = round_robin(elos.len(), 2);
    for helping in HELPINGS {
        let order = ByRating::new(&rated(&elos), [].into_iter(), &all, |_| false, helping);
        let quarter: Vec<_> = order.take(all.len() / 4).collect();
        let mut extra_seats = 0;
        for team in 0..elos.len() {
            let [first, second] =
                [0, 1].map(|seat| quarter.iter().filter(|game| game.seats()[seat] == team).count());
            assert!((16..=24).contains(&(first + second)), "{helping:?}: {first} and {second}");
            extra_seats += first.abs_diff(second);
        }
        assert!(extra_seats <= 2 * elos.len(), "{helping:?}: {extra_seats}");
        // Two of these teams are 13.7 places apart on average.
        let places: usize = quarter.iter().map(|game| game.pair[1] - game.pair[0]).sum();
        assert!(places < 7 * quarter.len(), "{helping:?}: {places}");
    }
}

#[test]
fn a_quarter_by_rating_ranks_better_than_one_at_random_and_is_fair_to_slow_teams() {
    let model = Model { teams: 40, ..Model::USUAL };
    let [by_rating, random, longest_first] =
        [Order::ByRating(Helping::OneGame), Order::Random, Order::LongestFirst]
            .map(|order| simulate(model, order, &[0.25], 8)[0]);
    assert!(
        by_rating.distance < 0.9 * random.distance.min(longest_first.distance),
        "{by_rating:?}"
    );
    assert!(by_rating.coverage >= 0.9 && by_rating.width < random.width, "{by_rating:?}");
    assert!(by_rating.slow_games > 0.9 && by_rating.slow_bias.abs() < 1.0, "{by_rating:?}");
}
