//! What 200 spectators add to a charged move, and how soon a move reaches them.
//!
//! `cargo bench --bench spectators`

mod common;

use std::net::SocketAddr;
use std::time::{Duration, UNIX_EPOCH};

use common::scene::{Scene, wait_until};
use common::{instant_bot, median};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;

const READING: usize = 150;
const STALLED: usize = 50;
const FAST_GAMES: usize = 3000;
/// The charged move is the median of this many runs, taken in turn with and without spectators.
const ROUNDS: usize = 3;
/// As often as a page asks for the standings.
const PAGE_REST: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Outcome {
    charged_ms: Vec<f64>,
    forfeits: usize,
    /// For each move and each spectator, from the referee reading it to the spectator reading it.
    delays_ms: Vec<f64>,
}

fn main() {
    let mut medians = [Vec::new(), Vec::new()];
    let mut forfeits = 0;
    for _ in 0..ROUNDS {
        for is_watched in [false, true] {
            let outcome = run("", &format!("--clock 1s --games-per-pair {FAST_GAMES}"), is_watched);
            medians[usize::from(is_watched)].push(median(outcome.charged_ms));
            forfeits += outcome.forfeits;
        }
    }
    let [alone, watched] = medians.map(median);
    println!(
        "instant bots: median move {alone:.3} ms alone, {watched:.3} ms watched; {forfeits} forfeits"
    );

    // Slower than the target, so that every move has an event of its own.
    for (label, orders) in [("sleeping", "'each=sleep 113'"), ("busy", "'each=spin 113'")] {
        let alone = median(run(orders, "--clock 5s --games-per-pair 2", false).charged_ms);
        let Outcome { charged_ms, forfeits, mut delays_ms } =
            run(orders, "--clock 5s --games-per-pair 6", true);
        delays_ms.sort_by(f64::total_cmp);
        let share = |share: f64| delays_ms[((delays_ms.len() - 1) as f64 * share) as usize];
        println!(
            "{label} bots: median move {alone:.3} ms alone, {:.3} ms watched; {forfeits} forfeits; \
             {} of {} moves seen after {:.0} ms (median), {:.0} ms (99%), {:.0} ms (worst)",
            median(charged_ms.clone()),
            delays_ms.len() / READING,
            charged_ms.len(),
            share(0.5),
            share(0.99),
            share(1.0),
        );
    }
}

/// A tournament of two on every core.
fn run(orders: &str, flags: &str, is_watched: bool) -> Outcome {
    let scene = Scene::new();
    let bots = [instant_bot("a", orders), instant_bot("b", orders)].join(" ");
    let serve = if is_watched { "--serve --listen 127.0.0.1:0" } else { "" };
    let tournament = scene.start(&format!("tournament {bots} {flags} {serve} --out r"));
    let mut outcome = Outcome::default();
    if is_watched {
        let address =
            || tournament.stderr().split_once("http://")?.1.split_once('/')?.0.parse().ok();
        wait_until("it printed a link", || address().is_some());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        outcome.delays_ms = runtime.block_on(watch(address().unwrap()));
    }
    tournament.wait().succeeded();
    for game in scene.games("r") {
        let moves = game["moves"].as_array().unwrap();
        outcome.charged_ms.extend(moves.iter().map(|played| played["ms"].as_f64().unwrap()));
        outcome.forfeits += usize::from(game["result"]["kind"] != "finished");
    }
    outcome
}

async fn watch(address: SocketAddr) -> Vec<f64> {
    let mut stalled = Vec::new();
    for _ in 0..STALLED {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(1024).unwrap();
        stalled.push(get(socket, address, "events").await);
    }
    let spectators: JoinSet<_> = (0..READING).map(|_| spectate(address)).collect();
    spectators.join_all().await.concat()
}

async fn get(socket: TcpSocket, address: SocketAddr, document: &str) -> TcpStream {
    let mut stream = socket.connect(address).await.unwrap();
    stream.write_all(format!("GET /api/{document} HTTP/1.0\r\n\r\n").as_bytes()).await.unwrap();
    stream
}

/// Does what a page does until the tournament is over, and gives the delay of each move.
async fn spectate(address: SocketAddr) -> Vec<f64> {
    #[derive(Deserialize)]
    struct News {
        #[serde(default)]
        boards: Vec<Board>,
        complete: Option<bool>,
    }
    #[derive(Deserialize, PartialEq)]
    struct Board {
        id: String,
        ply: usize,
        asked_at_ms: u64,
    }
    let results_changed = keep_reading_standings(address);
    let events = get(TcpSocket::new_v4().unwrap(), address, "events").await;
    let (mut lines, mut shown, mut delays) =
        (BufReader::new(events).lines(), Vec::new(), Vec::new());
    while let Some(line) = lines.next_line().await.unwrap() {
        let Some(data) = line.strip_prefix("data: ") else { continue };
        let now_ms = UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1e3;
        let News { boards, complete } = serde_json::from_str(data).unwrap();
        match complete {
            Some(true) => break,
            Some(false) => results_changed.send(()).unwrap(),
            None => {
                let moved = boards.iter().filter(|board| board.ply > 0 && !shown.contains(*board));
                delays.extend(moved.map(|board| now_ms - board.asked_at_ms as f64));
                shown = boards;
            }
        }
    }
    delays
}

fn keep_reading_standings(address: SocketAddr) -> UnboundedSender<()> {
    let (changed, mut changes) = unbounded_channel();
    tokio::spawn(async move {
        while changes.recv_many(&mut Vec::new(), usize::MAX).await > 0 {
            let mut overview = get(TcpSocket::new_v4().unwrap(), address, "overview").await;
            tokio::io::copy(&mut overview, &mut tokio::io::sink()).await.unwrap();
            tokio::time::sleep(PAGE_REST).await;
        }
    });
    changed
}
