//! A tiny game for the tests of class bots: take one or two of four stones.

use serde_json::Value;

use crate::assert_finished;
use crate::common::Scene;

const RULES: &str = "
class Base(testgame.Game):
    def start(self): self.left, self.mover = 4, 0
    def to_move(self): return self.mover if self.left else None
    def legal_moves(self, seat): return [n for n in (1, 2) if n <= self.left]
    def question(self, seat): return testgame.Call('choose', self.left)
    def play(self, seat, move): self.left, self.mover = self.left - move, 1 - seat
    def scores(self): return [int(not self.left and self.mover != seat) for seat in (0, 1)]
";

pub const RUBRIC: &str =
    "game = \"./game\"\n[[objective]]\nname = \"Plays\"\npoints = 2\nfinishes = true\n";

/// A Python class that always takes one stone.
pub const PLAYER: &str = "class Player:\n    def choose(self, left): return 1\n";

impl Scene {
    /// Writes the game to `game/`. `keys` follow the name in its manifest, and `methods` replace
    /// those of its rules.
    pub fn write_pile(&self, keys: &str, methods: &[&str]) {
        let run = if keys.contains("run =") { "" } else { "run = \"python3 rules.py\"" };
        self.write("game/game.toml", format!("name = \"pile\"\n{run}\n{keys}\n"));
        let methods: String = methods.iter().map(|method| format!("    {method}\n")).collect();
        let rules = format!("import testgame\n{RULES}class Pile(Base):\n    pass\n{methods}");
        self.write("game/rules.py", rules + "testgame.serve(Pile)\n");
    }

    /// The record of an isolated game of this bot against SimplePlayer.
    pub fn play_pile(&self, bot: &str) -> Value {
        self.json(&format!("play {bot} SimplePlayer --game ./game --isolate --json"))
    }

    /// Plays each team in `class/` once, and requires that all their games are played out. Returns
    /// what the tournament printed on stderr.
    #[track_caller]
    pub fn assert_class_plays(&self) -> String {
        self.shell("rm -rf r");
        let ran = self.run(
            "tournament SimplePlayer class --game ./game --schedule gauntlet --games-per-pair 1 --out r",
        );
        let said = ran.stderr.clone();
        ran.succeeded();
        let games = self.games("r");
        games.iter().for_each(assert_finished);
        assert_eq!(games.len(), self.shell("ls class").lines().count(), "{said}");
        said
    }
}
