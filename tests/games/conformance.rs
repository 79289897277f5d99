//! What every game gets, whichever it is.

use std::fs;

use serde_json::Value;

use crate::common::{Scene, assert_has, moves, row, testgame};
use crate::{MACHINES, assert_finished, assert_forfeit};

const PLAYERS: &str = "SimplePlayer MctsPlayer:playouts=20 SearchPlayer:depth=1";

/// As the executable lists them, so that a new game cannot be left out.
fn for_each_game(test: impl Fn(&Scene, &str)) {
    let refusal = Scene::new().run("play --game '?' SimplePlayer SimplePlayer").stderr;
    let listed = refusal.split("choose from ").nth(1).unwrap().lines().next().unwrap();
    assert_has(listed, &["othello", "gomoku", "network", "nim"]);
    for game in listed.split(", ") {
        println!("{game}");
        test(&Scene::new(), game);
    }
}

fn random_game(scene: &Scene, game: &str) -> Value {
    scene.json(&format!("play --game {game} SimplePlayer SimplePlayer --seed 5 --json"))
}

/// A built-in as an entrant of its own, which first runs `before`.
fn program(scene: &Scene, game: &str, before: &str) -> String {
    let executable = testgame().display().to_string();
    scene.script(
        "bots/bot",
        &format!("{before}\nexec '{executable}' bot --game {game} SimplePlayer \"$1\""),
    );
    format!("{}:bots/bot", if game == "othello" { "cmd" } else { "lines" })
}

#[test]
fn a_game_repeats_from_its_seed_and_from_its_moves() {
    for_each_game(|scene, game| {
        let played = random_game(scene, game);
        assert_finished(&played);
        assert_eq!(moves(&played), moves(&random_game(scene, game)));
        for forced in [3, moves(&played).len()] {
            let opening = &moves(&played)[..forced];
            let line = format!(
                "play --game {game} SimplePlayer MctsPlayer:playouts=5 --json --opening '{}'",
                opening.join(" ")
            );
            let again = scene.json(&line);
            assert_finished(&again);
            assert!(moves(&again).starts_with(opening));
            assert!(forced == 3 || again["result"] == played["result"]);
        }
    });
}

#[test]
fn a_person_sees_the_board_and_is_asked_again_after_a_slip() {
    for_each_game(|scene, game| {
        let played = random_game(scene, game);
        let first = moves(&played)[0];
        let line = format!("play --game {game} Human SimplePlayer --json");
        let ran = scene.run_with_input(&line, &format!("zz\n{}\nresign\n", first.to_uppercase()));
        assert_has(
            &ran.stderr,
            &["\"zz\" is not a legal move", &format!("Human plays {first}"), "has used"],
        );
        assert_forfeit(
            &serde_json::from_str(&ran.succeeded()).unwrap(),
            0,
            "resigned",
            &["move 3"],
        );
    });
}

#[test]
fn every_schedule_is_played_to_its_standings() {
    for_each_game(|scene, game| {
        for schedule in ["round-robin", "groups", "knockout", "swiss", "gauntlet"] {
            let line = format!(
                "tournament --game {game} {PLAYERS} other=SimplePlayer --schedule {schedule} --out {schedule}"
            );
            scene.run(&line).succeeded();
            let standings = scene.standings(schedule);
            assert_eq!((&standings["game"], &standings["complete"]), (&game.into(), &true.into()));
            scene.games(schedule).iter().for_each(assert_finished);
        }
    });
}

#[test]
fn shares_and_a_resumed_run_give_the_games_of_one_run() {
    for_each_game(|scene, game| {
        scene.run(&format!("tournament --game {game} {PLAYERS} --out whole")).succeeded();
        scene
            .run(&format!("tournament --game {game} {PLAYERS} --out parts --plan-only"))
            .succeeded();
        scene.run("work parts --shard 0/2").succeeded();
        assert!((1..6).contains(&scene.games("parts").len()));
        scene.run("tournament --out parts").succeeded();
        assert_eq!(scene.courses("parts"), scene.courses("whole"));

        let first = &scene.games("whole")[0];
        assert_has(&scene.run(&format!("show whole {}", first["id"])).succeeded(), &moves(first));
        assert_eq!(scene.run("export whole --format transcript").succeeded().lines().count(), 6);
    });
}

#[test]
fn a_bot_that_fails_is_the_one_that_loses() {
    for_each_game(|scene, game| {
        scene.script("dies", "exit 3");
        scene.script("hangs", "exec sleep 600");
        for (bot, reasons) in [("dies", &["crash"][..]), ("hangs", &["init_timeout", "timeout"])] {
            let limits = if bot == "hangs" { "--init-limit 500ms --move-limit 300ms" } else { "" };
            let line = format!("play --game {game} Human {bot} --isolate --json {limits}");
            let opening = moves(&random_game(scene, game))[0].to_owned();
            let ran = scene.run_with_input(&line, &format!("{opening}\n"));
            let played: Value = serde_json::from_str(&ran.succeeded()).unwrap();
            let reason = reasons.iter().find(|&&reason| played["result"]["reason"] == reason);
            assert_forfeit(&played, 1, reason.unwrap_or(&reasons[0]), &[bot]);
        }
    });
}

#[test]
fn check_passes_a_sound_bot_and_names_a_broken_one() {
    for_each_game(|scene, game| {
        scene.script("broken/bot", "exit 3");
        let line = format!(
            "check --game {game} sound={} broken/bot --json --clock 1m",
            program(scene, game, "")
        );
        let ran = scene.run(&line);
        let found: Value = serde_json::from_str(&ran.stdout).unwrap();
        let [sound, broken] = [0, 1].map(|at| &found["entrants"][at]);
        assert_eq!(
            (ran.code, &sound["ok"], &broken["ok"]),
            (Some(1), &true.into(), &false.into()),
            "{found:#}"
        );
        assert_has(broken["problems"][0].as_str().unwrap(), &["exited with status 3"]);
    });
}

#[test]
fn a_bot_cannot_read_the_results() {
    for_each_game(|scene, game| {
        let results = scene.path("r");
        let bot =
            program(scene, game, &format!("cat '{}'/tournament.json && exit 9", results.display()));
        for (without, flag, forfeits) in
            [(MACHINES[0], "", 0), (MACHINES[1], "", 0), ("", "--no-isolate", 2)]
        {
            let _ = fs::remove_dir_all(&results);
            let line = format!("tournament --game {game} spy={bot} SimplePlayer --out r {flag}");
            scene.run_without(without, &line).succeeded();
            assert_eq!(row(&scene.standings("r"), "spy")["forfeits"], forfeits, "{without}{flag}");
        }
    });
}

#[test]
fn a_bad_setting_is_refused_with_the_way_out() {
    let scene = Scene::new();
    for (arguments, saying) in [
        ("nim SimplePlayer --rule stones=0", "from 1 to 10000"),
        ("nim SimplePlayer --rule edition=1999", "2018 or 2025"),
        ("nim SimplePlayer --rule stone=9", "did you mean \"stones\""),
        ("nim tcp:year=2018:true", "no option \"year\""),
        ("nim 'cmd:true || true || true'", "FIRST || SECOND"),
        ("nim listen:somewhere", "listen:9000"),
        ("network SimplePlayer --rule max_plies=many", "from 1 to 10000"),
        ("network listen:9000", "do not connect"),
        ("network BetterPlayer", "for network"),
        ("gomoku SimplePlayer --rule pause=2h", "from 1ms to 1m"),
        ("gomoku files:name=../x:true", "without a /"),
    ] {
        scene.run(&format!("play --game {arguments} SimplePlayer")).refused(&[saying]);
    }
    scene.run("tournament --game nim listen:9000 SimplePlayer --out r").refused(&["testgame play"]);
}
