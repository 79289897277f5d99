//! Runs the executable under a stopwatch. The figures come from `/proc`, so this needs Linux.
// Each benchmark uses a part of this.
#![allow(dead_code)]

#[path = "../../tests/common/mod.rs"]
pub mod scene;

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{WaitId, WaitIdOptions, waitid};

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

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
