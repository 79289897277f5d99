//! Reading a round robin of 830 teams. Its 688,070 games are copies of a few real ones, under the
//! teams' names. It needs 20 GB of disk.
//!
//! `cargo bench --bench huge`

mod common;

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use common::scene::{Scene, wait_until};
use common::{measure, median};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

const TEAMS: usize = 830;

fn main() {
    let scene = Scene::new();
    write_results(&scene);
    let report = |line: &str, runs| {
        let costs = Vec::from_iter((0..runs).map(|_| measure(&scene, line)));
        let seconds = median(costs.iter().map(|cost| cost.wall.as_secs_f64()).collect());
        println!("{seconds:7.2} s {:5.0} MB  {line}", costs[0].peak_megabytes);
    };
    println!("The first reading, with no index:");
    report("standings r", 1);
    println!("After that:");
    ["standings r", "grade r", "standings r --format json"].iter().for_each(|line| report(line, 5));
    println!(
        "{:7.2} s           serve r, to its first overview",
        median((0..5).map(|_| serve(&scene)).collect())
    );
    ["export r --format html", "bundle r --out back"].iter().for_each(|line| report(line, 1));
}

fn write_results(scene: &Scene) {
    let mut names = Vec::from_iter((1..TEAMS).map(|team| format!("team{team:03}")));
    names.iter().for_each(|name| scene.rogue(&format!("class/{name}/player"), &[]));
    names.insert(0, "BetterPlayer".into());
    scene.run("tournament class BetterPlayer --plan-only --out r").succeeded();
    scene
        .run("tournament FIRST=SimplePlayer SECOND=SimplePlayer --games-per-pair 200 --out few")
        .succeeded();
    let samples = scene.shell("cat few/journal/*");
    let samples = samples.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    // For each seat, the games that it did not lose.
    let mut won_by = [Vec::new(), Vec::new()];
    for mut line in samples {
        let game = &mut line["entry"]["game"];
        (game["number"], game["record"]["id"]) = ("@number".into(), "@id".into());
        (0..2).for_each(|seat| game["record"]["players"][seat]["name"] = format!("@{seat}").into());
        let seat = usize::from(game["record"]["result"]["winner"] == "white");
        won_by[seat].push(line["entry"].to_string());
    }

    fs::create_dir_all(scene.path("r/journal")).unwrap();
    let mut journal = BufWriter::new(File::create(scene.path("r/journal/copies.jsonl")).unwrap());
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    // The order in which a run plays them.
    let pairs = (1..=TEAMS / 2).flat_map(|step| {
        (0..if step * 2 < TEAMS { TEAMS } else { step }).map(move |at| [at, (at + step) % TEAMS])
    });
    for ([one, other], number) in pairs.flat_map(|pair| [(pair, 0), (pair, 1)]) {
        let mut seats = [one.min(other), one.max(other)];
        seats.rotate_left(number);
        let second_wins =
            random.random_bool(1.0 / (1.0 + f64::exp((seats[1] as f64 - seats[0] as f64) / 150.0)));
        let ([first, second], games) =
            (seats.map(|team| &names[team]), &won_by[usize::from(second_wins)]);
        let entry = games[random.random_range(0..games.len())]
            .replace("\"@number\"", &number.to_string())
            .replace("@id", &format!("{first}-{second}-{:012x}", random.random::<u64>() >> 16))
            .replace("@0", first)
            .replace("@1", second);
        writeln!(
            journal,
            r#"{{"crc":"{:08x}","entry":{entry}}}"#,
            crc32fast::hash(entry.as_bytes())
        )
        .unwrap();
    }
}

fn serve(scene: &Scene) -> f64 {
    let (began, server) = (Instant::now(), scene.start("serve r --listen 127.0.0.1:0"));
    wait_until("it listened", || server.stderr().ends_with("/\n"));
    let mut stream = TcpStream::connect(server.stderr().split('/').nth(2).unwrap()).unwrap();
    stream.write_all(b"GET /api/overview HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.contains(r#""games_played":688070"#));
    began.elapsed().as_secs_f64()
}
