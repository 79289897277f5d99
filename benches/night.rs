//! How well a part of a round robin ranks its teams, in simulated classes of known strength.
//!
//! `cargo bench --bench night [-- CLASSES]`

// The library's modules are private, so the files that order and estimate are compiled in here.
// They bring the imports of their tests, and items that only the executable uses.
#[allow(unused)]
#[path = "../src/schedule/fixture.rs"]
mod schedule;

#[allow(unused)]
#[path = "../src/standings"]
mod standings {
    mod estimates;
    mod ratings;
    pub use {estimates::*, ratings::*};
}

#[path = "../src/runner/order"]
mod order {
    pub mod by_rating;
    pub mod simulation;
}

use order::by_rating::Helping;
use order::simulation::{Model, Order, simulate};

const BY_RATING: Order = Order::ByRating(Helping::OneGame);

fn main() {
    let classes = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(200);
    let usual = Model::USUAL;
    println!(
        "83 teams with a spread of 400 Elo, on 8 slots; a fifth of them are ten times as slow."
    );
    println!(
        "The figures are means over the teams and the classes. Distance, width and bias are in places.\n"
    );
    println!(
        "{:52} classes  played  distance  covered  width  fewest games  slow: games   bias",
        ""
    );
    let shares = [0.05, 0.1, 0.25, 0.5];
    report("all games", usual, Order::Random, &[1.0], classes);
    report("at random", usual, Order::Random, &shares, classes);
    report("longest first", usual, Order::LongestFirst, &shares, classes);
    report(
        "longest first, where all are as quick",
        Model { slowness: 1, ..usual },
        Order::LongestFirst,
        &[0.25],
        classes,
    );
    report("by rating", usual, BY_RATING, &shares, classes);
    for (games, helping) in
        [("games with chance", Helping::BothSeats), ("quick games", Helping::ManyGames)]
    {
        report(
            &format!("by rating, as for {games}"),
            usual,
            Order::ByRating(helping),
            &[0.25],
            classes,
        );
    }
    let on_workers = |workers| Model { workers, slots_per_worker: 1, ..usual };
    for (name, model, classes) in [
        ("spread of 100", Model { spread: 100.0, ..usual }, classes / 2),
        ("spread of 200", Model { spread: 200.0, ..usual }, classes / 2),
        ("spread of 800", Model { spread: 800.0, ..usual }, classes / 2),
        ("a pair's games share their luck", Model { shared_luck: 1.0, ..usual }, classes / 2),
        ("first seat is worth 100", Model { first_seat: 100.0, ..usual }, classes / 2),
        ("four graded benchmarks", Model { benchmarks: 4, ..usual }, classes / 2),
        ("20 teams", Model { teams: 20, ..usual }, classes),
        // Each worker makes its own fit, so these take much longer.
        ("64 workers", on_workers(64), classes / 10),
        ("512 workers", on_workers(512), classes / 10),
    ] {
        println!();
        report(&format!("{name}: all games"), model, Order::Random, &[1.0], classes);
        report(&format!("{name}: at random"), model, Order::Random, &[0.1, 0.25], classes);
        report(&format!("{name}: by rating"), model, BY_RATING, &[0.1, 0.25], classes);
    }
}

fn report(name: &str, model: Model, order: Order, shares: &[f64], classes: u64) {
    let classes = classes.max(1);
    for (share, mean) in shares.iter().zip(simulate(model, order, shares, classes)) {
        println!(
            "{name:52} {classes:7} {:6.0}% {:9.2} {:7.1}% {:6.1} {:12.0}% {:11.0}% {:+6.2}",
            100.0 * share,
            mean.distance,
            100.0 * mean.coverage,
            mean.width,
            100.0 * mean.fewest_games,
            100.0 * mean.slow_games,
            mean.slow_bias
        );
    }
}
