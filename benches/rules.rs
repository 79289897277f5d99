//! What rules in Python add to a ply, beyond their own work. It needs Python.
//!
//! `cargo bench --bench rules`

mod common;

use common::scene::Scene;
use common::{measure, median};

const GAMES: usize = 20;

/// Rules that do no work of their own, with a board of Othello's size.
const RULES: &str = r#"import testgame

class Idle(testgame.Game):
    def start(self): self.plies, self.most = 0, self.number("plies", 1, 9999)
    def to_move(self): return self.plies % 2 if self.plies < self.most else None
    def legal_moves(self, seat): return ["go", "wait"]
    def question(self, seat): return "go"
    def play(self, seat, move): self.plies += 1
    def scores(self): return 0, 0
    def rows(self): return ["..xo..xo"] * 8

testgame.serve(Idle)
"#;

fn main() {
    let scene = Scene::new();
    scene.write(
        "idle/game.toml",
        "name = 'idle'\nrun = 'python3 rules.py'\nmost-moves = 9999\n[rules]\nplies = 2",
    );
    scene.write("idle/rules.py", RULES);
    let run = |plies: usize| {
        scene.shell("rm -rf r");
        let field = "a=cmd:cat b=cmd:cat --game ./idle --jobs 1 --out r";
        let cost = measure(
            &scene,
            &format!("tournament {field} --games-per-pair {GAMES} --rule plies={plies}"),
        );
        cost.wall.as_secs_f64() * 1e3 / GAMES as f64
    };
    // The difference leaves out what a run and a game cost to start.
    let ply = median((0..5).map(|_| (run(2) - run(2002)) / -2000.0).collect());
    let games = scene.games("r");
    let charged =
        games[0]["moves"].as_array().unwrap().iter().map(|played| played["ms"].as_f64().unwrap());
    println!(
        "{ply:.3} ms a ply in all, with the referee and the bots; {:.3} ms charged a move",
        median(charged.collect())
    );
}
