//! A ladder of 83 bots that answer at once, over 30 rounds in each of which a tenth change.
//!
//! `cargo bench --bench term`

mod common;

use common::measure;
use common::scene::{Scene, rogue};

const TEAMS: usize = 83;
const ROUNDS: usize = 30;
const CHANGING: usize = 8;

fn main() {
    let scene = Scene::new();
    for team in 0..TEAMS {
        scene.write(&format!("class/team{team}/README"), "");
        std::fs::copy(rogue::executable(), scene.path(&format!("class/team{team}/player")))
            .unwrap();
    }
    let games_among = |teams: usize| teams * (teams - 1);
    let mut due = games_among(TEAMS);
    println!("round  games  seconds  seconds with no change");
    for round in 1..=ROUNDS {
        let changed = measure(&scene, "ladder class --out r").wall.as_secs_f64();
        let unchanged = measure(&scene, "ladder class --out r").wall.as_secs_f64();
        let stored: usize = scene.shell("cat r/journal/* | wc -l").trim().parse().unwrap();
        assert_eq!((stored, &scene.standings("r")["complete"]), (due, &true.into()));
        println!("{round:5} {due:6} {changed:8.2} {unchanged:8.2}");
        for team in (0..CHANGING).map(|nth| (round * CHANGING + nth) % TEAMS) {
            scene.write(&format!("class/team{team}/README"), round.to_string());
        }
        due += games_among(TEAMS) - games_among(TEAMS - CHANGING);
    }
}
