//! What a game costs beside a loop that only starts, relays and reaps, and beside the Java framework.
//!
//! `cargo bench --bench overhead [-- OthelloFramework.jar]`

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use common::scene::{Scene, moves, rogue};
use common::{instant_bot, measure, median};

const GAMES: usize = 1000;
/// Each figure is the median of this many runs, taken in turn with the others.
const ROUNDS: usize = 5;

fn main() {
    let scene = Scene::new();
    let bots = [instant_bot("a", ""), instant_bot("b", "")].join(" ");
    let plies = moves(&scene.json(&format!("{bots} --json --quiet"))).len();
    let variants = [
        ("isolated", "--jobs 1"),
        ("--no-isolate", "--jobs 1 --no-isolate"),
        ("two jobs", "--jobs 2"),
    ];

    let (mut floors, mut costs) = (Vec::new(), variants.map(|_| Vec::new()));
    for round in 0..ROUNDS {
        floors.push(std::thread::spawn(move || floor_ms(plies)).join().unwrap());
        for (nth, (_, flags)) in variants.iter().enumerate() {
            costs[nth].push(measure(
                &scene,
                &format!("tournament {bots} --games-per-pair {GAMES} {flags} --out r{round}-{nth}"),
            ));
        }
    }
    let floor = median(floors);
    println!("{:14} {floor:8.2} ms a game of {plies} plies", "floor");
    for (nth, (label, _)) in variants.iter().enumerate() {
        let wall = median(
            costs[nth].iter().map(|cost| cost.wall.as_secs_f64() * 1e3 / GAMES as f64).collect(),
        );
        let cpu = median(
            costs[nth]
                .iter()
                .map(|cost| cost.cpu.as_secs_f64() * 1e6 / (GAMES * plies) as f64)
                .collect(),
        );
        let games = scene.games(&format!("r0-{nth}"));
        let charged: f64 = games
            .iter()
            .flat_map(|game| [0, 1].map(|seat| game["players"][seat]["time_ms"].as_f64().unwrap()))
            .sum();
        let (ratio, charged) = (wall / floor, charged / (GAMES * plies) as f64);
        println!(
            "{label:14} {wall:8.2} ms a game, {ratio:.2} times the floor; {charged:.3} ms charged a move; {cpu:.1} us of CPU a ply"
        );
    }

    let thinkers =
        [instant_bot("a", "'each=spin 200'"), instant_bot("b", "'each=spin 200'")].join(" ");
    let cost = measure(&scene, &format!("tournament {thinkers} --games-per-pair 1 --out thinking"));
    println!(
        "while bots think, the referee takes {:.2}% of a core",
        100.0 * cost.cpu.div_duration_f64(cost.wall)
    );

    if let Some(jar) = std::env::args().skip(1).find(|argument| argument.ends_with(".jar")) {
        let (wall, charged) = java_framework(&jar);
        println!(
            "{:14} {wall:8.2} ms a game, {:.0} times the floor; {:.3} ms charged a move",
            "Java",
            wall / floor,
            charged / plies as f64
        );
    }
}

/// No rules, limits or records. Like a job slot it keeps to one core, which is the faster way.
fn floor_ms(plies: usize) -> f64 {
    #[cfg(target_os = "linux")]
    {
        let mut one_core = rustix::thread::CpuSet::new();
        one_core.set(rustix::thread::sched_getcpu());
        rustix::thread::sched_setaffinity(None, &one_core).unwrap();
    }
    let (began, mut line) = (Instant::now(), String::new());
    for _ in 0..GAMES {
        let mut bots = ["Black", "White"].map(|side| {
            let mut bot = Command::new(rogue::executable())
                .arg(side)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let mut replies = BufReader::new(bot.stdout.take().unwrap());
            replies.read_line(&mut line).unwrap();
            (bot, replies)
        });
        line = "-1 -1".into();
        for ply in 0..plies {
            let (bot, replies) = &mut bots[ply % 2];
            let request = format!("{} 960000\n", line.trim_end());
            bot.stdin.as_mut().unwrap().write_all(request.as_bytes()).unwrap();
            line.clear();
            replies.read_line(&mut line).unwrap();
        }
        for (bot, _) in &mut bots {
            assert!(bot.wait().unwrap().success());
        }
    }
    began.elapsed().as_secs_f64() * 1e3 / GAMES as f64
}

/// The milliseconds that one game takes, without the JVM's start, and those charged to its bots.
fn java_framework(jar: &str) -> (f64, f64) {
    let (driver, jar) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/benches/FrameworkGame.java"),
        std::path::absolute(jar).unwrap(),
    );
    let mut java = Command::new("java");
    java.arg("-cp")
        .arg(jar)
        .args([driver, "rogue"])
        .current_dir(rogue::executable().parent().unwrap());
    let printed =
        String::from_utf8(java.stderr(Stdio::inherit()).output().unwrap().stdout).unwrap();
    let (wall, charged) =
        printed.lines().last().and_then(|line| line.split_once(' ')).expect("the driver's figures");
    (wall.parse().unwrap(), charged.parse().unwrap())
}
