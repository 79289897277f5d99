//! The built-in players, as opponents and as plain CS2 bots.

mod common;

use common::{Scene, moves, row};

const PLAYERS: [&str; 7] = [
    "SimplePlayer",
    "ConstantTimePlayer",
    "BetterPlayer",
    "OogeePlayer",
    "MctsPlayer",
    "DeepKwok",
    "SearchPlayer",
];

/// The first player's points. Depths and playouts are fixed, so a busy machine changes nothing.
fn points(player: &str, opponent: &str, games: u32) -> f64 {
    let scene = Scene::new();
    let options = format!("--games-per-pair {games} --openings balanced --seed 1");
    scene.run(&format!("tournament a={player} b={opponent} {options} --out out")).succeeded();
    assert!(scene.games("out").iter().all(|game| game["result"]["kind"] == "finished"));
    row(&scene.standings("out"), "a")["points"].as_f64().unwrap()
}

#[test]
fn every_player_is_a_cs2_bot_that_moves_even_with_no_time_left() {
    for player in PLAYERS {
        let said =
            Scene::new().run_with_input(&format!("bot {player} White"), "5 4 0\n").succeeded();
        let reply = said.strip_prefix("ready +openings\n").unwrap();
        assert!(["3 5\n", "5 5\n", "5 3\n"].contains(&reply), "{player} said {said}");
    }
}

#[test]
fn the_players_that_watch_the_clock_finish_a_game_on_it() {
    for players in ["SearchPlayer:threads=2 MctsPlayer", "SimplePlayer DeepKwok"] {
        let game = Scene::new().json(&format!("play {players} --clock 4s --json"));
        assert_eq!(game["result"]["kind"], "finished", "{game}");
    }
}

#[test]
fn a_budget_binds_on_a_long_clock() {
    let game = Scene::new().json("play SearchPlayer:budget=100ms SimplePlayer --clock 16m --json");
    assert!(game["players"][0]["time_ms"].as_f64().unwrap() < 10_000.0, "{game}");
}

#[test]
fn a_shallow_search_with_patterns_beats_better_player() {
    assert!(points("SearchPlayer:depth=6", "BetterPlayer", 20) >= 19.0);
}

#[test]
fn patterns_beat_the_table_of_squares_at_a_lower_depth() {
    assert!(points("SearchPlayer:depth=2", "SearchPlayer:depth=4,eval=squares", 10) >= 8.0);
}

#[test]
fn the_network_beats_the_patterns_at_the_same_depth() {
    assert!(points("SearchPlayer:depth=2,eval=network", "SearchPlayer:depth=2", 100) >= 55.0);
}

#[test]
fn mcts_beats_constant_time_player() {
    assert!(points("MctsPlayer:playouts=500", "ConstantTimePlayer", 10) >= 8.0);
}

#[test]
fn a_seed_repeats_a_game_and_another_seed_changes_it() {
    let game = |seed: u32| {
        let line = format!(
            "play MctsPlayer:playouts=20 SearchPlayer:depth=2,book=on --seed {seed} --json"
        );
        moves(&Scene::new().json(&line)).join(" ")
    };
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn a_wrong_name_or_option_gets_the_way_out() {
    for (player, saying) in [
        ("SerchPlayer", "did you mean \"SearchPlayer\""),
        ("SearchPlayer:dept=2", "did you mean \"depth\""),
        ("SearchPlayer:depth=0", "from 1 to 60"),
        ("SearchPlayer:table=9999", "from 1 to 640"),
        ("SearchPlayer:eval=best", "network or patterns or squares or discs"),
        ("SearchPlayer:depth", "KEY=VALUE"),
        ("SearchPlayer:depth=1,depth=2", "twice"),
        ("BetterPlayer:depth=2", "has no options"),
    ] {
        Scene::new().run(&format!("bot {player} Black")).refused(&[saying]);
    }
}

#[test]
fn a_request_that_cannot_be_followed_is_named() {
    for (request, saying) in [
        ("0 0 100\n", "a1 is not legal"),
        ("8 5 100\n", "from 0 to 7"),
        ("f5\n", "x y msLeft"),
        ("opening 5 4 5 4\n", "f5 is not legal"),
        (&"5".repeat(5000), "limit of 4096 bytes"),
    ] {
        Scene::new().run_with_input("bot SimplePlayer White", request).refused(&[saying]);
    }
}
