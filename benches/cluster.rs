//! Six Slurm slots beside one, with bots that sleep. It needs Slurm and root.
//!
//! `cargo bench --bench cluster`

mod common;

use std::time::{Duration, Instant};

use common::instant_bot;
use common::scene::lab::Lab;
use common::scene::{Scene, holds_within};

const GAMES_A_SLOT: usize = 20;

fn main() {
    let (lab, scene) = (Lab::start("slurm.sh"), Scene::new());
    let bots = [instant_bot("a", "'each=sleep 50'"), instant_bot("b", "'each=sleep 50'")].join(" ");
    let [one, six] = [1, 6].map(|slots| {
        let (games, began) = (slots * GAMES_A_SLOT, Instant::now());
        let line = format!("testgame tournament {bots} --games-per-pair {games} --engine slurm --jobs {slots} --out r{slots}");
        let mut run = lab.start_in(&scene, &line);
        holds_within(Duration::MAX, || run.has_ended());
        run.wait().succeeded();
        let rate = games as f64 / began.elapsed().as_secs_f64();
        println!("{slots} of 6 slots: {games} games at {rate:.3} a second");
        rate
    });
    println!("six slots reach {:.0}% of six times one", 100.0 * six / (6.0 * one));
}
