//! SearchPlayer beside Edax and NTest. A part whose file is not given is left out.
//!
//! `cargo bench --bench engine -- [--positions FILE.obf] [--edax PROGRAM] [--ntest PROGRAM]`
//!
//! Each peer runs in its program's folder, and must find its data there.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use common::median;
use common::scene::{Scene, row};
use serde_json::Value;

const START: &str = "---------------------------OX------XO--------------------------- X";

/// NTest's depth for about half a second a game and for about ten, and the games at each.
const MATCHES: [(u32, u32); 2] = [(12, 400), (20, 100)];

fn main() {
    let (scene, edax) = (Scene::new(), argument("--edax"));
    getting_ready(&scene);
    counting_leaves(&scene, edax.as_deref());
    if let Some(positions) = argument("--positions") {
        solving(&scene, &positions, edax.as_deref());
    }
    if let Some(ntest) = argument("--ntest") {
        MATCHES.into_iter().for_each(|(depth, games)| playing(&Scene::new(), &ntest, depth, games));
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

/// The programs take turns at each position, so that a change in the machine's speed hits all.
fn solving(scene: &Scene, positions: &Path, edax: Option<&Path>) {
    let (mut one, mut two, mut theirs) = (Time::default(), Time::default(), Time::default());
    let text = fs::read_to_string(positions).unwrap();
    let lines: Vec<_> = text.lines().filter(|line| line.contains(':')).collect();
    for line in &lines {
        scene.write("position.obf", format!("{line}\n"));
        let published: i64 = line.split([':', ';']).nth(2).unwrap().parse().unwrap();
        for (threads, time) in [(1, &mut one), (2, &mut two)] {
            let options = format!("analyze position.obf --solve --json --threads {threads}");
            let solved: Value = serde_json::from_slice(&time.run(scene.command(&options))).unwrap();
            assert!(solved["score"] == published && solved["exact"] == true, "{line}: {solved}");
        }
        if let Some(edax) = edax {
            let mut command = peer(edax, "-n 1 -h 22 -l 60 -solve");
            command.arg(scene.path("position.obf"));
            theirs.run(command);
        }
    }
    println!("{} positions solved with the published scores: {:.1} s of CPU", lines.len(), one.cpu);
    if edax.is_some() {
        println!("  Edax: {:.1} s of CPU; ours is {:.2} of that", theirs.cpu, one.cpu / theirs.cpu);
    }
    println!(
        "  two threads: {:.2} times as fast ({:.1} s, then {:.1} s), with {:.2} cores busy",
        one.wall / two.wall,
        one.wall,
        two.wall,
        two.cpu / two.wall
    );
}

/// NTest searches to a depth and ignores clocks, so a first match finds the time that it takes.
fn playing(scene: &Scene, ntest: &Path, depth: u32, games: u32) {
    play_match(scene, ntest, depth, "trial", "depth=10", games / 10);
    let budget = thinking_ms(scene, "trial", "NTest");
    play_match(scene, ntest, depth, "match", &format!("budget={budget:.0}"), games);

    let standings = scene.standings("match");
    for name in ["SearchPlayer", "NTest"] {
        assert_eq!(row(&standings, name)["forfeits"], 0, "{name}");
        println!(
            "{name}: {:.1}% of {games} games, {:.0} ms a game",
            100.0 * row(&standings, name)["points"].as_f64().unwrap() / f64::from(games),
            thinking_ms(scene, "match", name)
        );
    }
}

fn play_match(scene: &Scene, ntest: &Path, depth: u32, out: &str, options: &str, games: u32) {
    let program = ntest.display();
    let mut command = scene.command(&format!(
        "tournament SearchPlayer=SearchPlayer:{options} \
         \"NTest=nboard:depth={depth}:'{program}' x\" \
         --games-per-pair {games} --openings balanced --seed 1 --no-isolate"
    ));
    command.arg("--out").arg(scene.path(out)).current_dir(ntest.parent().unwrap());
    Time::default().run(command);
}

/// In a game, on average.
fn thinking_ms(scene: &Scene, out: &str, name: &str) -> f64 {
    let games = scene.games(out);
    let seats = games.iter().flat_map(|game| game["players"].as_array().unwrap());
    let own = seats.filter(|player| player["name"] == name);
    own.map(|player| player["time_ms"].as_f64().unwrap()).sum::<f64>() / games.len() as f64
}

fn peer(program: &Path, options: &str) -> Command {
    let mut command = Command::new(program);
    command.args(options.split(' ')).current_dir(program.parent().unwrap()).stderr(Stdio::null());
    command
}

/// In seconds, summed over runs.
#[derive(Default)]
struct Time {
    wall: f64,
    cpu: f64,
}

impl Time {
    /// Gives the command's stdout.
    fn run(&mut self, mut command: Command) -> Vec<u8> {
        let (began, cpu_before) = (Instant::now(), cpu_of_children());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.wall += began.elapsed().as_secs_f64();
        self.cpu += cpu_of_children() - cpu_before;
        output.stdout
    }
}

fn cpu_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(13).take(2);
    let ticks: f64 = user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    ticks / rustix::param::clock_ticks_per_second() as f64
}
