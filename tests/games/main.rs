//! Every game, and each course's protocols, driven through the executable with real processes.

#[path = "../common/mod.rs"]
mod common;

mod boards;
mod conformance;
mod custom;
mod examples;
mod gomocup;
mod gomoku;
mod java_bots;
mod network;
mod nim;
mod nim_guests;
mod pile;
mod python_bots;
mod python_rules;
mod recorded;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod requirements;
mod strength;

use serde_json::Value;

use self::common::{Scene, assert_has};

/// The values of `TESTGAME_WITHOUT` that imitate a kernel with namespaces and one without.
const MACHINES: [&str; 2] = ["", "namespaces"];

/// The folder of one of the example games.
fn example(name: &str) -> String {
    format!("{}/examples/games/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl Scene {
    /// Plays a game. Returns its record and testgame's stderr, which has what the bots printed.
    fn watch(&self, mechanisms: &str, arguments: &str) -> (Value, String) {
        let ran = self.run_without(mechanisms, &format!("play --json {arguments}"));
        let shown = ran.stderr.clone();
        (serde_json::from_str(&ran.succeeded()).unwrap(), shown)
    }
}

#[track_caller]
fn assert_finished(game: &Value) {
    assert_eq!(game["result"]["kind"], "finished", "{game:#}");
}

#[track_caller]
fn assert_forfeit(game: &Value, loser: usize, reason: &str, saying: &[&str]) {
    let result = &game["result"];
    assert_eq!([&result["kind"], &result["reason"]], ["forfeit", reason], "{game:#}");
    assert_eq!(result["winner"], game["players"][1 - loser]["seat"], "{game:#}");
    assert_has(result["detail"].as_str().unwrap(), saying);
}
