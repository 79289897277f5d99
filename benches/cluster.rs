//! How busy 24 slots are with ten games each, where a quarter of the bots think and the rest answer
//! at once. The thinking is sleep, so that one machine can stand for a cluster. It needs Slurm,
//! GNU parallel, an ssh server and root.
//!
//! `cargo bench --bench cluster [-- MS_A_MOVE]`

mod common;

use std::time::{Duration, Instant};

use common::scene::lab::Lab;
use common::scene::{Scene, holds_within};
use common::{Timeline, instant_bot, length_ms};

const SLOTS: usize = 24;

fn main() {
    let ms: u32 = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(250);
    let orders = |bot| if bot % 4 == 1 { format!("'each=sleep {ms}'") } else { String::new() };
    let bots = Vec::from_iter((0..16).map(|bot| instant_bot(&format!("bot{bot}"), &orders(bot))))
        .join(" ");
    for (script, engine) in
        [("slurm.sh", "slurm"), ("ssh.sh", "parallel --hosts lab1,lab2 --jobs 12")]
    {
        let (lab, scene) =
            (Lab::with(script, &[("NODE", "CPUs=8"), ("LARGEST_ARRAY", "1001")]), Scene::new());
        let began = Instant::now();
        let mut run =
            lab.start_in(&scene, &format!("testgame tournament {bots} --engine {engine} --out r"));
        holds_within(Duration::MAX, || run.has_ended());
        let whole_ms = began.elapsed().as_secs_f64() * 1e3;
        run.wait().succeeded();

        let games = scene.games("r");
        let Timeline { work_ms, span_ms: span, .. } = Timeline::of(&games);
        let work = work_ms / SLOTS as f64;
        let share = |slot| games.iter().skip(slot).step_by(SLOTS).map(length_ms).sum::<f64>();
        let longest_share = (0..SLOTS).map(share).fold(0.0, f64::max);
        let [of_span, of_whole, at_best] =
            [span, whole_ms, longest_share].map(|ms| 100.0 * work / ms);
        println!(
            "{engine}: {} games, {:.0} s a slot; busy {of_span:.0}% from the first game to the last, \
             {of_whole:.0}% of the whole command; fixed shares would be at most {at_best:.0}%",
            games.len(),
            work / 1e3
        );
    }
}
