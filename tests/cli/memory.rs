//! What counts as a bot's memory, at each level of isolation.

use serde_json::Value;

use crate::common::{Scene, assert_has};

/// The games of a bot with these orders, beside a book of 100 MiB, under a limit of 64 MiB.
fn at_each_level(orders: &[&str]) -> [Value; 3] {
    let scene = Scene::new();
    scene.rogue("team/bot", orders);
    if orders.iter().any(|order| order.ends_with("book")) {
        scene.write("team/book", vec![1; 100 << 20]);
    }
    [("", "--no-isolate"), ("", "--isolate"), ("namespaces", "--isolate")].map(|(without, flag)| {
        let line = format!("TESTGAME_WITHOUT={without} $TESTGAME team/bot BetterPlayer --json -q --memory 64M {flag}");
        serde_json::from_str(&scene.shell(&line)).unwrap()
    })
}

#[test]
fn a_bot_that_shrinks_its_table_until_it_fits_plays_whenever_it_does_so() {
    for order in ["start=back-off 128", "5=back-off 128"] {
        for game in at_each_level(&[order]) {
            assert_eq!(game["result"]["kind"], "finished", "{}", game["result"]);
            assert_eq!(game["players"][0]["address_space_limited"], true);
        }
    }
}

#[test]
fn one_that_does_not_shrink_is_told_of_its_memory_and_not_of_a_crash() {
    for game in at_each_level(&["start=hold 100"]) {
        assert_eq!(game["result"]["reason"], "memory");
        assert_has(game["result"]["detail"].as_str().unwrap(), &["over the limit of 64 MiB"]);
    }
}

#[test]
fn a_mapped_book_is_free_however_much_of_it_is_resident() {
    for game in [at_each_level(&["start=map book"]), at_each_level(&["2=glance book"])].concat() {
        assert_eq!(game["result"]["kind"], "finished", "{}", game["result"]);
        assert_eq!(game["players"][0]["address_space_limited"], Value::Null);
    }
}

#[test]
fn shared_memory_counts_once_it_is_filled_even_if_no_living_process_has_touched_it() {
    for order in ["start=share 256", "start=memfd 256"] {
        for game in at_each_level(&[order, "2=sleep 200"]) {
            assert_eq!(game["result"]["reason"], "memory", "{order}: {}", game["result"]);
        }
    }
    for game in at_each_level(&["start=share-untouched 256", "start=memfd 8", "2=sleep 200"]) {
        assert_eq!(game["result"]["kind"], "finished", "{}", game["result"]);
    }
}

#[test]
fn a_shared_table_over_the_limit_earns_no_second_start() {
    let scene = Scene::new();
    scene.rogue("sharer", &["start=share 256", "2=sleep 200"]);
    scene.script(
        "bot",
        "[ $(ulimit -v) = unlimited ] && exec ./sharer $1; exec testgame bot SimplePlayer $1",
    );
    scene.run("tournament bot SimplePlayer --memory 100M --games-per-pair 1 --out r").succeeded();
    assert_eq!(scene.games("r")[0]["result"]["reason"], "memory");
}
