//! `autograde` plays what a rubric needs, and never gives a zero for what it could not play.

use serde_json::Value;

use crate::common::{Background, Scene, assert_has};

pub const RUBRIC: &str = r#"[[objective]]
name = "Legal"
points = 5
finishes = true

[[objective]]
name = "Strong"
points = 9
opponent = "SimplePlayer"
games = 20
score = 0.9
"#;

/// Has `good`, which wins every game, `weak`, `crasher` and `unbuildable` in `class/`, and `r.toml`.
pub fn class() -> Scene {
    let scene = Scene::new();
    scene.script(
        "class/good/player",
        &format!("exec {} bot SearchPlayer:depth=3 \"$@\"", crate::common::testgame().display()),
    );
    scene.rogue("class/weak/player", &[]);
    scene.rogue("class/crasher/player", &["3=sh echo last words >&2", "3=abort"]);
    scene.write(
        "class/unbuildable/testgame.toml",
        "build = \"sh -c 'echo player.c:3: error: oops; exit 1'\"",
    );
    scene.write("r.toml", RUBRIC);
    scene
}

pub fn grade_of<'a>(grades: &'a Value, name: &str) -> &'a Value {
    let found = grades["grades"].as_array().unwrap().iter().find(|grade| grade["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {grades:#}"))
}

/// `None` for an objective that is not graded.
pub fn points(grades: &Value, name: &str) -> Vec<Option<f64>> {
    grade_of(grades, name)["objectives"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["points"].as_f64())
        .collect()
}

fn games_of(scene: &Scene, team: &str) -> usize {
    scene.run(&format!("export r --team {team}")).succeeded().lines().count()
}

#[test]
fn a_class_gets_its_marks_from_as_few_games_as_settle_them() {
    let scene = class();
    let grades = scene.json("autograde class --rubric r.toml --out r --format json");
    assert_eq!(points(&grades, "good"), [Some(5.0), Some(9.0)]);
    assert_eq!(points(&grades, "weak"), [Some(5.0), Some(0.0)]);
    assert_eq!(points(&grades, "crasher"), [Some(0.0); 2]);
    assert_eq!(points(&grades, "unbuildable"), [Some(0.0); 2]);
    assert_eq!(["good", "crasher"].map(|team| games_of(&scene, team)), [18, 3]);
    assert!(games_of(&scene, "weak") < 12);

    assert_eq!(scene.json("grade r --format json"), grades);
    assert_eq!(scene.standings("r")["complete"], true);
    scene.run("bundle r --out back").succeeded();
    assert_has(
        &scene.read("back/crasher/grade.txt"),
        &["Legal: 0 of 5", "SIGABRT", "| last words", "Next: "],
    );
    assert_has(
        &scene.read("back/unbuildable/grade.txt"),
        &["player.c:3: error: oops", "Mend the build"],
    );
}

#[test]
fn the_game_that_a_student_is_told_to_watch_is_the_one_that_was_lost() {
    let scene = class();
    let text = scene.run("autograde class/weak --rubric r.toml --out r").succeeded();
    let advice = text.split("`testgame ").nth(1).and_then(|rest| rest.split('`').next()).unwrap();
    let again: Value =
        serde_json::from_str(&scene.shell(&format!("cd class/weak; $TESTGAME {advice} --json")))
            .unwrap();
    let games = scene.games("r");
    let same = games
        .iter()
        .find(|game| crate::common::moves(game) == crate::common::moves(&again))
        .unwrap();
    let seat = usize::from(same["players"][1]["name"] == "weak");
    assert_eq!(same["result"]["winner"], same["players"][1 - seat]["seat"]);
}

#[test]
fn a_mark_depends_on_the_seed_and_not_on_the_name_or_the_jobs() {
    let scene = class();
    scene.shell("cp -r class/weak other");
    let moves = |line: &str| {
        scene.shell("rm -rf r");
        scene.run(&format!("autograde {line} --rubric r.toml --out r")).succeeded();
        Vec::from_iter(scene.games("r").iter().map(|game| crate::common::moves(game).join(" ")))
    };
    let first = moves("class/weak --jobs 1");
    assert_eq!(moves("other --jobs 3"), first);
    assert_ne!(moves("other --seed 2"), first);
}

#[test]
fn what_does_not_fit_the_budget_is_not_graded_and_can_be_finished_later() {
    let scene = class();
    scene.rogue("slow/player", &[&scene.wait_at_gate("2")]);
    scene.write("gate/hold", "");
    let line = "autograde slow --rubric r.toml --share gate --out r --format json";
    let cut = scene.json(&format!("{line} --time-budget 4s"));
    assert_eq!(points(&cut, "slow"), [None, None]);
    assert_eq!(
        (&cut["complete"], &grade_of(&cut, "slow")["not_graded"]),
        (&false.into(), &14.0.into())
    );
    assert_has(&cut.to_string(), &["not_graded", "the time for grading ran out"]);
    assert!(scene.survivors().is_empty());
    scene.shell("rm gate/hold");
    assert_eq!(points(&scene.json(line), "slow"), [Some(5.0), Some(0.0)]);

    scene.write("endless/testgame.toml", "build = \"sleep 999\"");
    let cut = scene.json("autograde endless --rubric r.toml --time-budget 2s --format json");
    assert_eq!(points(&cut, "endless"), [None, None]);
}

#[test]
fn slow_teams_wait_while_a_quick_one_finishes() {
    let scene = class();
    scene.rogue("timed/a-slow/player", &[&scene.wait_at_gate("2")]);
    scene.rogue("timed/b-slow-test/player", &[]);
    scene.write("timed/b-slow-test/wait", "");
    scene.write("timed/c-slow-build/testgame.toml", "build = \"sleep 999\"");
    scene.rogue("timed/z-quick/player", &[]);
    scene.write("gate/hold", "");
    let test =
        "[[objective]]\nname = \"Test\"\npoints = 1\ncommand = \"! test -e wait || sleep 999\"";
    scene.write("t.toml", format!("{}{test}", RUBRIC.split_inclusive("\n\n").next().unwrap()));
    let line = "autograde timed --rubric t.toml --share gate --jobs 1 --out r --format json";
    let grades = scene.json(&format!("{line} --time-budget 16s"));
    assert_eq!(points(&grades, "z-quick"), [Some(5.0), Some(1.0)]);
    assert_eq!(points(&grades, "a-slow"), [None, Some(1.0)]);
    assert_eq!(points(&grades, "b-slow-test"), [Some(5.0), None]);
    assert_eq!(points(&grades, "c-slow-build"), [None, None]);
    assert!(scene.survivors().is_empty());
}

#[test]
fn games_that_the_staffs_bot_forfeits_earn_nothing_until_they_are_ruled_on() {
    let scene = class();
    scene.rogue("boss/player", &["3=abort"]);
    let objective =
        "[[objective]]\nname = \"It\"\npoints = 9\nopponent = \"boss\"\ngames = 4\nscore = 0.5";
    scene.write("b.toml", objective);
    let ran = scene.run("autograde class/weak --rubric b.toml --out r --format json");
    ran.ended_with(0, &["the staff's bot \"boss\" forfeited games"]);
    assert_eq!(points(&serde_json::from_str(&ran.stdout).unwrap(), "weak"), [None]);
    for game in &scene.games("r")[..2] {
        scene.run(&format!("rule r {} --winner weak --reason ahead", game["id"])).succeeded();
    }
    assert_eq!(points(&scene.json("grade r --format json"), "weak"), [Some(9.0)]);

    scene.rogue("boss/player", &[]);
    let grades = scene.json("autograde --out r --format json");
    assert!(
        points(&grades, "weak")[0].is_some()
            && grades["needs_a_person"].to_string().find("forfeited").is_none()
    );
}

#[test]
#[ignore = "needs make"]
fn the_first_weeks_rubric_passes_the_courses_benchmark_and_no_random_bot() {
    let scene = Scene::new();
    for (player, earned) in [("ConstantTimePlayer", 9.0), ("random=SimplePlayer", 0.0)] {
        let grades = scene.json(&format!("autograde {player} --rubric cs2-week1 --format json"));
        assert_eq!(grades["grades"][0]["objectives"][1]["points"], earned, "{player}");
    }
}

#[test]
fn a_class_is_shown_as_a_row_for_each_team_and_who_needs_a_person() {
    let scene = class();
    scene.write(
        "class/also/testgame.toml",
        "build = \"sh -c 'echo bot.c:71: error: oops; exit 1'\"",
    );
    scene.shell("cp -r class/weak class/twin; echo >> class/twin/player");
    let text = scene.run("autograde class --rubric r.toml --out r").succeeded();
    assert_eq!(scene.run("grade r").succeeded(), text);
    let words =
        Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    assert_has(
        &words.join("\n"),
        &[
            "Team Grade (of 14) Legal Strong\nalso 0 0 0\ncrasher 0 0 0\ngood 14 5 9\n",
            "Needs a person:\nalso, unbuildable\nNo points for games",
            "good\nThe bot runs testgame's own built-in SearchPlayer:depth=3.",
            "twin, weak\nThese play move for move alike.",
        ],
    );
    assert!(!text.contains("last words"), "{text}");
    assert_has(
        &scene.run("grade r --team crasher").succeeded(),
        &["crasher: 0 of 14", "| last words"],
    );
    scene.run("grade r --team crusher").refused(&["did you mean \"crasher\""]);
}

#[test]
fn a_host_that_lacks_a_tool_grades_nothing() {
    let scene = class();
    scene.write("made/Makefile", "player:\n\ttrue\n");
    let mut command = scene.command("autograde made --rubric r.toml --format json");
    let ran = Background::start(command.env("PATH", "/nowhere")).wait();
    ran.ended_with(1, &["needs the program \"make\""]);
    assert_eq!(points(&serde_json::from_str(&ran.stdout).unwrap(), "made"), [None, None]);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_staff_bot_is_hidden() {
    let scene = class();
    scene.rogue("staff/secret/player", &[]);
    scene.write("staff/r.toml", RUBRIC.replace("SimplePlayer", "Boss=secret"));
    let [bot, rubric] =
        ["staff/secret/player", "staff/r.toml"].map(|file| scene.path(file).display().to_string());
    scene.rogue("spy/player", &[&format!("start=sh cat {bot} {rubric} >&2"), "2=abort"]);
    for without in ["", "namespaces"] {
        let mut command =
            scene.command("autograde spy class/good --rubric staff/r.toml --team spy");
        let text = Background::start(command.env("TESTGAME_WITHOUT", without)).wait().succeeded();
        assert_has(&text, &["against Boss", "| cat: "]);
        assert!(!text.contains("mark=") && !text.contains("objective"), "{text}");
    }
}

#[test]
fn a_staff_bot_that_is_broken_gives_no_points() {
    let scene = class();
    scene.write("staff/r.toml", RUBRIC.replace("SimplePlayer", "Boss=secret"));
    scene.rogue("staff/secret/player", &["start=abort"]);
    let grades = scene.json("autograde class/good --rubric staff/r.toml --format json");
    assert_eq!(points(&grades, "good"), [None, None]);
}

#[test]
fn a_new_hand_in_is_graded_again_in_the_same_folder_and_the_others_are_kept() {
    let scene = class();
    let line = "autograde class --rubric r.toml --out r --format json";
    scene.json(line);
    let kept = scene.run("export r --team weak").succeeded();
    scene.shell("cp class/good/player class/crasher");
    assert_eq!(points(&scene.json(line), "crasher"), [Some(5.0), Some(9.0)]);
    assert_eq!(scene.run("export r --team weak").succeeded(), kept);
}

#[test]
fn a_pace_is_told_to_a_bot_and_not_enforced() {
    let scene = Scene::new();
    scene.script("teller", "echo ready; read x y left; echo $left >&2; sleep 0.5; echo 2 3; read x y left; echo $left >&2");
    let game = scene.json("play teller SimplePlayer --clock 1m --pace 400ms --json");
    assert_eq!(game["result"]["reason"], "crash");
    assert_eq!(game["players"][0]["stderr_tail"], "400\n20");
}

#[test]
fn a_students_bot_is_told_the_longest_clock_with_which_it_keeps_the_pace() {
    let scene = Scene::new();
    // It passes the referee's lines on to a legal player, and hangs if it is told of more than `most` ms.
    let bot = |team: &str, most: u32| {
        let filter = format!(
            "while read x y left; do echo $left >&2; [ $left -gt {most} ] && sleep 60; echo $x $y $left; done"
        );
        let player = format!("{} bot SimplePlayer \"$@\"", crate::common::testgame().display());
        scene.script(&format!("class/{team}/player"), &format!("{filter} | {player}"));
    };
    let teams = [("quick", 60_000), ("deeper", 12_000), ("slow", 3000)];
    teams.iter().for_each(|(team, most)| bot(team, *most));
    let rubric = "[[objective]]\nname = \"Works\"\npoints = 1\nfinishes = true\ngames = 1";
    scene.write("p.toml", format!("clock = \"1m\"\npace = \"3s\"\n{rubric}"));
    scene.run("autograde class --rubric p.toml --out r").succeeded();
    scene.run("bundle r --out back").succeeded();
    for (team, told) in teams {
        scene.shell(&format!("grep -Eq '(^|[ |]){told}$' back/{team}/games/*.txt"));
    }
}

#[test]
fn a_program_named_like_a_command_plays_by_its_path() {
    let scene = Scene::new();
    for name in ["autograde", "gradescope", "ladder", "mark"] {
        scene.rogue(name, &[]);
        scene.run(&format!("{name} SimplePlayer 60000 --json")).refused(&[&format!("./{name}")]);
        assert_eq!(
            scene.json(&format!("./{name} SimplePlayer 60000 --json"))["players"][0]["name"],
            name
        );
    }
    scene.run("ladder ./ladder SimplePlayer --out r").ended_with(0, &["Round 1"]);
}
