//! The built-in players, at fixed depths so that a busy machine changes nothing.

use crate::common::{Scene, moves, row};

#[test]
fn search_player_wins_every_game_against_simple_player() {
    for game in ["gomoku", "network", "nim"] {
        let scene = Scene::new();
        let players = "search=SearchPlayer:depth=2 SimplePlayer";
        scene
            .run(&format!("tournament --game {game} {players} --games-per-pair 20 --out r"))
            .succeeded();
        assert_eq!(row(&scene.standings("r"), "search")["wins"], 20, "{game}");
    }
}

#[test]
fn a_deeper_search_beats_a_shallower_one() {
    for (game, depth) in [("gomoku", 5), ("network", 3)] {
        let scene = Scene::new();
        let players = format!("deep=SearchPlayer:depth={depth} SearchPlayer:depth=1");
        let line = format!(
            "tournament --game {game} {players} --games-per-pair 8 --move-limit none --out r"
        );
        scene.run(&line).succeeded();
        assert!(row(&scene.standings("r"), "deep")["points"].as_f64() >= Some(6.0), "{game}");
    }
}

#[test]
fn search_player_takes_over_a_central_stone_and_leaves_one_in_a_corner() {
    for (first, reply) in [("h8", "h8"), ("a1", "h8")] {
        let line = format!(
            "play --game gomoku SimplePlayer SearchPlayer:depth=1 --opening {first} --json"
        );
        assert_eq!(moves(&Scene::new().json(&line))[1], reply);
    }
}
