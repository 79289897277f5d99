//! A class of 83 that answers at once, and then ten times its games.
//!
//! `cargo bench --bench scale`

mod common;

use common::scene::{Scene, rogue};
use common::{measure, median};

const TEAMS: usize = 83;

fn main() {
    let scene = Scene::new();
    for team in 0..TEAMS {
        scene.write(&format!("class/team{team}/README"), "");
        std::fs::copy(rogue::executable(), scene.path(&format!("class/team{team}/player")))
            .unwrap();
    }
    for games_per_pair in [2, 20] {
        let (out, games) = (format!("r{games_per_pair}"), TEAMS * (TEAMS - 1) / 2 * games_per_pair);
        scene
            .run(&format!(
                "tournament class --games-per-pair {games_per_pair} --plan-only --out {out}"
            ))
            .succeeded();
        let run = measure(&scene, &format!("tournament --jobs 1 --out {out}"));
        assert_eq!(scene.standings(&out)["games_played"], games);
        let standings = median(
            (0..3)
                .map(|_| measure(&scene, &format!("standings {out}")).wall.as_secs_f64())
                .collect(),
        );
        let (ms, megabytes) = (run.wall.as_secs_f64() * 1e3 / games as f64, run.peak_megabytes);
        println!(
            "{games:6} games: {ms:.2} ms a game, {megabytes:.1} MB at the peak; standings in {standings:.2} s"
        );
    }
}
