//! SearchPlayer beside Edax and NTest. A part whose file is not given is left out.
//!
//! `cargo bench --bench engine -- [--positions FILE.obf] [--edax PROGRAM] [--ntest PROGRAM]
//! [--save FOLDER]`
//!
//! Each peer runs in its program's folder, and must find its data there. The whole takes hours. Each
//! solved position and each game is saved in the folder of `--save`, which has to exist, and the same
//! command then goes on where it stopped. Use an empty folder after any change to either program.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use common::median;
use common::scene::{Scene, row};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const START: &str = "---------------------------OX------XO--------------------------- X";

/// NTest's depth, roughly the milliseconds that a game takes it at that depth, and the games.
const MATCHES: [(u32, f64, u32); 2] = [(12, 500.0, 400), (20, 10_000.0, 200)];

/// A position that takes less than this is solved several times.
const QUICK_SECONDS: f64 = 5.0;

fn main() {
    let (scene, edax) = (Scene::new(), argument("--edax"));
    let saved = argument("--save").unwrap_or_else(|| scene.path(""));
    getting_ready(&scene);
    counting_leaves(&scene, edax.as_deref());
    if let Some(positions) = argument("--positions") {
        solving(&scene, &positions, edax.as_deref(), &saved);
    }
    if let Some(ntest) = argument("--ntest") {
        for (depth, rough_ms, games) in MATCHES {
            playing(&scene, &ntest, depth, rough_ms, games, &saved);
        }
    }
}

fn argument(flag: &str) -> Option<PathBuf> {
    let path = std::env::args().skip_while(|word| word != flag).nth(1)?;
    Some(fs::canonicalize(&path).unwrap_or_else(|cause| panic!("{flag} {path}: {cause}")))
}

fn getting_ready(scene: &Scene) {
    let once = |_| {
        let game = scene.json("play SearchPlayer SimplePlayer --clock 300ms --json");
        ["init_ms", "peak_memory_bytes"].map(|field| game["players"][0][field].as_f64().unwrap())
    };
    let runs: Vec<_> = (0..9).map(once).collect();
    let [ms, bytes] = [0, 1].map(|field| median(runs.iter().map(|run| run[field]).collect()));
    println!("ready in {ms:.0} ms, with {:.0} MB", bytes / 1e6);
}

fn counting_leaves(scene: &Scene, edax: Option<&Path>) {
    scene.write("start", START);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let counted = scene.json("analyze start --leaves 11 --json");
        assert_eq!(counted["leaves"], 212_258_800);
        ours.push(counted["ms"].as_f64().unwrap() / 1e3);
        theirs.extend(edax.map(edax_perft_seconds));
    }
    println!("leaves to depth 11: {:.2} s", median(ours));
    if !theirs.is_empty() {
        println!("  Edax: {:.2} s", median(theirs));
    }
}

/// Edax's own time for depth 11 alone, as it counts every smaller depth first.
fn edax_perft_seconds(edax: &Path) -> f64 {
    let mut command = peer(edax, "-n 1 -h 10 -book-usage off");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "perft 11").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.trim_start().starts_with("11,")).expect("Edax counts");
    child.kill().and_then(|()| child.wait()).unwrap();
    line.split("0:").nth(1).and_then(|time| time.split(',').next()?.parse().ok()).unwrap()
}

/// The programs take turns at each position, so that a change in the machine's speed hits both.
fn solving(scene: &Scene, positions: &Path, edax: Option<&Path>, saved: &Path) {
    let text = fs::read_to_string(positions).unwrap();
    let (mut ratios, mut walls) = (Vec::new(), [0.0; 2]);
    for (number, line) in (1..).zip(text.lines().filter(|line| line.contains(':'))) {
        let file = saved.join(format!("{}.json", &line[..64]));
        if !file.exists() {
            fs::write(&file, serde_json::to_vec(&solve(scene, line, edax)).unwrap()).unwrap();
        }
        let times: SolvingTimes = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        print!("position {number}: {:.2} s of CPU", times.ours);
        if let Some(theirs) = times.edax {
            print!("; Edax {theirs:.2} s; ratio {:.2}", times.ours / theirs);
            ratios.push(times.ours / theirs);
        }
        println!();
        for (sum, wall) in walls.iter_mut().zip(times.walls_by_threads.unwrap_or_default()) {
            *sum += wall;
        }
    }
    println!("every score is the published one");
    ratios.sort_by(f64::total_cmp);
    if let Some((lowest, highest)) = ratios.first().zip(ratios.last()) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("geometric mean of the ratios: {mean:.2}, from {lowest:.2} to {highest:.2}");
    }
    println!("two threads: {:.2} times as fast, on the quick positions", walls[0] / walls[1]);
}

/// In seconds.
#[derive(Serialize, Deserialize)]
struct SolvingTimes {
    ours: f64,
    edax: Option<f64>,
    /// The elapsed time with one thread and with two, if the position is quick.
    walls_by_threads: Option<[f64; 2]>,
}

/// A quick position's time is the median of three runs, since a moment's disturbance shows in it.
fn solve(scene: &Scene, line: &str, edax: Option<&Path>) -> SolvingTimes {
    scene.write("position.obf", format!("{line}\n"));
    let published: i64 = line.split([':', ';']).nth(2).unwrap().parse().unwrap();
    let with_threads = |threads: u32| {
        let options = format!("analyze position.obf --solve --json --threads {threads}");
        let run = timed(scene.command(&options));
        let solved: Value = serde_json::from_slice(&run.stdout).unwrap();
        assert!(solved["score"] == published && solved["exact"] == true, "{line}: {solved}");
        run
    };
    let with_edax = |edax| {
        let mut command = peer(edax, "-n 1 -h 22 -l 60 -solve");
        command.arg(scene.path("position.obf"));
        timed(command).cpu
    };
    let first = with_threads(1);
    let is_quick = first.cpu < QUICK_SECONDS;
    let (mut ours, mut theirs) = (vec![first.cpu], Vec::from_iter(edax.map(with_edax)));
    for _ in 0..if is_quick { 2 } else { 0 } {
        ours.push(with_threads(1).cpu);
        theirs.extend(edax.map(with_edax));
    }
    SolvingTimes {
        ours: median(ours),
        edax: edax.map(|_| median(theirs)),
        walls_by_threads: is_quick.then(|| [first.wall, with_threads(2).wall]),
    }
}

/// NTest searches to a depth and ignores clocks, and a short trial misjudges its time by a fifth or
/// more. So the match has two halves, and SearchPlayer's budget in the second evens out the totals.
fn playing(scene: &Scene, ntest: &Path, depth: u32, rough_ms: f64, games: u32, saved: &Path) {
    let play_half = |half: u32, budget_ms: f64| {
        let (program, out) = (ntest.display(), saved.join(format!("depth-{depth}-half-{half}")));
        let mut command = scene.command(&format!(
            "tournament SearchPlayer=SearchPlayer:budget={budget_ms:.0} \
             \"NTest=nboard:depth={depth}:'{program}' x\" \
             --games-per-pair {} --openings balanced --seed {half} --no-isolate",
            games / 2
        ));
        command.arg("--out").arg(&out).current_dir(ntest.parent().unwrap());
        timed(command);
        ["SearchPlayer", "NTest"].map(|name| Showing::of(scene, out.to_str().unwrap(), name))
    };
    let [ours, theirs] = play_half(1, rough_ms);
    let evening_ms = rough_ms * (2.0 * theirs.thinking_ms / ours.thinking_ms - 1.0);
    let second = play_half(2, evening_ms.max(rough_ms / 10.0));
    for (first, second) in [ours, theirs].iter().zip(second) {
        println!(
            "{}: {:.1}% of {games} games, {:.0} ms a game",
            first.name,
            100.0 * (first.points + second.points) / f64::from(games),
            (first.thinking_ms + second.thinking_ms) / f64::from(games)
        );
    }
}

/// One player's totals in a match.
struct Showing {
    name: &'static str,
    points: f64,
    thinking_ms: f64,
}

impl Showing {
    fn of(scene: &Scene, out: &str, name: &'static str) -> Showing {
        let (standings, games) = (scene.standings(out), scene.games(out));
        assert_eq!(row(&standings, name)["forfeits"], 0, "{name}");
        let seats = games.iter().flat_map(|game| game["players"].as_array().unwrap());
        let own = seats.filter(|player| player["name"] == name);
        Showing {
            name,
            points: row(&standings, name)["points"].as_f64().unwrap(),
            thinking_ms: own.map(|player| player["time_ms"].as_f64().unwrap()).sum(),
        }
    }
}

fn peer(program: &Path, options: &str) -> Command {
    let mut command = Command::new(program);
    command.args(options.split(' ')).current_dir(program.parent().unwrap()).stderr(Stdio::null());
    command
}

/// The times are in seconds.
struct TimedRun {
    stdout: Vec<u8>,
    wall: f64,
    cpu: f64,
}

fn timed(mut command: Command) -> TimedRun {
    let (began, cpu_before) = (Instant::now(), cpu_of_children());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (wall, cpu) = (began.elapsed().as_secs_f64(), cpu_of_children() - cpu_before);
    TimedRun { stdout: output.stdout, wall, cpu }
}

fn cpu_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(13).take(2);
    let ticks: f64 = user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    ticks / rustix::param::clock_ticks_per_second() as f64
}
