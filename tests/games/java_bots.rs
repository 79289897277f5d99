//! Java classes play as they are handed in, and answer for their own failures only.

use crate::common::{Scene, assert_has};
use crate::{assert_finished, assert_forfeit};

const PARSE: &str = "def parse(self, seat, reply): return reply.stones";

/// The game, with an interface, a move and an example bot in the course's package.
fn course(methods: &[&str]) -> Scene {
    let scene = Scene::new();
    scene.write_pile("[bots]\ntransport = \"java\"\nentry = \"course.Player\"", methods);
    for (class, body) in [
        ("Player", "public interface Player { Move choose(int left); }".into()),
        (
            "Move",
            "public class Move { private final int stones; public Move(int n) { stones = n; } }"
                .into(),
        ),
        ("Example", format!("public class Example implements Player {{ {} }}", choose(99))),
    ] {
        scene.write(&format!("game/shared/course/{class}.java"), format!("package course; {body}"));
    }
    scene
}

fn choose(stones: u32) -> String {
    format!("public course.Move choose(int left) {{ return new course.Move({stones}); }}")
}

#[test]
#[ignore = "needs Python and a JDK"]
fn the_class_that_implements_the_interface_plays_wherever_and_however_it_was_saved() {
    let scene = course(&[PARSE]);
    let one = choose(1);
    // This team has the course's files too, and an abstract class between its bot and the interface.
    scene.shell("mkdir -p class/maven/work/src/main/java; cp -r game/shared/course class/maven/work/src/main/java");
    let package = "class/maven/work/src/main/java/edu/team";
    scene.write(
        &format!("{package}/Base.java"),
        "package edu.team; abstract class Base implements course.Player {}",
    );
    scene.write(
        &format!("{package}/Deep.java"),
        format!("package edu.team; public class Deep extends Base {{ Deep() throws Exception {{ new java.io.FileReader(\"book\").close(); }} {one} }}"),
    );
    scene.write("class/maven/work/book", "");
    scene.write("class/maven/work/src/test/Broken.java", "not Java");
    // This one lies outside its package's folder, and mixes two encodings.
    scene.write(
        "class/flat/Bot.java",
        format!("\u{feff}package course; public class Bot implements Player {{ char größe = '●'; Old old; {one} }}"),
    );
    scene.write("class/flat/Old.java", b"package course; /* Zo\xeb */ class Old {}");
    scene.write("class/built/testgame.toml", "build = \"cp Made.txt Made.java\"");
    scene.write(
        "class/built/Made.txt",
        format!("public class Made implements course.Player {{ {one} }}"),
    );
    // Here the method is inherited from a class that is not public, beside a helper of its name.
    scene.write(
        "class/split/player/Bot.java",
        "package t.player; public class Bot extends Search {}",
    );
    let helper = "public double choose(double left) { return 0; } t.util.Eval eval;";
    scene.write(
        "class/split/player/Search.java",
        format!(
            "package t.player; abstract class Search implements course.Player {{ {helper} {one} }}"
        ),
    );
    scene.write("class/split/util/Eval.java", "package t.util; public class Eval {}");
    assert!(!scene.assert_class_plays().contains("was taken for the bot"));

    scene.write(
        "class/flat/Small.java",
        format!("class Small implements course.Player {{ {one} }}"),
    );
    let example = scene.read("game/shared/course/Example.java");
    let padding =
        "int a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w; public course";
    let moved = example.replace("package course;", "package own; import course.*;");
    scene.write("class/flat/Example.java", moved.replace("public course", padding));
    let ran = scene.run("play class/flat SimplePlayer --game ./game");
    ran.ended_with(0, &["course.Bot was taken for the bot, and not Small"]);
    scene.write("class/flat/Old.java", "package course;\nclass Old { int }");
    assert_forfeit(&scene.play_pile("class/flat"), 0, "launch_failed", &[": Old.java:2: error"]);
    scene.shell("rm -r class/maven/work/src/main/java/edu");
    assert_forfeit(&scene.play_pile("class/maven"), 0, "launch_failed", &["no Java class"]);
}

#[test]
#[ignore = "needs Python and a JDK"]
fn arguments_take_the_declared_types_and_a_reply_keeps_its_fields() {
    let scene = Scene::new();
    let question = "def question(self, seat): return testgame.Call('choose', [1, 2], [(3, 'LEFT')], {'a': [4]}, 5)";
    let parse = "def parse(self, seat, r): self.seen = repr((r.full_type_name, r.sum, r.side.name, r.at.x, r.path)); return 1";
    let caption = "def caption(self): return getattr(self, 'seen', '')";
    scene.write_pile("[bots]\ntransport = \"java\"\nentry = \"Bot\"", &[question, parse, caption]);
    scene.write(
        "team/Bot.java",
        "package a.b; import java.util.*;
        public class Bot {
            enum Side { LEFT }
            static class Cell { int n; Side side; Cell(int n, Side side) { this.n = n; this.side = side; } }
            static class Move { double sum; Side side; java.awt.Point at = new java.awt.Point(6, 7); Move itself = this; int[] path = {8}; }
            public Move choose(String other, int x, int y, int z) { return null; }
            public Move choose(List<Integer> list, Cell[] cells, Map<String, Set<Integer>> map, float real) {
                Move move = new Move();
                move.sum = list.get(1) + cells[0].n + map.get(\"a\").iterator().next() + real;
                move.side = cells[0].side;
                return move;
            }
        }",
    );
    let game = scene.play_pile("team");
    assert_finished(&game);
    assert_eq!(game["moves"][0]["after"]["caption"], "('a.b.Bot.Move', 14.0, 'LEFT', 6, (8,))");
}

#[test]
#[ignore = "needs Python and a JDK"]
fn arguments_that_do_not_fit_the_courses_interface_void_the_game() {
    let scene =
        course(&[PARSE, "def question(self, seat): return testgame.Call('choose', 'four')"]);
    scene.write(
        "team/Bot.java",
        format!("public class Bot implements course.Player {{ {} }}", choose(1)),
    );
    scene
        .run("play team SimplePlayer --game ./game")
        .ended_with(1, &["before it reaches the team's code", "\"four\" is no int"]);

    let scene = course(&[PARSE]);
    let throws =
        choose(1).replace("return", "if (left > 0) throw new IllegalStateException(); return");
    scene.write(
        "team/Bot.java",
        format!("public class Bot implements course.Player {{ {throws} }}"),
    );
    let game = scene.play_pile("team");
    assert_forfeit(&game, 0, "crash", &["threw IllegalStateException"]);
    let trace = game["players"][0]["stderr_tail"].as_str().unwrap();
    assert_has(trace.trim_end().lines().last().unwrap(), &["Bot.choose(Bot.java:1)"]);
}

#[test]
#[ignore = "needs Python and a JDK"]
fn no_class_or_overload_of_a_teams_turns_its_crash_into_a_void_game() {
    let scene = Scene::new();
    let question = "def question(self, seat): return testgame.Call('choose', [4, 4, 4])";
    scene.write_pile("[bots]\ntransport = \"java\"\nentry = \"Bot\"", &[question]);
    scene.write("game/shared/Board.java", "public class Board { public Board(int side) {} }");
    let helper = "public int choose(Board board) { return 1; }";
    scene.write(
        "team/Bot.java",
        format!(
            "public class Bot {{ {helper} public int choose(int[] all) {{ return all[9]; }} }}"
        ),
    );
    assert_forfeit(&scene.play_pile("team"), 0, "crash", &["threw ArrayIndex"]);
    scene.write("team/Bot.java", "public class Bot { AdapterJson own; } class AdapterJson {}");
    assert_forfeit(&scene.play_pile("team"), 0, "crash", &["before it was ready"]);

    // With no overload that fits, it is the rules that have sent too much for their own class.
    scene.write("team/Bot.java", format!("public class Bot {{ {helper} }}"));
    scene.run("play team SimplePlayer --game ./game").ended_with(1, &["constructor of Board"]);
}
