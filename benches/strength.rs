//! The built-in players against each other, on the clock.
//!
//! `cargo bench --bench strength`

mod common;

use common::scene::Scene;

const OTHELLO: &str = "--clock 1s --openings balanced";
const LADDER: &str =
    "SimplePlayer ConstantTimePlayer BetterPlayer OogeePlayer MctsPlayer DeepKwok SearchPlayer";

fn main() {
    let matches = [
        (LADDER, OTHELLO, 40),
        ("SearchPlayer BetterPlayer", OTHELLO, 1000),
        ("MctsPlayer ConstantTimePlayer", OTHELLO, 200),
        ("SearchPlayer SimplePlayer", "--game gomoku --move-limit 500ms", 200),
        ("SearchPlayer SimplePlayer", "--game network --move-limit 500ms", 200),
        ("SearchPlayer SimplePlayer", "--game nim", 200),
    ];
    for (players, flags, games) in matches {
        let scene = Scene::new();
        let line =
            format!("tournament {players} {flags} --games-per-pair {games} --seed 1 --out r");
        let output = scene.command(&line).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        println!("{line}\n{}", String::from_utf8_lossy(&output.stdout));
    }
}
