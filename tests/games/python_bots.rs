//! Python classes and functions play as they are handed in, and answer for their own failures only.

use crate::common::{Scene, assert_has, moves};
use crate::pile::{PLAYER, RUBRIC};
use crate::{assert_finished, assert_forfeit};

fn pile(entry: &str, methods: &[&str]) -> Scene {
    let scene = Scene::new();
    scene.write_pile(&format!("[bots]\ntransport = \"python\"\nentry = \"{entry}\""), methods);
    scene
}

#[test]
#[ignore = "needs Python"]
fn a_package_plays_under_its_own_name_however_it_was_handed_in() {
    let scene = pile("agent.program:Player", &[]);
    scene.write("game/shared/referee/__init__.py", "STEP = 1");
    let program = "from .helper import STEP\nimport agent.helper\nassert __name__ == 'agent.program'\n\
        open('agent/data').close()\nclass Player:\n    def choose(self, left): return STEP\n";
    for package in ["alone/agent", "beside/agent", "wrapped/a/b/agent", "contents", "renamed/final"]
    {
        scene.write(&format!("class/{package}/__init__.py"), "");
        scene.write(&format!("class/{package}/data"), "");
        scene.write(&format!("class/{package}/helper.py"), "from referee import STEP");
        scene.write(&format!("class/{package}/program.py"), program);
    }
    scene.write("class/beside/referee/__init__.py", "STEP = 99");
    scene.write("class/beside/old/agent/program.py", "raise SystemExit");
    scene.write("class/beside/Makefile", "report.pdf:\n\tfalse\n");
    scene.write("class/wrapped/tools/Makefile", "all:\n\tfalse\n");
    assert_has(&scene.assert_class_plays(), &["its files are imported", "\"final\" is imported"]);

    // A team's own folder is not a class of the teams `agent` and `referee`.
    scene.shell("rm class/beside/Makefile");
    let checked = scene.json("check class/beside --game ./game --json");
    assert_eq!(checked["entrants"].as_array().unwrap().len(), 1, "{checked:#}");
}

#[test]
#[ignore = "needs Python"]
fn file_and_class_are_another_spelling_of_an_entry() {
    let scene = Scene::new();
    scene.write_pile(
        "[bots]\ntransport = \"python\"\nfile = \"core.py\"\nclass = [\"Bot\", \"Player\"]",
        &[],
    );
    for (team, imports) in
        [("relative", ".tuning"), ("absolute", "brain.tuning"), ("stray", "tuning")]
    {
        scene.write(&format!("class/{team}/brain/__init__.py"), "");
        scene.write(&format!("class/{team}/brain/tuning.py"), "STEP = 1");
        scene.write(
            &format!("class/{team}/brain/core.py"),
            format!("from {imports} import STEP\n{PLAYER}"),
        );
    }
    // A stray `__init__.py` does not move the bot away from its data.
    scene.write("class/stray/brain/core.py", format!("import tuning\nopen('tuning.py')\n{PLAYER}"));
    scene.assert_class_plays();
    assert_finished(
        &scene.json("play class/relative/brain/core.py SimplePlayer --game ./game --json"),
    );
}

#[test]
#[ignore = "needs Python"]
fn a_team_adds_a_module_to_a_package_of_the_courses() {
    let scene = pile("agents.student:Player", &[]);
    scene.write("game/shared/agents/__init__.py", "");
    scene.write("game/shared/agents/base.py", PLAYER.replace("Player", "Base"));
    scene.write("team/base.py", "raise SystemExit");
    scene.write("team/student.py", "from agents.base import Base\nclass Player(Base): pass");
    assert_finished(&scene.play_pile("team"));
}

#[test]
#[ignore = "needs Python 3.9 and 3.14, as python3.9 and python3.14"]
fn own_modules_come_first_and_pools_work_on_the_oldest_and_newest_python() {
    let scene = Scene::new();
    for method in ["fork", "spawn", "forkserver"] {
        scene.write(&format!("class/{method}/brain/__init__.py"), "from .work import Player");
        scene.write(
            &format!("class/{method}/brain/work.py"),
            format!(
                "import multiprocessing\ndef worth(n): return n\nclass Player:\n    def choose(self, left):\n        \
                with multiprocessing.get_context('{method}').Pool(1) as pool: return min(pool.map(worth, [1, 2]))"
            ),
        );
    }
    // The adapter itself has imported the first two.
    let names = ["random", "json", "statistics"];
    for name in names {
        scene.write(&format!("class/shadows/{name}.py"), "IS_OWN = True");
    }
    let checks = names.map(|name| format!("from {name} import IS_OWN\n")).concat();
    for minor in [9, 14] {
        let check = format!("import sys; assert sys.version_info[1] == {minor}\n");
        scene.write("class/shadows/brain.py", [&check, &checks, PLAYER].concat());
        let keys = "[bots]\ntransport = \"python\"\nentry = \"brain:Player\"";
        scene.write_pile(&format!("run = \"python3.{minor} rules.py\"\n{keys}"), &[]);
        scene.assert_class_plays();
    }
}

#[test]
#[ignore = "needs Python"]
fn functions_keywords_and_attributes_reach_the_bot() {
    let scene = pile(
        "main:act",
        &["def question(self, seat): return testgame.Call('agent', 5, method=self.left)"],
    );
    scene.write("team/main.py", "def act(five, *, method): return five - 4");
    assert_finished(&scene.play_pile("team"));

    let scene = pile(
        "main:Player",
        &[
            "def greeting(self, seat): return testgame.New(step=2)",
            "def news(self, seat): return testgame.Call('__setattr__', 'step', 1)",
        ],
    );
    scene.write("team/main.py", "class Player:\n    def __init__(self, *, step): self.step = step\n    def choose(self, left): return self.step");
    let game = scene.json("play team team --game ./game --json");
    assert_eq!(moves(&game), ["2", "1", "1"]);
}

#[test]
#[ignore = "needs Python"]
fn a_reply_keeps_its_type_and_fields_and_runs_nothing_in_the_rules() {
    let parse = "def parse(self, seat, r): self.seen = repr((r.type_name, r.full_type_name, r.stones, r['index'], r.index, \
        r.side.name, r.side.value, tuple(r.at), r.at.row, r.tags, r.notes, str(r))); return r.stones";
    let scene = pile("bot:Player", &[parse, "def caption(self): return getattr(self, 'seen', '')"]);
    let bot = "import collections, enum, os
Side = enum.Enum('Side', 'RED BLUE')
At = collections.namedtuple('At', 'row column')
class Node:
    def __init__(self, depth): self.children = [Node(depth - 1) for _ in range(10 * (depth > 0))]
class Slots:
    __slots__ = ('_stones',)
class Move(Slots):
    def __init__(self):
        self.tree, self.itself = Node(4), self
        self._stones, self.index, self.side, self.at = 1, 7, Side.BLUE, At(9, 8)
        self.tags, self.notes = {'b', 'a'}, {1: float('inf')}
    def __str__(self): return 'one stone'
    def __reduce__(self): return os.system, ('touch ran',)
class Player:
    def choose(self, left): return Move()
";
    scene.write("team/bot.py", bot);
    let game = scene.play_pile("team");
    assert_finished(&game);
    assert_eq!(
        game["moves"][0]["after"]["caption"],
        "('Move', 'bot.Move', 1, 7, 7, 'BLUE', 2, (9, 8), 9, ('a', 'b'), {'1': 'inf'}, 'one stone')"
    );
    assert_eq!(scene.shell("find . -name ran"), "");

    for forged in
        ["None", "1", "{'$type': 5, '$text': [], '$tuple': 3}", "{'$type': 'Move', '__class__': 1}"]
    {
        scene.write("team/bot.py", PLAYER.replace("return 1", &format!("return {forged}")));
        assert_forfeit(&scene.play_pile("team"), 0, "bad_reply", &["AttributeError in rules.py"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn each_entry_keeps_its_own_name_and_a_function_may_stand_for_a_class() {
    let scene = Scene::new();
    scene.write_pile("[bots]\ntransport = \"python\"\nentry = [\"agent:Agent\", \"bot:Bot\"]", &[]);
    scene.write("class/second/bot.py", format!("class Agent: pass\n{PLAYER}Bot = Player"));
    scene.write(
        "class/partial/agent.py",
        format!("import functools\n{PLAYER}Agent = functools.partial(Player)"),
    );
    // The examples in a team's copy of the game are not its bot.
    scene.write("class/copied/work/bot.py", format!("{PLAYER}Bot = Player"));
    scene.shell("cp -r game/. class/copied/work");
    scene.write("class/copied/work/bots/starter/agent.py", "raise SystemExit");
    scene.assert_class_plays();
}

#[test]
#[ignore = "needs Python"]
fn no_reply_can_make_the_courses_own_code_void_a_game() {
    let look_up = "def parse(self, seat, reply): return getattr(testgame, reply)";
    let strict_moves = "def legal_moves(self, seat): return [type('Move', (), {'__eq__': lambda a, b: a.x == b.x})()]";
    for (method, reason) in [(look_up, "bad_reply"), (strict_moves, "illegal_move")] {
        let scene = pile("bot:Player", &[method]);
        scene.write("team/bot.py", PLAYER.replace('1', "'sideways'"));
        assert_forfeit(&scene.play_pile("team"), 0, reason, &["sideways"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_loader_finds_the_bot_and_its_own_slip_costs_no_team_a_point() {
    let scene = pile("loader:Player", &[]);
    scene.write("r.toml", RUBRIC);
    let loader = "import importlib, pathlib, sys\n\
        manifest = next(pathlib.Path().rglob('cmd.txt'), None) or sys.exit('it has no cmd.txt')\n\
        sys.path.append(str(manifest.parent))\n\
        Player = importlib.import_module(manifest.read_text()).Player\n";
    scene.write("game/shared/loader.py", loader);
    for team in ["good", "broken", "clashes"] {
        scene.write(&format!("class/{team}/Group1/cmd.txt"), "mine");
        scene.write(&format!("class/{team}/Group1/mine.py"), PLAYER);
    }
    scene.write("class/broken/Group1/mine.py", "\n1 / 0");
    scene.write("class/clashes/loader.py", PLAYER);
    scene.write("class/lost/mine.py", PLAYER);
    let grades =
        || scene.run("autograde class --platform folders --rubric r.toml --format csv").succeeded();
    assert_has(
        &grades(),
        &["good,2,", "broken,0,", "Group1/mine.py:2", "lost,0,", "it has no cmd.txt", "clashes,,"],
    );
    scene.write("game/shared/loader.py", loader.replace("read_text", "read_txet"));
    assert_has(&grades(), &["good,,", "outside the team's own files"]);
}

#[test]
#[ignore = "needs Python"]
fn a_question_that_the_adapter_cannot_read_voids_the_game_and_no_bot_can_pretend_so() {
    let unreadable =
        "def question(self, seat): import piles; return testgame.Call('choose', piles.Pile())";
    let scene = pile("bot:Player", &[unreadable]);
    scene.write(
        "game/shared/piles.py",
        "class Pile:\n    def __reduce__(self): return int, ('no number',)",
    );
    scene.write("team/bot.py", PLAYER);
    scene
        .run("play team SimplePlayer --game ./game --isolate")
        .ended_with(1, &["before it reaches the team's code", "no number"]);

    let scene = pile("bot:Player", &[]);
    scene.write(
        "team/bot.py",
        format!("import pickle, sys\nsys.modules['__main__'].Arguments = None\n{PLAYER}"),
    );
    assert_forfeit(&scene.play_pile("team"), 0, "crash", &["at move 1"]);
    scene.write("own/bot.py", PLAYER);
    scene.write("own/testgame.toml", "run = \"sh start.sh bot.py\"");
    scene.write("own/start.sh", "case $4 in *import\\\"*) ;; *) exit 1; esac");
    assert_forfeit(&scene.play_pile("own"), 0, "crash", &["before it was ready"]);
    scene.write("team/bot.py", PLAYER.replace("return 1", "return {}[1]"));
    let game = scene.play_pile("team");
    let traceback = game["players"][0]["stderr_tail"].as_str().unwrap();
    assert_has(traceback.lines().nth(1).unwrap(), &["bot.py\", line 2"]);
}

#[test]
#[ignore = "needs Python"]
fn a_ladder_keeps_the_last_version_that_can_be_imported() {
    let scene = pile("bot:Player", &[]);
    // What an import writes is not kept, or this would fail in every game.
    scene.write(
        "class/a/bot.py",
        format!("import os; os.mkdir('logs' + os.environ['TESTGAME_SEED'][:0])\n{PLAYER}"),
    );
    scene.write("class/b/bot.py", PLAYER);
    scene.run("ladder class --game ./game --out r").succeeded();
    scene.write("class/a/bot.py", format!("{PLAYER}def oops(:"));
    scene.run("ladder --out r").ended_with(0, &["a plays on with version 1", "bot.py:3"]);
    scene.games("r").iter().for_each(assert_finished);
}

#[test]
#[ignore = "needs Python"]
fn the_games_build_and_overlay_hold_for_play_and_the_advice_can_be_pasted() {
    let scene = Scene::new();
    let keys = "build = \"sh make.sh\"\noverlay = \"staff\"\n[rules]\nsize = 1\n[bots]\ntransport = \"python\"\nentry = \"bot:Player\"";
    scene.write_pile(keys, &[]);
    scene.write("game/staff/make.sh", "echo STEP = 1 > made.py");
    scene.write("team/bot.py", format!("from made import STEP\n{}", PLAYER.replace('1', "STEP")));
    assert_finished(&scene.play_pile("team"));
    scene.write("other/make.sh", "echo STEP = 9 > made.py");
    assert_forfeit(&scene.play_pile("team --overlay other"), 0, "illegal_move", &["played 9"]);

    scene.write("team/bot.py", format!("from made import STEP\n{}", PLAYER.replace('1', "-STEP")));
    scene.write("r.toml", RUBRIC);
    let advice = scene.run("autograde team --rubric r.toml --rule size=2").succeeded();
    let command = advice.split('`').find_map(|part| part.strip_prefix("testgame play")).unwrap();
    assert_has(command, &["--rule 'size=2'"]);
    assert_has(
        &scene.shell(&format!("cd team; \"$TESTGAME\" play {command} 2>&1")),
        &["played -1"],
    );
}

#[test]
#[ignore = "needs Python"]
fn the_games_own_bots_prove_rules_that_list_no_moves() {
    let scene = pile(
        "bot:Player",
        &[
            "legal_moves = testgame.Game.legal_moves",
            "def parse(self, seat, reply): return (1,).index(reply) + 1",
        ],
    );
    assert_eq!(scene.json("check --game ./game --json")["status"], "unproven");
    scene.write("game/bots/sample/bot.py", PLAYER);
    assert_eq!(scene.json("check --game ./game --json")["status"], "ok");
    scene.write(
        "slow/bot.py",
        PLAYER
            .replace("return", "while left < 4: pass\n        return")
            .replace("left): ", "left):\n        "),
    );
    let slow = scene.json("check slow --game ./game --clock 200ms --move-limit none --json");
    assert_eq!(slow["entrants"][0]["status"], "unproven", "{slow:#}");
    scene.write("game/bots/sample/bot.py", PLAYER.replace("choose", "chose"));
    let broken = scene.run("check --game ./game");
    assert_eq!(broken.code, Some(1));
    assert_has(&broken.stdout, &["AttributeError"]);
}

#[test]
fn a_slip_in_an_entry_or_a_path_is_refused_with_its_line() {
    let python = "[bots]\ntransport = \"python\"";
    for (keys, saying) in [
        (format!("{python}\nentry = \"agent.Agent\""), &["line 5", "write module:name"][..]),
        (format!("{python}\nentry = \"agent.py:Agent\""), &["line 5", "write module:name"]),
        (format!("{python}\nentry = \"a:B\"\nclass = \"B\""), &["line 5", "remove those"]),
        (format!("{python}\nfile = \"../a.py\"\nclass = \"B\""), &["line 5", "stays inside"]),
        (python.into(), &["line 3", "needs the key entry"]),
        ("[bots]\nentry = \"a:B\"".into(), &["line 4", "does not go with"]),
        ("[bots]\ntransport = \"java\"\nentry = \"a:B\"".into(), &["line 5", "one Java class"]),
        ("requirements = \"needs.txt\"".into(), &["line 3", "no file \"needs.txt\""]),
        ("overlay = \"/etc\"".into(), &["line 3", "stays inside"]),
        ("build = \"sh -c 'make\"".into(), &["line 3", "a command"]),
        ("[rules]\nbuild = \"make\"".into(), &["line 4", "move it above"]),
    ] {
        let scene = Scene::new();
        scene.write_pile(&keys, &[]);
        scene.run("check --game ./game").refused(saying);
    }
}
