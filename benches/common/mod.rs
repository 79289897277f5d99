//! Runs the executable under a stopwatch. The figures come from `/proc`, so this needs Linux.
// Each benchmark uses a part of this.
#![allow(dead_code)]

#[path = "../../tests/common/mod.rs"]
pub mod scene;

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{WaitId, WaitIdOptions, waitid};
use serde_json::Value;

use self::scene::Scene;

pub struct Cost {
    pub wall: Duration,
    /// Of the referee's process, without its keepers and bots.
    pub cpu: Duration,
    pub peak_megabytes: f64,
}

pub fn measure(scene: &Scene, line: &str) -> Cost {
    let began = Instant::now();
    let run = scene.start(line);
    let (pid, mut peak_kib) = (run.pid(), 0.0);
    // It is left unreaped, so that its times can still be read.
    let has_ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
    let read = |file| fs::read_to_string(format!("/proc/{}/{file}", pid.as_raw_pid())).unwrap();
    while waitid(WaitId::Pid(pid), has_ended).unwrap().is_none() {
        let status = read("status");
        let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        peak_kib = peak.map_or(peak_kib, |kib| kib.parse().unwrap());
        std::thread::sleep((began.elapsed() / 200).max(Duration::from_millis(1)));
    }
    let wall = began.elapsed();
    let stat = read("stat");
    let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    let ticks: f64 = user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    run.wait().succeeded();
    let cpu = Duration::from_secs_f64(ticks / rustix::param::clock_ticks_per_second() as f64);
    Cost { wall, cpu, peak_megabytes: peak_kib * 1024.0 / 1e6 }
}

/// A command line's word for a bot that answers at once, apart from these orders.
pub fn instant_bot(name: &str, orders: &str) -> String {
    format!("\"{name}=cmd:{} {orders}\"", scene::rogue::executable().display())
}

/// When a run's games were played, by their own records.
pub struct Timeline {
    pub games: usize,
    /// The bots' thinking in all the games.
    pub work_ms: f64,
    /// From the start of the first game to the end of the last.
    pub span_ms: f64,
}

impl Timeline {
    pub fn of(games: &[Value]) -> Timeline {
        let end = |game: &Value| game["finished_at_ms"].as_f64().unwrap();
        let first = games.iter().map(|game| end(game) - length_ms(game)).fold(f64::MAX, f64::min);
        Timeline {
            games: games.len(),
            work_ms: games.iter().map(length_ms).sum(),
            span_ms: games.iter().map(end).fold(0.0, f64::max) - first,
        }
    }
}

/// How long the bots' moves held the slot, which includes any time that was not charged to them.
pub fn length_ms(game: &Value) -> f64 {
    let ms = |seat: usize, key| game["players"][seat][key].as_f64().unwrap_or(0.0);
    (0..2).map(|seat| ms(seat, "time_ms") + ms(seat, "starved_ms")).sum()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
