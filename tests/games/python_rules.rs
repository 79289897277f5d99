//! A slip in rules that are written in Python is found, explained, and never charged to a bot.

use crate::common::{Scene, assert_has, moves};
use crate::{assert_finished, assert_forfeit, example};

/// A scene with a copy of an example in `g/`, in whose rules each first text becomes the second.
fn edited(game: &str, slips: &[(&str, &str)]) -> Scene {
    let scene = Scene::new();
    scene.shell(&format!("cp -r {} g", example(game)));
    for (right, wrong) in slips {
        let rules = scene.read("g/rules.py");
        assert_has(&rules, &[right]);
        scene.write("g/rules.py", rules.replacen(right, wrong, 1));
    }
    scene
}

#[test]
#[ignore = "needs Python"]
fn check_finds_the_slips_that_rules_in_python_make() {
    for (right, wrong, saying) in [
        (
            "return int(reply)",
            "return int(reply) if reply.isdigit() else self.nothing",
            "given a bot's reply",
        ),
        ("return int(reply)", "return {}[reply]", "KeyError"),
        ("self.mover = 0", "self.mover = self.random.randrange(2)", "add chance = true"),
        (
            "self.mover = 0",
            "import os; self.mover = os.urandom(1)[0] % 2",
            "the same seed and moves",
        ),
        ("return None if is_over else self.mover", "return self.mover", "list no legal move"),
        ("self.mover = 1 - seat", "raise testgame.Illegal('no')", "as illegal: no"),
        ("self.mover = 1 - seat", "self.mover = 1 - set", "TypeError"),
        (
            "def rows(",
            "def name(self, move): return 'a'\n\n    def rows(",
            "two legal moves as \"a\"",
        ),
        (
            "def rows(",
            "def copy(self): import copy; return copy.copy(self)\n\n    def rows(",
            "a playout",
        ),
        ("testgame.serve(", "(", "end with `testgame.serve(YourGame)`"),
        ("import testgame", "print(1, flush=True)\nimport testgame", "print nothing before"),
        ("self.mover = 1 - seat", "while True: pass", "in play"),
        (
            "return int(reply)",
            "return int(reply) + self.settings['nought']",
            "'nought'; add it to [rules]",
        ),
        (
            "self.mover = 0",
            "self.mover = 0; open('moves.log', 'a').close()",
            "most lately in \"moves.log\"",
        ),
    ] {
        let scene = edited("connect", &[(right, wrong)]);
        scene.write("g/game.toml", format!("rules-limit = \"2s\"\n{}", scene.read("g/game.toml")));
        let ran = scene.run("check --game ./g");
        assert_eq!(ran.code, Some(1), "{wrong}");
        assert_has(&ran.stdout, &[saying]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_slip_in_parse_costs_no_bot_that_sent_a_legal_move() {
    let play = "play g/bots/starter SimplePlayer --game ./g --json";
    let with = |parse| edited("connect", &[("return int(reply)", parse)]);
    assert_finished(&with("return reply.strip()").json(play));
    for (slip, error) in [
        ("return {}[reply]", "KeyError"),
        ("return reply + 1", "TypeError"),
        ("return int(reply) // 0", "ZeroDivisionError"),
    ] {
        with(slip).run(play).ended_with(1, &["Traceback", error]);
    }

    let scene = with("return {'3': 3}[reply]");
    scene.script("lost", "while read -r line; do echo nowhere; done");
    let game = scene.json("play ./lost SimplePlayer --game ./g --json");
    assert_forfeit(&game, 0, "bad_reply", &["KeyError in rules.py line"]);

    let scene = with("assert reply.isdigit(); return int(reply)");
    scene.script("lost", "while read -r line; do echo nowhere; done");
    let game = scene.json("play ./lost SimplePlayer --game ./g --json");
    assert_forfeit(&game, 0, "bad_reply", &["AssertionError in rules.py line"]);
}

#[test]
#[ignore = "needs Python"]
fn a_class_that_bots_cannot_import_voids_the_game() {
    let scene = edited("tricks", &[]);
    scene.shell("mv g/shared/cards.py g");
    let ran = scene.run("play SimplePlayer SimplePlayer --game ./g");
    ran.ended_with(1, &["bots cannot import the class Table; move it into shared/"]);
}

#[test]
#[ignore = "needs Python"]
fn moves_made_at_once_are_both_judged_before_either_is_made() {
    let judged_in_play = "        if move not in self.cards[seat]:\n            raise testgame.Illegal('no such card')\n        self.cards[seat].remove(move)";
    let scene = edited(
        "bids",
        &[
            (
                "def legal_moves(self, seat: int) -> list[int]:",
                "def parse(self, seat, reply): return int(reply)\n    def substitute(self, seat, chooser): return self.cards[seat][0]\n    def unlisted(self, seat):",
            ),
            ("        self.cards[seat].remove(move)", judged_in_play),
        ],
    );
    let bidder = |first| {
        format!(
            "n={first}; while read -r word time card rest; do [ $word != bid ] || echo ${{n:-$card}}; n=; done"
        )
    };
    scene.script("fair", &bidder(""));
    scene.script("cheat", &bidder("99"));
    let play = |warnings, players| {
        scene.write("g/game.toml", format!("name = \"bids\"\nrun = \"python3 rules.py\"\nwarnings = {warnings}\n[rules]\nprizes = 2"));
        scene.json(&format!("play {players} --game ./g --json"))
    };
    let excused = play(1, "fair cheat");
    assert_finished(&excused);
    assert_eq!(moves(&excused), ["1", "1", "2", "2"]);
    assert_eq!(play(0, "cheat cheat")["result"]["kind"], "double_forfeit");
}
