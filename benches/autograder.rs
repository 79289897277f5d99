//! How busy an autograder keeps two cores. The bots think by sleeping, and only the games that
//! count are taken as work.
//!
//! `cargo bench --bench autograder [-- OLDER_TESTGAME]`

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use common::Timeline;
use common::scene::{Background, Scene, holds_within, testgame};

/// Scores about 87%, so its match is settled by reaching the best band.
const STRONG: &str = "ConstantTimePlayer";
/// Scores about 50%, so its match is settled by missing the lowest band.
const WEAK: &str = "SimplePlayer";
/// Any game of this match can settle its mark, so the plan asks for them one at a time.
const GAME_BY_GAME: &str = r#"pace = "1s"
objective = [{ name = "Legal", points = 1, finishes = true, games = 16, opponent = "SimplePlayer" }]
"#;

fn main() {
    let older = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let mut programs = vec![("this", testgame())];
    programs.extend(older.map(|path| ("the older", PathBuf::from(path).canonicalize().unwrap())));
    let scene = Scene::new();
    let rubric = scene.run("init --rubric cs2-week1").succeeded().replace("\"10s\"", "\"1s\"");
    let (matches, _) = rubric.split_once("[[objective]]\nname = \"Passes").unwrap();
    scene.write("cs2-week1.toml", matches);
    scene.write("finishes.toml", GAME_BY_GAME);
    for team in 0..7 {
        write_bot(&scene, &format!("class/team{team}"), [STRONG, WEAK][team % 2], 15);
    }
    // It takes three times the pace over a game, and comes last in the class.
    write_bot(&scene, "class/unpaced", STRONG, 100);
    write_bot(&scene, "strong", STRONG, 20);
    write_bot(&scene, "weak", WEAK, 20);

    for (rubric, bots) in [("cs2-week1", &["strong", "weak"][..]), ("finishes", &["strong"])] {
        scene.shell(&format!("cp {rubric}.toml r.toml"));
        for (name, program) in &programs {
            println!("By {rubric}, with {name} testgame:");
            report_class(&scene, program);
            for bot in bots {
                report_submission(&scene, program, bot);
            }
        }
    }
}

fn report_class(scene: &Scene, program: &Path) {
    let (Timeline { games, work_ms, span_ms }, whole_ms, _) = grade(scene, program, "class", 2);
    let [of_span, of_whole] = [span_ms, whole_ms].map(|ms| 100.0 * work_ms / (2.0 * ms));
    println!(
        "  a class: {games} games in {:.1} s; busy {of_span:.0}% from the first game to the last, {of_whole:.0}% of the whole command",
        span_ms / 1e3
    );
}

fn report_submission(scene: &Scene, program: &Path, bot: &str) {
    let [(one, one_whole, marks), (two, two_whole, same_marks)] =
        [1, 2].map(|jobs| grade(scene, program, bot, jobs));
    assert_eq!((one.games, marks), (two.games, same_marks));
    println!(
        "  a {bot} bot: {} games in {:.1} s on one core and {:.1} s on two, a ratio of {:.2}; {:.2} for the whole command. The one core is busy {:.0}%",
        one.games,
        one.span_ms / 1e3,
        two.span_ms / 1e3,
        two.span_ms / one.span_ms,
        two_whole / one_whole,
        100.0 * one.work_ms / one.span_ms
    );
}

/// Writes a team that plays as a built-in player does, after sleeping for so long over each move.
fn write_bot(scene: &Scene, folder: &str, builtin: &str, ms: u32) {
    let delay = format!("while read -r line; do sleep 0.{ms:03}; echo \"$line\"; done");
    scene.script(&format!("{folder}/player"), &format!("{delay} | testgame bot {builtin} \"$@\""));
}

/// Gives the games, the milliseconds that the whole command took, and the marks.
fn grade(scene: &Scene, program: &Path, entrant: &str, jobs: usize) -> (Timeline, f64, String) {
    scene.shell("rm -rf r");
    let line = format!("autograde {entrant} --rubric r.toml --jobs {jobs} --out r --format csv");
    let began = Instant::now();
    let mut run = Background::start(scene.inside(Command::new(program)).args(line.split(' ')));
    holds_within(Duration::MAX, || run.has_ended());
    let whole_ms = began.elapsed().as_secs_f64() * 1e3;
    let marks = run.wait().succeeded();
    (Timeline::of(&scene.games("r")), whole_ms, marks)
}
