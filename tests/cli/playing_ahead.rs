//! An autograder keeps its cores at work, and the games that count stay the same.

use crate::autograde::{class, points};
use crate::common::{Scene, testgame, wait_until};

/// Nothing is played ahead without a core to spare.
fn has_two_cores() -> bool {
    let scene = Scene::new();
    let run = scene.run("tournament SimplePlayer BetterPlayer --games-per-pair 1 --jobs 2 --out r");
    !run.stderr.contains("that have cores of their own")
}

#[test]
fn one_match_is_played_on_two_cores_and_stores_only_the_games_of_one() {
    let scene = class();
    scene.rogue("class/weak/player", &[&scene.wait_at_gate("2")]);
    scene.write("f.toml", "[[objective]]\nname = \"Legal\"\npoints = 5\nfinishes = true");
    if has_two_cores() {
        scene.write("gate/hold", "");
        let run = scene.start("autograde class/weak --rubric f.toml --share gate --jobs 2");
        wait_until("both games were in play", || scene.survivors().len() >= 2);
        scene.shell("rm gate/hold");
        run.wait().succeeded();
    }
    let [one, two] = [1, 2].map(|jobs| {
        let entrants = "class/weak class/crasher --share gate";
        let line = format!("autograde {entrants} --rubric r.toml --jobs {jobs} --out r{jobs}");
        let grades = scene.json(&format!("{line} --format json"));
        let stored = scene.shell(&format!("cat r{jobs}/journal/* | wc -l"));
        (points(&grades, "weak"), scene.move_lists(&format!("r{jobs}")), stored)
    });
    assert_eq!(one, two);
}

#[test]
fn a_game_that_turns_out_needless_is_stopped_and_its_forfeit_never_counts() {
    let scene = Scene::new();
    let rubric = "[[objective]]\nname = \"Win\"\npoints = 1\nonce = true\ngames = 6";
    scene.write("r.toml", format!("{rubric}\nopponent = \"SimplePlayer\""));
    let wins = format!("exec {} bot SearchPlayer:depth=3 \"$@\"", testgame().display());
    for as_white in [format!("exec sleep {}", scene.mark()), "exit 1".into()] {
        scene.script("bot/player", &format!("[ $1 = Black ] || {as_white}\nsleep 0.3; {wins}"));
        let line = "autograde bot --rubric r.toml --init-limit 10m --jobs 2 --out r --format json";
        let run = scene.run(line);
        assert!(!run.stderr.contains("forfeit") && !run.stderr.contains("void"), "{}", run.stderr);
        assert_eq!(points(&run.succeeded().parse().unwrap(), "bot"), [Some(1.0)]);
        assert_eq!(scene.shell("cat r/journal/* | wc -l; rm -r r").trim(), "1");
        assert!(scene.survivors().is_empty());
    }
}

#[test]
fn every_team_plays_one_game_before_any_plays_more_so_that_the_slow_are_known() {
    let scene = class();
    scene.run("autograde class/weak class/crasher --rubric r.toml --jobs 1 --out r").succeeded();
    let first_two = scene.shell("cat r/journal/* | head -2");
    assert!(first_two.contains("\"weak\"") && first_two.contains("\"crasher\""), "{first_two}");
}
